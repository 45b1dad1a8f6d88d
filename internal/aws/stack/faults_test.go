package stack_test

import "testing"

const keptStack = `
Stacks:
  - {Name: shop, Resources: {Data: data}, Template: {Resources: {Data: {Type: AWS::CloudFormation::Stack}}}}
  - {Name: data, Parent: shop, Template: {Resources: {}}}`

func TestAPassingFaultDoesNotFailTheReadOfAStack(t *testing.T) {
	for _, kind := range []string{"503", "Cut", "Empty"} {
		a := account(t, "Mishaps: [{Kind: "+kind+", After: 1, Next: 2}]"+keptStack)
		if _, err := a.Named(t.Context(), "shop", "Data"); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

// A stack that seemed not to exist would have its kept answers looked up afresh.
func TestAnEmptyAnswerDoesNotPassForAMissingStack(t *testing.T) {
	for _, action := range []string{"cloudformation:DescribeStacks", "cloudformation:ListStackResources"} {
		_, err := account(t, "Mishaps: [{Kind: Bare, Action: '"+action+"'}]"+keptStack).Named(t.Context(), "shop", "Data")
		want := "shop: the answer to " + action + " is empty. Try again, and check AWS_ENDPOINT_URL if it is set."
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
