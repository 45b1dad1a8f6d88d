package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/policy/parameter"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/tree"
)

const (
	// ReadParameters is the action that gives an SSM parameter's value.
	ReadParameters = "ssm:GetParameters"

	parameterARN = "arn:*:ssm:*:*:parameter"
)

// Scope says how IAM names the resources of one type.
type Scope struct {
	// Property holds the name that the ARNs are made from.
	Property string
	// ARNs have NAME in place of that name.
	ARNs []string
	// Actions are those that IAM can limit to such a resource. A lookup's other actions are allowed on all.
	Actions []string

	// byARN is set if a lookup may give the ARN in place of the name.
	byARN bool
	// mustExist is set if the ARN has a part that the name does not tell. AWS may then deny a call about a
	// resource that is missing, so a lookup that allows no match is not limited.
	mustExist bool
}

// Scopes returns the types whose resources a policy can name. An integration test holds it to cfn-lint's data about IAM.
func Scopes() map[string]Scope {
	actions := func(service, names string) (all []string) {
		for name := range strings.FieldsSeq(names) {
			all = append(all, service+":"+name)
		}
		return all
	}
	return map[string]Scope{
		"AWS::CloudFormation::Stack": {
			Property: "StackName", ARNs: []string{"arn:*:cloudformation:*:*:stack/NAME/*"}, byARN: true,
			Actions: actions("cloudformation", "DescribeStacks GetStackPolicy"),
		},
		"AWS::DynamoDB::Table": {
			Property: "TableName", ARNs: []string{"arn:*:dynamodb:*:*:table/NAME", "arn:*:dynamodb:*:*:table/NAME/*"},
			Actions: actions("dynamodb", `DescribeContinuousBackups DescribeContributorInsights DescribeKinesisStreamingDestination
				DescribeTable DescribeTimeToLive GetResourcePolicy ListTagsOfResource`),
		},
		"AWS::ECR::Image": {Property: "RepositoryName", ARNs: []string{"arn:*:ecr:*:*:repository/NAME"}, Actions: actions("ecr", "DescribeImages")},
		"AWS::ECR::Repository": {
			Property: "RepositoryName", ARNs: []string{"arn:*:ecr:*:*:repository/NAME"},
			Actions: actions("ecr", "DescribeRepositories GetLifecyclePolicy GetRepositoryPolicy ListTagsForResource"),
		},
		"AWS::EKS::Cluster": {Property: "Name", ARNs: []string{"arn:*:eks:*:*:cluster/NAME"}, Actions: actions("eks", "DescribeCluster")},
		"AWS::IAM::Role": {
			Property: "RoleName", ARNs: []string{"arn:*:iam::*:role/NAME", "arn:*:iam::*:role/*/NAME"}, mustExist: true,
			Actions: actions("iam", "GetRole GetRolePolicy ListAttachedRolePolicies ListRolePolicies"),
		},
		"AWS::IAM::User": {
			Property: "UserName", ARNs: []string{"arn:*:iam::*:user/NAME", "arn:*:iam::*:user/*/NAME"}, mustExist: true,
			Actions: actions("iam", "GetLoginProfile GetUser GetUserPolicy ListAttachedUserPolicies ListGroupsForUser ListUserPolicies"),
		},
		"AWS::Lambda::Function": {
			Property: "FunctionName", ARNs: []string{"arn:*:lambda:*:*:function:NAME", "arn:*:lambda:*:*:function:NAME:*"},
			Actions: actions("lambda", "GetFunction GetFunctionCodeSigningConfig GetFunctionRecursionConfig GetRuntimeManagementConfig"),
		},
		"AWS::S3::Bucket": {
			Property: "BucketName", ARNs: []string{"arn:*:s3:::NAME"},
			Actions: actions("s3", `GetAccelerateConfiguration GetAnalyticsConfiguration GetBucketAbac GetBucketCORS GetBucketLogging
				GetBucketNotification GetBucketObjectLockConfiguration GetBucketOwnershipControls GetBucketPublicAccessBlock
				GetBucketTagging GetBucketVersioning GetBucketWebsite GetEncryptionConfiguration GetIntelligentTieringConfiguration
				GetInventoryConfiguration GetLifecycleConfiguration GetMetricsConfiguration GetReplicationConfiguration
				ListBucket ListTagsForResource`),
		},
		"AWS::S3::Object": {Property: "Bucket", ARNs: []string{"arn:*:s3:::NAME"}, Actions: actions("s3", "ListBucketVersions")},
		"AWS::SNS::Topic": {byARN: true, Actions: actions("sns", "GetDataProtectionPolicy GetTopicAttributes ListSubscriptionsByTopic ListTagsForResource")},
		parameter.Type:    {Property: "Name", ARNs: []string{parameterARN + "NAME"}, Actions: []string{ReadParameters, "ssm:ListTagsForResource"}},
		"AWS::SecretsManager::Secret": {
			Property: "Name", ARNs: []string{"arn:*:secretsmanager:*:*:secret:NAME-??????"}, byARN: true, mustExist: true,
			Actions: actions("secretsmanager", "DescribeSecret"),
		},
	}
}

// These leave out what IAM would take for a wildcard or a variable, and the comma that parts an installer's list.
var (
	plainName = regexp.MustCompile(`^[\w+=.@/!-]+$`)
	plainARN  = regexp.MustCompile(`^arn:[\w+=.@/!:-]+$`)
)

// resourcesOf returns the ARNs of all that a lookup can read, or nil if it does not fix them.
func resourcesOf(q *query.Query) (arns []string) {
	scope, ok := Scopes()[q.Type.Name]
	if !ok || q.Vague("Identifier") || q.Vague("ResourceModel") || scope.mustExist && (q.Expect.Min == 0 || q.Vague("Expect")) {
		return nil
	}
	if q.Identifiers != nil {
		for _, identifier := range q.Identifiers {
			one := *q
			one.Identifier, one.Identifiers = identifier, nil
			own := resourcesOf(&one)
			if own == nil {
				return nil
			}
			arns = append(arns, own...)
		}
		return arns
	}
	var names []string
	switch name := nameOf(q, scope.Property); {
	case q.Type.Name == parameter.Type:
		names = parameter.PathsOf(q, name)
	case plainName.MatchString(name):
		names = []string{name}
	case scope.byARN && plainARN.MatchString(name) && scope.mustExist:
		// A secret's ARN may be given without its last six characters.
		return []string{name, name + "-??????"}
	case scope.byARN && plainARN.MatchString(name):
		return []string{name}
	}
	for _, name := range names {
		for _, form := range scope.ARNs {
			arns = append(arns, strings.Replace(form, "NAME", name, 1))
		}
	}
	return arns
}

// nameOf returns what a lookup reads or lists under: the value of that property, another identifier, or "".
func nameOf(q *query.Query, property string) string {
	plan := q.Plan()
	if plan.Identifier == "" {
		if !slices.ContainsFunc(q.Type.ListInputs, func(inputs []string) bool { return slices.Contains(inputs, property) }) {
			return ""
		}
		return plan.Model.Get(property).Scalar()
	}
	if parts, err := tree.ParseJSON([]byte(plan.Identifier)); err == nil && parts.Is(tree.Map) {
		if len(parts.Fields) == 1 && strings.HasPrefix(parts.Fields[0].Value.Scalar(), "arn:") {
			return parts.Fields[0].Value.Scalar()
		}
		return parts.Get(property).Scalar()
	}
	// In each type of Scopes, the name is the first part of the identifier.
	name, _, _ := strings.Cut(plan.Identifier, "|")
	return name
}
