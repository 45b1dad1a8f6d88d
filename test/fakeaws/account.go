package fakeaws

import "github.com/datalookup/datalookup/tree"

const accountType = "AWS::IAM::Account"

// accountService serves what a World says of an account itself: its Alias and its CanonicalUserId.
func accountService() service {
	return service{
		name: "iam",
		operations: map[string]handler{"ListAccountAliases": always(func(s *Server, c *call) object {
			aliases := tree.NewList()
			if alias := s.accountProperty(c, "Alias"); alias != nil {
				aliases = tree.NewList(alias)
			}
			return object{"AccountAliases": aliases, "IsTruncated": tree.NewBool(false)}
		})},
		types: map[string]nativeType{accountType: {global: true, notInCloudControl: true, defaults: func(r *Resource) object {
			return object{"AccountId": str(r.Account)}
		}}},
	}
}

// accountProperty returns a property of the caller's account, or nil.
func (s *Server) accountProperty(c *call, name string) *tree.Node {
	if r := s.first(c, accountType, every); r != nil {
		return r.Properties.Get(name)
	}
	return nil
}
