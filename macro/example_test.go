package macro_test

import (
	"context"
	"fmt"

	"github.com/datalookup/datalookup/macro"
)

// This lookup is skipped by its condition, so the example needs no AWS account.
// To look, use NewHandler, or set Config.
func ExampleHandler_Handle() {
	response := new(macro.Handler).Handle(context.Background(), macro.Request{
		RequestID: "request-1",
		Region:    "eu-west-1",
		AccountID: "111122223333",
		Fragment: []byte(`{
			"Conditions": {"InOhio": {"Fn::Equals": [{"Ref": "AWS::Region"}, "us-east-2"]}},
			"Resources": {
				"Vpc": {"Type": "Lookup::EC2::VPC", "Condition": "InOhio", "Properties": {"Tags": {"Name": "main"}}},
				"Group": {"Type": "AWS::EC2::SecurityGroup", "Properties": {"VpcId": {"Ref": "Vpc"}}}
			}
		}`),
	})
	fmt.Println(response.Status)
	fmt.Println(response.ErrorMessage)
	// Output:
	// failure
	// Vpc: it is skipped, because its condition InOhio is false (used in Group). Use it only under that condition
}
