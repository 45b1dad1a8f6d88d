package call

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/datalookup/datalookup/internal/diag"
)

// Cloud Control passes on what another service told its handler only as text.
var (
	throttleText = regexp.MustCompile(`(?i)rate exceeded|\bthrottl(ed|ing)(exception)?\b|too ?many ?requests|request ?limit ?exceeded|slow ?down|reduce your request rate|status code: 429`)
	denialText   = regexp.MustCompile(`(?i)not authorized|access ?denied|unauthorizedoperation|authorizationerror|status code: 403`)
	deniedAction = regexp.MustCompile(`to perform:? ([\w-]+):(\w+)`)
	requiredKey  = regexp.MustCompile(`required key \[(\w+)\]`)
	// unquotable starts at what differs between calls, or could be a resource's properties.
	unquotable = regexp.MustCompile(`(?is)(\(Service: |\(?\brequest ?id\b|\(?\brequest ?token\b|Encoded authorization|\{).*`)
)

// Explain turns an error of the AWS SDK into one plain line with a fix: a
// diag.Diagnostic that is the same for every call. Other errors come back as they are.
func Explain(err error) error { return explain(actionOf(err), err) }

func explain(action string, err error) error {
	var explained diag.Diagnostic
	if errors.As(err, &explained) {
		return explained
	}
	if action == "" {
		return err
	}
	var answer smithy.APIError
	switch {
	case errors.As(err, new(*aws.MissingRegionError)), strings.Contains(err.Error(), "Missing Region"):
		return noRegion()
	case lacksCredentials(err):
		return explainCredentials(err)
	case ErrorCode(err) == "UnknownError" && statusOf(err) >= http.StatusInternalServerError: // the SDK's code for an error without one
		return serverFailure(action, statusOf(err))
	case errors.As(err, &answer):
		explained = explainAnswer(action, answer)
		if explained.Code == diag.AccessDenied {
			explained.Err = denial{err, action}
		}
		if explained.Fix == "" && passes(err) {
			explained.Fix = "Try again later."
		}
		explained.Err = cmp.Or(explained.Err, err)
		return explained
	}
	return explainSilence(action, err)
}

// explainAnswer goes by code, since nearly every refusal has HTTP status 400.
func explainAnswer(action string, answer smithy.APIError) diag.Diagnostic {
	code, message := answer.ErrorCode(), answer.ErrorMessage()
	switch {
	case isThrottle(answer):
		return failure(diag.Throttled, "AWS throttled "+action, "Try again.")
	case isDenial(answer):
		return explainDenial(action, code, message)
	case strings.HasSuffix(code, ".Malformed"), code == "InvalidArnException", strings.HasPrefix(message, "Invalid keyId"):
		return failure(diag.InvalidLookup, action+" says that the identifier is malformed"+quote(message), "Correct the identifier.")
	case strings.Contains(message, "ResourceModel") && code == "InvalidRequestException":
		return explainModel(message)
	}
	switch code {
	case "ResourceNotFoundException":
		return NotFound(action + " found no such resource")
	case "TypeNotFoundException":
		return failure(diag.UnknownType, "the registry of this account and region has no such type",
			"Check that the region offers the type, or activate it there if it is a third party's.")
	case "UnsupportedActionException":
		if action == "cloudformation:ListResources" {
			return failure(diag.UnsupportedFeature, "AWS Cloud Control cannot list this type", "Look the resource up by Identifier.")
		}
		return failure(diag.UnsupportedFeature, "AWS Cloud Control cannot read this type", "Pass the value as a parameter, or keep it in an SSM parameter and look that up.")
	case "HandlerInternalFailureException":
		return failure(diag.AWSFailure, "AWS's handler for this type failed on "+action+" ("+code+")",
			"Try again. If it always fails, use Identifier, or filter on values that the listing holds.")
	case "ExpiredToken", "ExpiredTokenException", "RequestExpired":
		return failure(diag.NoCredentials, "the AWS credentials have expired", "Sign in again, or renew them.")
	case "InvalidClientTokenId", "UnrecognizedClientException", "AuthFailure", "SignatureDoesNotMatch", "InvalidSignatureException":
		return failure(diag.NoCredentials, "AWS does not accept the credentials", "Check them and this machine's clock, and that the account has enabled the region.")
	case "MissingAuthenticationToken", "MissingAuthenticationTokenException":
		return noCredentials()
	}
	return failure(diag.AWSFailure, fmt.Sprintf("%s failed with %s%s", action, diag.Printable(code), quote(message)), "")
}

