package fakeaws

import "github.com/datalookup/datalookup/tree"

const memberAccountType = "AWS::Organizations::Account"

func organizationsService() service {
	return service{
		name: "organizations",
		operations: map[string]handler{
			"ListAccounts":        (*Server).listMemberAccounts,
			"DescribeAccount":     (*Server).readMemberAccount,
			"ListTagsForResource": (*Server).readMemberAccount,
		},
		types: map[string]nativeType{memberAccountType: {global: true, defaults: func(r *Resource) object {
			id := r.id("AccountId")
			return object{"AccountId": id, "Arn": r.arn("organizations", "account/o-example/"+id.Scalar()), "State": str("ACTIVE"), "JoinedMethod": str("CREATED")}
		}}},
	}
}

func (s *Server) listMemberAccounts(c *call) (object, *fault) {
	size, failure := pageSize(c.arg("MaxResults"), 20, 20)
	page, next := s.behaviour(memberAccountType).page(s.visible(c, memberAccountType, every), c.arg("NextToken"), size)
	return object{"Accounts": each(page, memberAccount), "NextToken": nonEmpty(next)}, failure
}

func (s *Server) readMemberAccount(c *call) (object, *fault) {
	r := s.first(c, memberAccountType, named(c.arg("AccountId")+c.arg("ResourceId")))
	switch {
	case r == nil:
		return nil, refuse("AccountNotFoundException", "You specified an account that doesn't exist.")
	case c.operation == "ListTagsForResource":
		return r.tagsAsList(), nil
	}
	return object{"Account": memberAccount(r)}, nil
}

func memberAccount(r *Resource) *tree.Node {
	account := pick(r.Properties, "Arn", "Email", "JoinedMethod", "State")
	account["Id"], account["Name"] = str(r.Identifier), r.Properties.Get("AccountName")
	return account.node()
}
