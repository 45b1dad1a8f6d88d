package fakeaws

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const (
	keyType   = "AWS::KMS::Key"
	aliasType = "AWS::KMS::Alias"
)

func kmsService() service {
	return service{
		name:       "kms",
		operations: map[string]handler{"ListKeys": (*Server).listKeys, "DescribeKey": (*Server).readKey, "ListResourceTags": (*Server).readKey},
		types: map[string]nativeType{keyType: {added: []string{"KeyManager"}, defaults: func(r *Resource) object {
			return object{"KeyId": r.id(), "Arn": r.arn("kms", "key/"+r.id("KeyId").Scalar()), "Enabled": tree.NewBool(!r.Deleting)}
		}}},
	}
}

var keyIDForm = regexp.MustCompile(`^(arn:|alias/|mrk-|[0-9a-f-]+$)`)

// listKeys includes the keys that are being deleted, as KMS does.
func (s *Server) listKeys(c *call) (object, *fault) {
	page, next := s.behaviour(keyType).page(s.visible(c, keyType, every), c.arg("Marker"), cmp.Or(atoi(c.arg("Limit")), 100))
	keys := each(page, func(r *Resource) *tree.Node {
		return object{"KeyId": str(r.Identifier), "KeyArn": r.Properties.Get("Arn")}.node()
	})
	return object{"Keys": keys, "Truncated": tree.NewBool(next != ""), "NextMarker": nonEmpty(next)}, nil
}

func (s *Server) readKey(c *call) (object, *fault) {
	id := c.arg("KeyId")
	alias := s.first(c, aliasType, named(strings.TrimPrefix(id, fmt.Sprintf("arn:aws:kms:%s:%s:", c.region, c.account))))
	if alias != nil && c.operation == "DescribeKey" {
		id = alias.Properties.Get("TargetKeyId").Scalar()
	}
	r := s.first(c, keyType, func(r *Resource) bool { return r.Identifier == id || r.Properties.Get("Arn").Scalar() == id })
	switch {
	case r == nil && !keyIDForm.MatchString(id):
		return nil, refuse("NotFoundException", "Invalid keyId '%s'", id)
	case r == nil:
		return nil, refuse("NotFoundException", "Key '%s' does not exist", id)
	case c.operation == "ListResourceTags" && r.Properties.Get("KeyManager").Scalar() == "AWS":
		// As the policy of aws/acm does.
		return nil, c.denied(c.action())
	case c.operation == "ListResourceTags":
		return object{"Tags": each(r.Properties.Get("Tags").Elements(), func(tag *tree.Node) *tree.Node {
			return object{"TagKey": tag.Get("Key"), "TagValue": tag.Get("Value")}.node()
		})}, nil
	}
	key := pick(r.Properties, "KeyId", "Arn", "Description", "Enabled", "KeySpec", "KeyUsage", "MultiRegion", "Origin", "KeyManager")
	switch {
	case r.Deleting:
		key["KeyState"] = str("PendingDeletion")
	case key["Enabled"].Scalar() == "true":
		key["KeyState"] = str("Enabled")
	default:
		key["KeyState"] = str("Disabled")
	}
	return object{"KeyMetadata": key.node()}, nil
}