func explainDenial(action, code, message string) diag.Diagnostic {
	if named := deniedAction.FindStringSubmatch(message); named != nil {
		action = strings.ToLower(named[1]) + ":" + named[2]
	} else if wrapsAnother(code) || strings.Contains(message, "(Service: ") {
		return diag.Diagnostic{
			Code:  diag.AccessDenied,
			Cause: "access denied: the handler behind " + action + " was refused a call, and AWS does not say which",
			Fix:   "Allow the type's read actions; datalookup policy prints them.",
		}
	}
	return diag.Diagnostic{
		Code:  diag.AccessDenied,
		Cause: "access denied: " + action + " is not allowed",
		Fix:   "Allow it for the role that does the lookup; datalookup policy prints all that a template needs.",
	}
}

func explainModel(message string) diag.Diagnostic {
	var keys []string
	for _, match := range requiredKey.FindAllStringSubmatch(message, -1) {
		keys = append(keys, match[1])
	}
	failed := diag.Diagnostic{Code: diag.InvalidLookup, Cause: "listing this type needs a valid ResourceModel", Fix: "Name the parent resource under ResourceModel, or use Identifier."}
	if len(keys) > 0 {
		failed.Cause += ", and AWS asks for " + strings.Join(keys, ", ")
	}
	return failed
}

// explainCredentials quotes nothing, since a credential process's output can be in the error.
func explainCredentials(err error) error {
	text := err.Error()
	switch code := ErrorCode(err); {
	case errors.As(err, new(*ssocreds.InvalidTokenError)), strings.Contains(text, "SSO token"), code == "UnauthorizedException":
		return diag.Diagnostic{Code: diag.NoCredentials, Cause: "the AWS SSO session has expired", Fix: "Run aws sso login."}
	case strings.Contains(text, "no EC2 IMDS role found"):
		return noCredentials()
	case code != "":
		return diag.Diagnostic{Code: diag.NoCredentials, Cause: "cannot get AWS credentials: " + actionOf(err) + " failed with " + diag.Printable(code), Fix: "Check the profile's role and its source."}
	}
	return diag.Diagnostic{Code: diag.NoCredentials, Cause: "cannot get AWS credentials from their configured source", Fix: "Run aws sts get-caller-identity to see why."}
}

// explainSilence covers calls that got no usable answer.
func explainSilence(action string, err error) error {
	var request *url.Error
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return diag.Diagnostic{Code: diag.TooLarge, Cause: fmt.Sprintf("the answer to %s is over %d MB", action, maxAnswerBytes>>20), Fix: narrowIt}
	case errors.Is(err, errStalled):
		return diag.Diagnostic{Code: diag.AWSFailure, Cause: "no answer came to " + action + " in any attempt", Fix: "Check the network and AWS_ENDPOINT_URL."}
	case errors.Is(err, errEmptyAnswer):
		return EmptyAnswer(action)
	case errors.As(err, new(*smithy.CanceledError)), errors.Is(err, context.Canceled):
		return diag.Diagnostic{Code: stopCode(err), Cause: "no answer had come to " + action, Err: err}
	case errors.As(err, new(*smithyhttp.RequestSendError)) && errors.As(err, &request):
		// The error is not wrapped, because a dial's timeout would pass for the lookup's deadline.
		cause := "cannot reach AWS"
		if endpoint, err := url.Parse(request.URL); err == nil {
			cause = "cannot reach " + endpoint.Host
		}
		if errors.As(err, new(*net.DNSError)) {
			cause += ": no such host"
		}
		return diag.Diagnostic{Code: diag.AWSFailure, Cause: cause, Fix: "Check the network, the region and AWS_ENDPOINT_URL."}
	case errors.Is(err, context.DeadlineExceeded):
		return diag.Diagnostic{Code: stopCode(err), Cause: "no answer had come to " + action, Err: err}
	case statusOf(err) >= http.StatusInternalServerError:
		return serverFailure(action, statusOf(err))
	case errors.As(err, new(*smithyhttp.ResponseError)), errors.As(err, new(*smithy.DeserializationError)):
		return UnreadableAnswer(action)
	}
	return diag.Diagnostic{Code: diag.AWSFailure, Cause: action + " could not be sent" + quote(errors.Unwrap(err).Error()), Err: err}
}

