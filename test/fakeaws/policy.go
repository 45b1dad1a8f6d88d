package fakeaws

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// Enforce makes IAM statements decide the calls in the World's account. Conditions are taken to hold. No call may be under way.
func (s *Server) Enforce(statements []*tree.Node) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statements = statements
}

// forbids reports whether the caller may not take an action, on one or more of the resources that its call is about.
func (s *Server) forbids(c *call, action string) bool {
	if matchesAny(s.world.Deny, action) {
		return true
	}
	if s.statements == nil || c.account != s.world.Account {
		return false
	}
	return slices.ContainsFunc(s.resourcesOf(c, action), func(resource string) bool {
		has := func(effect string) bool {
			return slices.ContainsFunc(s.statements, func(statement *tree.Node) bool {
				excepted := statement.Get("NotResource")
				return statement.Get("Effect").Scalar() == effect && covers(statement.Get("Action"), "(?i)", action) &&
					(covers(statement.Get("Resource"), "", resource) || excepted != nil && !covers(excepted, "", resource))
			})
		}
		return has("Deny") || !has("Allow")
	})
}

// covers takes one of IAM's patterns or a list of them, and the flags of a regular expression.
func covers(patterns *tree.Node, flags, text string) bool {
	return slices.ContainsFunc(append(texts(patterns), patterns.Scalar()), func(pattern string) bool {
		if !strings.ContainsAny(pattern, "*?") {
			return pattern == text || flags != "" && strings.EqualFold(pattern, text)
		}
		expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
		return regexp.MustCompile(flags + "^" + expression + "$").MatchString(text)
	})
}

// resourcesOf returns the ARNs that IAM judges a call by. For any other call it gives *, which only a statement about all resources covers.
func (s *Server) resourcesOf(c *call, action string) (arns []string) {
	service, _, _ := strings.Cut(action, ":")
	here := "arn:aws:" + service + ":" + c.region + ":" + c.account + ":"
	stored := func(typeName, property, name, missing string) []string {
		for _, r := range s.resources[typeName] {
			if r.Properties.Get(property).Scalar() == name {
				return []string{r.Properties.Get("Arn").Scalar()}
			}
		}
		return []string{missing}
	}
	switch {
	case action == "eks:DescribeCluster":
		return []string{here + "cluster/" + c.arg("name")}
	case action == "sts:AssumeRole":
		return []string{c.arg("RoleArn")}
	case service == "ssm" && action != "ssm:DescribeParameters":
		for _, name := range append(texts(c.body.Get("Names")), c.arg("ResourceId"), c.arg("Identifier")) {
			if name, _, _ = strings.Cut(name, ":"); name != "" {
				arns = append(arns, here+"parameter/"+strings.TrimPrefix(name, "/"))
			}
		}
	case action == "secretsmanager:DescribeSecret":
		return stored(secretType, "Name", c.arg("SecretId"), c.arg("SecretId"))
	case action == "iam:GetRole":
		return stored("AWS::IAM::Role", "RoleName", c.arg("RoleName"), "arn:aws:iam::"+c.account+":role/"+c.arg("RoleName"))
	case action == "eks:DescribeCluster":
		return []string{here + "cluster/" + c.arg("Identifier")}
	case action == "ecr:DescribeImages":
		return []string{here + "repository/" + c.arg("repositoryName")}
	case service == "s3" && c.arg("Bucket") != "":
		return []string{"arn:aws:s3:::" + c.arg("Bucket")}
	case service == "cloudformation" && strings.HasPrefix(c.arg("StackName"), "arn:"):
		return []string{c.arg("StackName")}
	case service == "cloudformation" && c.arg("StackName") != "":
		return []string{stackID(c, c.arg("StackName"))}
	case service == "sns" && c.arg("TopicArn")+c.arg("ResourceArn")+c.arg("Identifier") != "":
		return []string{c.arg("TopicArn") + c.arg("ResourceArn") + c.arg("Identifier")}
	}
	if arns == nil {
		return []string{"*"}
	}
	return arns
}
