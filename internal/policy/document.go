package policy

import (
	"slices"
	"strconv"

	"github.com/datalookup/datalookup/tree"
)

const languageVersion = "2012-10-17"

// Document returns the IAM policy. It denies nothing, so that it can join any identity's other policies.
func (p Policy) Document() *tree.Node {
	return document(p.statements()...)
}

func (p Policy) statements() []*tree.Node {
	var reads, apis, keyspaces, roles []string
	// Actions that are limited to the same resources share a statement.
	var named [][]string
	for _, action := range p.Actions {
		if resources := p.Resources[action]; resources != nil {
			i := slices.IndexFunc(named, func(group []string) bool { return slices.Equal(p.Resources[group[0]], resources) })
			if i < 0 {
				i, named = len(named), append(named, nil)
			}
			named[i] = append(named[i], action)
			continue
		}
		switch action {
		case apiGatewayGet:
			apis = append(apis, action)
		case keyspacesSelect, keyspacesSelectGlobal:
			keyspaces = append(keyspaces, action)
		case assumeRole:
			roles = append(roles, action)
		default:
			reads = append(reads, action)
		}
	}
	var statements []*tree.Node
	allow := func(sid string, actions []string, scope string, resources *tree.Node) {
		if len(actions) > 0 {
			statements = append(statements, statement(sid, "Allow", actions).With(scope, resources))
		}
	}
	allow("Read", reads, "Resource", tree.NewString("*"))
	for i, actions := range named {
		allow("ReadNamed"+strconv.Itoa(i+1), actions, "Resource", tree.NewStrings(p.Resources[actions[0]]))
	}
	allow("ReadApisButNotTheirKeys", apis, "NotResource",
		tree.NewStrings([]string{"arn:*:apigateway:*::/apikeys*", "arn:*:apigateway:*::/usageplans/*/keys*"}))
	allow("ReadSystemKeyspaces", keyspaces, "Resource", tree.NewString("arn:*:cassandra:*:*:/keyspace/system*"))
	allow("AssumeReaderRoles", roles, "Resource", tree.NewStrings(p.RoleArns))
	return statements
}

// denial holds whatever else a role is later given.
func denial() *tree.Node {
	actions := []string{"kms:Decrypt", "s3:GetObject*", "secretsmanager:BatchGetSecretValue", "secretsmanager:GetSecretValue"}
	return statement("NeverSecretsOrObjects", "Deny", actions).With("Resource", tree.NewString("*"))
}

func statement(sid, effect string, actions []string) *tree.Node {
	return tree.NewMap(
		tree.Field{Key: "Sid", Value: tree.NewString(sid)},
		tree.Field{Key: "Effect", Value: tree.NewString(effect)},
		tree.Field{Key: "Action", Value: tree.NewStrings(actions)},
	)
}

func document(statements ...*tree.Node) *tree.Node {
	return tree.NewMap(
		tree.Field{Key: "Version", Value: tree.NewString(languageVersion)},
		tree.Field{Key: "Statement", Value: tree.NewList(statements...)},
	)
}
