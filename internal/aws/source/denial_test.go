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
func TestADenialInTheMacroNamesItsRoleAndTheCommandThatExtendsIt(t *testing.T) {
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
	live := NewForMacro(aws.Config{Region: "eu-west-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("made-up", "made-up", "")},
		"DataLookup", "datalookup install")

	const reader = "arn:aws:iam::444455556666:role/Reader"
	for role, want := range map[string]string{
		"": "access denied: cloudformation:ListResources is not allowed. Allow it for the role datalookup-Role-1A. Run datalookup install.",
		reader: "cannot assume " + reader + ": sts:AssumeRole was denied. " +
			"Its trust policy must name the role datalookup-Role-1A, any ExternalId must match, and it must be among the macro's AssumableRoleArns. Run datalookup install.",
	} {
		_, err := live.List(t.Context(), resolver.ListRequest{Type: "AWS::Kinesis::Stream", Place: resolver.Place{RoleArn: role}})
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
