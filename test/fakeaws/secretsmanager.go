package fakeaws

import (
	"cmp"

	"github.com/datalookup/datalookup/tree"
)

const secretType = "AWS::SecretsManager::Secret"

func secretsManagerService() service {
	return service{
		name:       "secretsmanager",
		operations: map[string]handler{"ListSecrets": (*Server).listSecrets, "DescribeSecret": (*Server).describeSecret},
		types: map[string]nativeType{secretType: {added: []string{"Arn", "CurrentVersionId"}, defaults: func(r *Resource) object {
			full := cmp.Or(r.id("Id", "Arn"), r.arn("secretsmanager", "secret:"+r.Properties.Get("Name").Scalar()+"-AbCdEf"))
			return object{"Id": full, "Arn": full}
		}}},
	}
}

func (s *Server) listSecrets(c *call) (object, *fault) {
	all := s.visible(c, secretType, func(r *Resource) bool { return !r.Deleting })
	page, next := s.behaviour(secretType).page(all, c.arg("NextToken"), cmp.Or(atoi(c.arg("MaxResults")), 10))
	return object{"SecretList": each(page, func(r *Resource) *tree.Node { return secret(r).node() }), "NextToken": nonEmpty(next)}, nil
}

func (s *Server) describeSecret(c *call) (object, *fault) {
	id := c.arg("SecretId")
	r := s.first(c, secretType, func(r *Resource) bool { return r.Identifier == id || r.Properties.Get("Name").Scalar() == id })
	if r == nil {
		return nil, refuse("ResourceNotFoundException", "Secrets Manager can't find the specified secret.")
	}
	answer := secret(r)
	answer["ReplicationStatus"] = r.Properties.Get("ReplicaRegions")
	if current := r.Properties.Get("CurrentVersionId").Scalar(); current != "" {
		answer["VersionIdsToStages"] = object{
			current: tree.NewStrings([]string{"AWSPENDING", "AWSCURRENT"}), "before-" + current: tree.NewStrings([]string{"AWSPREVIOUS"}),
		}.node()
	}
	if r.Deleting {
		answer["DeletedDate"] = tree.NewInt(1_767_225_600)
	}
	return answer, nil
}

func secret(r *Resource) object {
	out := pick(r.Properties, "Name", "Description", "KmsKeyId", "Type", "Tags")
	out["ARN"] = str(r.Identifier)
	return out
}
