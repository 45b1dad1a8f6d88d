package main

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

// quirks are the ways in which an engine differs from one that does all that DataLookup relies on.
type quirks struct {
	noMacros, noRules, noRulesFromMacros, noIncludes, noChildChangeSets, forgetsKeptAnswers, includeWins bool
	// invalid and denied are words of the templates that CreateChangeSet itself turns down.
	invalid, denied string
}

// engine is a CloudFormation that knows the suite's templates by their words, and acts out what their macros would do.
type engine struct {
	quirks
	mu sync.Mutex
	// stacks and changeSets are by name, which serves as their ID too.
	stacks     map[string]*engineStack
	changeSets map[string]url.Values
	objects    map[string]string
	// stored is the value of the one SSM parameter that a check changes.
	stored string
}

type engineStack struct {
	status, kept, fresh, revision string
	deployments                   int
}

// suiteOn returns a suite that reaches only a new engine.
func suiteOn(t *testing.T, q quirks) *suite {
	server := httptest.NewServer(&engine{quirks: q, stacks: map[string]*engineStack{}, changeSets: map[string]url.Values{}, objects: map[string]string{}})
	t.Cleanup(server.Close)
	s := newSuite(aws.Config{
		Region: "eu-west-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("made-up", "made-up", ""),
	}, "111122223333")
	s.bucket = "bucket"
	return s
}

func (e *engine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	if r.Method == http.MethodPut {
		e.objects[path.Base(r.URL.Path)] = string(body)
		return
	}
	request, _ := url.ParseQuery(string(body))
	action := request.Get("Action")
	result, code := e.answer(action, request)
	if code != "" {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, element("ErrorResponse", element("Error", element("Code", code), element("Message", result))))
		return
	}
	fmt.Fprint(w, element(action+"Response", element(action+"Result", result)))
}

func element(name string, contents ...string) string {
	return "<" + name + ">" + strings.Join(contents, "") + "</" + name + ">"
}

// answer returns a result, or a message and an error's code.
func (e *engine) answer(action string, request url.Values) (result, code string) {
	name, changeSet := request.Get("StackName"), request.Get("ChangeSetName")
	stack, created := e.stacks[name], e.changeSets[changeSet]
	has := func(r url.Values, words string) bool {
		return words != "" && strings.Contains(r.Get("TemplateBody"), words)
	}
	switch action {
	case "DescribeStacks":
		if stack == nil {
			return "Stack with id " + name + " does not exist", "ValidationError"
		}
		output := func(key, value string) string {
			return element("member", element("OutputKey", key), element("OutputValue", base64.StdEncoding.EncodeToString([]byte(value))))
		}
		return element("Stacks", element("member", element("StackName", name), element("StackId", name), element("StackStatus", stack.status),
			element("Outputs", output("Kept", stack.kept), output("Fresh", stack.fresh)))), ""
	case "DescribeStackEvents":
		return element("StackEvents", element("member",
			element("EventId", fmt.Sprint(stack.deployments)), element("PhysicalResourceId", name), element("ResourceStatus", stack.status))), ""
	case "CreateStack", "UpdateStack":
		e.deploy(request)
		return element("StackId", name), ""
	case "ExecuteChangeSet":
		e.deploy(created)
		return "", ""
	case "CreateChangeSet":
		switch {
		case has(request, e.invalid):
			return "Template format error", "ValidationError"
		case has(request, e.denied):
			return "Not for you", "AccessDenied"
		case !e.noRules && has(request, "another value of Word") && has(request, `"other"`):
			return "It was rendered for another value of Word", "ValidationError"
		}
		e.changeSets[changeSet], e.stacks[name] = request, cmp.Or(stack, &engineStack{status: "REVIEW_IN_PROGRESS"})
		return element("Id", changeSet), ""
	case "DescribeChangeSet":
		if rule := parameter(created, "Rule"); rule != "" && !e.noRules && !e.noRulesFromMacros {
			return element("Status", "FAILED") + element("StatusReason", rule), ""
		}
		if has(created, "AWS::CloudFormation::Stack") && !e.noChildChangeSets {
			result = element("Changes", element("member", element("ResourceChange", element("ChangeSetId", changeSet))))
		}
		return result + element("Status", "CREATE_COMPLETE") + element("ChangeSetId", changeSet) + element("StackId", created.Get("StackName")), ""
	case "GetTemplate":
		return element("TemplateBody", html.EscapeString(e.processed(created))), ""
	}
	return action + " is not served", "InvalidAction"
}

func parameter(request url.Values, key string) string {
	for field := range request {
		if member, ok := strings.CutSuffix(field, ".ParameterKey"); ok && request.Get(field) == key {
			return request.Get(member + ".ParameterValue")
		}
	}
	return ""
}

func (e *engine) deploy(request url.Values) {
	stack := cmp.Or(e.stacks[request.Get("StackName")], &engineStack{})
	e.stacks[request.Get("StackName")] = stack
	if stack.deployments++; stack.deployments == 1 {
		stack.status = "CREATE_COMPLETE"
	} else {
		stack.status = "UPDATE_COMPLETE"
	}
	e.stored = cmp.Or(parameter(request, "Value"), e.stored)
	if revision := parameter(request, "Revision"); revision != "" && !e.noMacros {
		if stack.fresh = e.stored; revision != stack.revision || e.forgetsKeptAnswers {
			stack.kept, stack.revision = e.stored, revision
		}
	}
}

// processed is one template with the marks of both macros.
func (e *engine) processed(request url.Values) string {
	body := request.Get("TemplateBody")
	if e.noMacros {
		return body
	}
	included := `"nothing"`
	for key, file := range e.objects {
		switch {
		case !strings.Contains(body, "s3://bucket/"+key):
		case e.noIncludes:
			included = `{"Fn::Transform": {"Name": "AWS::Include"}}`
		case strings.Contains(body, "Key: written") && !e.includeWins:
			included = `{"Key": "written"}`
		default:
			// The SDK may frame an upload in chunks.
			included = file[strings.IndexAny(file, `{["`) : strings.LastIndexAny(file, `}]"`)+1]
		}
	}
	return fmt.Sprintf(`{"Metadata": {"Seen": {"Parameters": {"Step": "\"given\""}, "Settings": {"Setting": "\"given\""}, "Metadata": {"Included": %q}}},
		"Rules": {"Added": {}}, "Resources": {"Topic": {"Properties": {"DisplayName": "stored"}}, "Topicstored": {}}}`, included)
}
