package fakeaws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

func stsService() service {
	return service{name: "sts", operations: map[string]handler{
		"AssumeRole": (*Server).assumeRole,
		"GetCallerIdentity": func(_ *Server, c *call) (object, *fault) {
			return object{"Account": str(c.account), "Arn": str(c.caller()), "UserId": str("AIDAFAKE")}, nil
		},
	}}
}

// assumeRole refuses a missing role and a wrong ExternalId alike, as STS does.
func (s *Server) assumeRole(c *call) (object, *fault) {
	for _, role := range s.world.Roles {
		parsed, err := arn.Parse(role.Arn)
		if err != nil || role.Arn != c.arg("RoleArn") || role.ExternalID != "" && role.ExternalID != c.arg("ExternalId") {
			continue
		}
		return object{"Credentials": object{
			"AccessKeyId":     str(keyPrefix + parsed.AccountID),
			"SecretAccessKey": str(secretKey),
			"SessionToken":    str("made-up"),
			"Expiration":      str(time.Now().Add(time.Hour).UTC().Format(time.RFC3339)),
		}.node()}, nil
	}
	return nil, c.denied("sts:AssumeRole")
}
