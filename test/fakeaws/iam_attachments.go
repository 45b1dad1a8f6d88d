package fakeaws

import (
	"slices"

	"github.com/datalookup/datalookup/tree"
)

// Attachment gives a role, by name, a managed policy, by ARN.
type Attachment struct{ Role, Policy string }

// SetAttachments replaces the policies that are attached to roles.
func (s *Server) SetAttachments(all ...Attachment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.attachments = slices.Clone(all)
}

func iamAttachmentService() service {
	return service{name: "iam", operations: map[string]handler{
		"ListEntitiesForPolicy": locked(func(s *Server, c *call) (object, *fault) {
			found := slices.DeleteFunc(slices.Clone(s.attachments), func(a Attachment) bool { return a.Policy != c.arg("PolicyArn") })
			return object{"PolicyRoles": each(found, func(a Attachment) *tree.Node { return object{"RoleName": str(a.Role)}.node() })}, nil
		}),
		"ListAttachedRolePolicies": locked(func(s *Server, c *call) (object, *fault) {
			found := slices.DeleteFunc(slices.Clone(s.attachments), func(a Attachment) bool { return a.Role != c.arg("RoleName") })
			return object{"AttachedPolicies": each(found, func(a Attachment) *tree.Node { return object{"PolicyArn": str(a.Policy)}.node() })}, nil
		}),
		"DetachRolePolicy": locked(func(s *Server, c *call) (object, *fault) {
			named := Attachment{c.arg("RoleName"), c.arg("PolicyArn")}
			i := slices.Index(s.attachments, named)
			if i < 0 {
				return nil, noSuchEntity(named.Policy)
			}
			s.attachments, s.changes = slices.Delete(s.attachments, i, i+1), append(s.changes, "detach "+named.Policy+" from "+named.Role)
			return object{}, nil
		}),
	}}
}