func noRegion() diag.Diagnostic {
	return diag.Diagnostic{Code: diag.AWSSettings, Cause: "no AWS region is set", Fix: "Pass --region, or set AWS_REGION."}
}

func noCredentials() diag.Diagnostic {
	return diag.Diagnostic{Code: diag.NoCredentials, Cause: "no AWS credentials were found", Fix: "Pass --profile, or run aws configure."}
}

// UnreadableAnswer is the failure of a call whose answer lacks what it must have.
func UnreadableAnswer(action string) diag.Diagnostic {
	return diag.Diagnostic{Code: diag.AWSFailure, Cause: "the answer to " + action + " cannot be understood", Fix: "Try again, and check AWS_ENDPOINT_URL if it is set."}
}

// EmptyAnswer is the failure of a call that was answered with nothing, or with a page that lacks its list.
func EmptyAnswer(action string) diag.Diagnostic {
	return failure(diag.AWSFailure, "the answer to "+action+" is empty", "Try again, and check AWS_ENDPOINT_URL if it is set.")
}

func serverFailure(action string, status int) diag.Diagnostic {
	return failure(diag.AWSFailure, fmt.Sprintf("%s failed with HTTP status %d", action, status), "Try again later.")
}

// quote returns the part of AWS's message that is safe to show, after a colon.
func quote(message string) string {
	message = strings.Join(strings.Fields(unquotable.ReplaceAllString(message, "")), " ")
	if message = strings.TrimRight(message, " .,:;"); message == "" {
		return ""
	}
	return ": " + diag.Printable(diag.Clip(message, 300))
}

// lacksCredentials goes by text, because the SDK gives this failure no type.
func lacksCredentials(err error) bool { return strings.Contains(err.Error(), "get identity: ") }

// wrapsAnother reports whether a Cloud Control error may stand for another service's.
func wrapsAnother(code string) bool {
	switch code {
	case "GeneralServiceException", "HandlerFailureException", "HandlerInternalFailureException",
		"ServiceInternalErrorException", "ServiceLimitExceededException", "InvalidCredentialsException":
		return true
	}
	return false
}

func isThrottle(err error) bool {
	if statusOf(err) == http.StatusTooManyRequests {
		return true
	}
	var answer smithy.APIError
	if !errors.As(err, &answer) {
		return false
	}
	if message := answer.ErrorMessage(); wrapsAnother(answer.ErrorCode()) {
		// A denial can quote a name with "throttled" in it.
		return throttleText.MatchString(message) && !deniedAction.MatchString(message)
	}
	_, ok := retry.DefaultThrottleErrorCodes[answer.ErrorCode()]
	return ok || answer.ErrorCode() == "Throttled" // from SNS
}

func isDenial(answer smithy.APIError) bool {
	switch code := answer.ErrorCode(); code {
	case "AccessDenied", "AccessDeniedException", "UnauthorizedOperation", "AuthorizationError":
		return true
	default:
		return wrapsAnother(code) && denialText.MatchString(answer.ErrorMessage())
	}
}
