package source

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/datalookup/datalookup/resolver"
)

// The fake's caller is a user, so this server plays an assumed role that may do nothing.
func TestADenialInTheMacroNamesItsRoleAndTheParameterThatExtendsIt(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.FormValue("Action") == "GetCallerIdentity" {
			_, _ = fmt.Fprint(w, `<GetCallerIdentityResponse><GetCallerIdentityResult>
				<Arn>arn:aws:sts::111122223333:assumed-role/datalookup-Role-1A/DataLookup</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>`)
			return
		}
		w.WriteHeader(http.StatusForbidden)
		if request.FormValue("Action") == "AssumeRole" {
			_, _ = fmt.Fprint(w, `<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>`)
			return
		}
		_, _ = fmt.Fprint(w, `{"__type": "AccessDeniedException"}`)
	}))
	defer server.Close()
	live := NewForMacro(aws.Config{Region: "eu-west-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("made-up", "made-up", "")})

	const reader = "arn:aws:iam::444455556666:role/Reader"
	for role, want := range map[string]string{
		"": "access denied: cloudformation:ListResources is not allowed. Allow it for the role datalookup-Role-1A: " +
			"run datalookup install again, or make a managed policy from what datalookup policy prints, and add it to the installer's ExtraPolicyArns.",
		reader: "cannot assume " + reader + ": sts:AssumeRole was denied. " +
			"Add it to the installer's AssumableRoleArns, name the role datalookup-Role-1A in its trust policy, and check ExternalId.",
	} {
		_, err := live.List(t.Context(), resolver.ListRequest{Type: "AWS::Kinesis::Stream", Place: resolver.Place{RoleArn: role}})
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
