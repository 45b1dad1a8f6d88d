package install_test

import (
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

const account = "111122223333"

// fake is as much of CloudFormation, S3, IAM and STS as installing needs. Unlike moto's, its operations take time and can fail.
type fake struct {
	mu      sync.Mutex
	stacks  []*stack
	buckets map[string]map[string]string
	// changes lists the calls that changed something.
	changes []string
	// fail maps "REGION ACTION STACK" to the "RESOURCE: REASON" with which that operation is to fail, once.
	fail map[string]string
	// deny is an action to refuse.
	deny string
	// deployers are the roles that have the deployers' policy, and attached are the policies of the macro's role.
	deployers, attached []string
	// hold is called once, when an operation is first polled. That operation does not end until release is called.
	hold func()
	held *stack
}

type stack struct {
	region, name, id, status, template string
	parameters, outputs                map[string]string
	events                             []event
	protected                          bool
	// parent is the ID of the stack that this one is nested in.
	parent string
	// finish ends the operation that is under way. It runs after the stack has been polled twice.
	finish func()
	polls  int
}

type event struct{ EventID, LogicalResourceID, PhysicalResourceID, ResourceType, ResourceStatus, ResourceStatusReason string }

// refusal is an error answer. A handler panics with it.
type refusal struct{ code, message string }

func startFake(t *testing.T) *fake {
	f := &fake{buckets: map[string]map[string]string{}, fail: map[string]string{}}
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	for key, value := range map[string]string{
		"AWS_ENDPOINT_URL": server.URL, "AWS_REGION": "eu-west-1", "AWS_PROFILE": "", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up", "AWS_SESSION_TOKEN": "",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(key, value)
	}
	return f
}

var credentialScope = regexp.MustCompile(`Credential=[^/]+/\d+/([^/]+)/([^/]+)/`)

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization"))
	region, service := scope[1], scope[2]
	f.mu.Lock()
	defer f.mu.Unlock()
	defer func() {
		switch refused := recover().(type) {
		case nil:
		case refusal:
			answer := element("Error", text("Code", refused.code)+text("Message", refused.message))
			if service != "s3" {
				answer = element("ErrorResponse", answer)
			}
			http.Error(w, answer, http.StatusBadRequest)
		default:
			panic(refused)
		}
	}()
	if service == "s3" {
		fmt.Fprint(w, f.s3(r, string(body)))
		return
	}
	form, _ := url.ParseQuery(string(body))
	action := form.Get("Action")
	if action == f.deny {
		panic(refusal{"AccessDenied", "User: somebody is not authorized to perform: " + service + ":" + action})
	}
	fmt.Fprint(w, element(action+"Response", element(action+"Result", f.query(region, action, form))))
}

func element(name, inner string) string { return "<" + name + ">" + inner + "</" + name + ">" }
func text(name, value string) string    { return element(name, html.EscapeString(value)) }

func (f *fake) s3(r *http.Request, body string) (answer string) {
	name, key, _ := strings.Cut(r.URL.Path[1:], "/")
	objects := f.buckets[name]
	switch {
	case objects == nil:
		panic(refusal{"NoSuchBucket", "The specified bucket does not exist"})
	case r.Header.Get("X-Amz-Expected-Bucket-Owner") != account:
		panic(refusal{"InvalidRequest", "the fake wants every call to name the bucket's owner"})
	case r.Method == http.MethodPut:
		objects[key], f.changes = body, append(f.changes, "PutObject")
	case r.Method == http.MethodDelete:
		delete(objects, key)
		f.changes = append(f.changes, "DeleteObject")
	default:
		for _, key := range slices.Sorted(maps.Keys(objects)) {
			answer += element("Version", text("Key", key)+text("VersionId", "null")+text("IsLatest", "true"))
		}
		return element("ListVersionsResult", answer)
	}
	return ""
}

func (f *fake) query(region, action string, form url.Values) (answer string) {
	name := form.Get("StackName")
	switch action {
	case "GetCallerIdentity":
		return text("Account", account)
	case "ListEntitiesForPolicy":
		for _, role := range f.deployers {
			answer += element("member", text("RoleName", role))
		}
		return element("PolicyRoles", answer)
	case "ListAttachedRolePolicies":
		for _, policy := range f.attached {
			answer += element("member", text("PolicyArn", policy))
		}
		return element("AttachedPolicies", answer)
	case "DetachRolePolicy":
		f.changes = append(f.changes, "detach "+form.Get("PolicyArn")+" from "+form.Get("RoleName"))
		return ""
	case "CreateStack":
		return text("StackId", f.create(region, form).id)
	case "DescribeEvents":
		return element("OperationEvents", element("member",
			text("LogicalResourceId", "Function")+text("ResourceType", "AWS::Fake")+text("ValidationStatusReason", "A function of this name exists.")))
	case "DescribeStacks":
		if name == "" {
			for _, s := range f.live(region) {
				answer += s.describe()
			}
			return element("Stacks", answer)
		}
	}
	s := f.find(region, name)
	if s == nil {
		panic(refusal{"ValidationError", "Stack with id " + name + " does not exist"})
	}
	switch action {
	case "DescribeStacks":
		f.poll(s)
		return element("Stacks", s.describe())
	case "DescribeStackEvents":
		f.poll(s)
		return s.describeEvents(form.Get("NextToken"))
	case "GetTemplate":
		return text("TemplateBody", s.template)
	case "UpdateStack":
		f.update(s, form)
	case "DeleteStack":
		f.delete(s)
	default:
		panic(refusal{"InvalidAction", "the fake does not serve " + action})
	}
	return ""
}

func (f *fake) live(region string) []*stack {
	return slices.DeleteFunc(slices.Clone(f.stacks), func(s *stack) bool { return s.region != region || s.status == "DELETE_COMPLETE" })
}

// find finds a deleted stack by its ID only.
func (f *fake) find(region, name string) *stack {
	for _, s := range f.stacks {
		if s.region == region && (s.id == name || s.name == name && s.status != "DELETE_COMPLETE") {
			return s
		}
	}
	return nil
}

func (f *fake) poll(s *stack) {
	if s.finish != nil && f.hold != nil {
		f.hold()
		f.hold, f.held = nil, s
	}
	if s.polls++; s.finish != nil && s.polls >= 2 && s != f.held {
		finish := s.finish
		s.finish = nil
		finish()
	}
}

func (f *fake) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.held.polls, f.held = 0, nil
}

// put adds a stack that somebody else has deployed.
func (f *fake) put(region, name, status, template string, parameters map[string]string) *stack {
	s := &stack{region: region, name: name, template: template, parameters: parameters}
	s.id = fmt.Sprintf("arn:aws:cloudformation:%s:%s:stack/%s/%d", region, account, name, len(f.stacks))
	s.become(status, "")
	f.stacks = append(f.stacks, s)
	return s
}

// begin starts an operation that ends with succeed, unless it is to fail. Then it passes through the failed statuses.
func (f *fake) begin(s *stack, operation string, succeed func(), failed ...string) {
	call := s.region + " " + operation + " " + s.name
	f.changes, s.polls = append(f.changes, call), 0
	s.become(operation+"_IN_PROGRESS", "User Initiated")
	s.finish = func() {
		resource, reason, fails := strings.Cut(f.fail[call], ": ")
		delete(f.fail, call)
		if !fails {
			succeed()
			s.become(operation+"_COMPLETE", "")
			return
		}
		stackReason := reason
		if resource != "" {
			s.note(resource, "", operation+"_FAILED", reason)
			s.note("Logs", "", operation+"_FAILED", "Resource creation cancelled")
			stackReason = "The following resource(s) failed: [" + resource + "]."
		}
		for _, status := range failed {
			s.become(status, stackReason)
			stackReason = ""
		}
	}
}

func (f *fake) create(region string, form url.Values) *stack {
	if f.find(region, form.Get("StackName")) != nil {
		panic(refusal{"AlreadyExistsException", "Stack already exists"})
	}
	parameters := f.accept(form, nil)
	s := f.put(region, form.Get("StackName"), "CREATE_IN_PROGRESS", form.Get("TemplateBody"), parameters)
	f.begin(s, "CREATE", func() {
		if strings.Contains(s.template, "AWS::S3::Bucket") {
			name := fmt.Sprintf("%s-bucket-%s", s.name, region)
			f.buckets[name], s.outputs = map[string]string{}, map[string]string{"Bucket": name}
		} else {
			s.outputs = macroOutputs(region)
		}
	}, "ROLLBACK_IN_PROGRESS", "ROLLBACK_COMPLETE")
	return s
}

func macroOutputs(region string) map[string]string {
	return map[string]string{
		"FunctionArn":       "arn:aws:lambda:" + region + ":" + account + ":function:DataLookup",
		"RoleArn":           "arn:aws:iam::" + account + ":role/datalookup/macro-" + region,
		"DeployerPolicyArn": "arn:aws:iam::" + account + ":policy/deployer-" + region,
	}
}

func (f *fake) update(s *stack, form url.Values) {
	if !slices.Contains([]string{"CREATE_COMPLETE", "UPDATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE"}, s.status) {
		panic(refusal{"ValidationError", "Stack is in " + s.status + " state and can not be updated."})
	}
	parameters, template := f.accept(form, s.parameters), form.Get("TemplateBody")
	if maps.Equal(parameters, s.parameters) && strings.TrimSpace(template) == strings.TrimSpace(s.template) {
		panic(refusal{"ValidationError", "No updates are to be performed."})
	}
	f.begin(s, "UPDATE", func() { s.parameters, s.template = parameters, template }, "UPDATE_ROLLBACK_IN_PROGRESS", "UPDATE_ROLLBACK_COMPLETE")
}

func (f *fake) delete(s *stack) {
	if len(f.buckets[s.outputs["Bucket"]]) > 0 {
		f.fail[s.region+" DELETE "+s.name] = "Bucket: The bucket you tried to delete is not empty"
	}
	f.begin(s, "DELETE", func() { delete(f.buckets, s.outputs["Bucket"]) }, "DELETE_FAILED")
}

// declared parses a template.
func declared(text string) *tree.Node {
	if text == "" {
		return nil
	}
	document, err := template.Read("template", strings.NewReader(text))
	if err != nil {
		panic(refusal{"ValidationError", err.Error()})
	}
	return document.Root
}

// accept checks a request and returns its parameters. As on AWS, one that is not given falls back to its default, not to its last value.
func (f *fake) accept(form url.Values, previous map[string]string) map[string]string {
	if strings.Contains(form.Get("TemplateBody"), "AWS::IAM::") && form.Get("Capabilities.member.1") != "CAPABILITY_IAM" {
		panic(refusal{"InsufficientCapabilitiesException", "Requires capabilities : [CAPABILITY_IAM]"})
	}
	parameters := map[string]string{}
	for _, declaration := range declared(form.Get("TemplateBody")).Get("Parameters").Entries() {
		parameters[declaration.Key] = declaration.Value.Get("Default").Scalar()
	}
	for i := 1; form.Has(fmt.Sprintf("Parameters.member.%d.ParameterKey", i)); i++ {
		field := func(name string) string { return form.Get(fmt.Sprintf("Parameters.member.%d.%s", i, name)) }
		key := field("ParameterKey")
		value, found := field("ParameterValue"), true
		if field("UsePreviousValue") == "true" {
			value, found = previous[key]
		}
		if _, declared := parameters[key]; !declared || !found {
			panic(refusal{"ValidationError", "Invalid input for parameter key " + key})
		}
		parameters[key] = value
	}
	if key := parameters["CodeKey"]; key != "" && (f.buckets[parameters["CodeBucket"]][key] == "" || parameters["CodeBucketPerRegion"] != "false") {
		panic(refusal{"ValidationError", "the fake finds no zip where the parameters say"})
	}
	return parameters
}

func (s *stack) become(status, reason string) {
	s.status = status
	s.note(s.name, s.id, status, reason)
}

func (s *stack) note(logicalID, physicalID, status, reason string) {
	s.events = slices.Insert(s.events, 0, event{fmt.Sprint(len(s.events)), logicalID, physicalID, "AWS::Fake", status, reason})
}

func (s *stack) describe() string {
	pairs := func(noun string, values map[string]string) (members string) {
		for key, value := range values {
			members += element("member", text(noun+"Key", key)+text(noun+"Value", value))
		}
		return element(noun+"s", members)
	}
	var parent string
	if s.parent != "" {
		parent = text("ParentId", s.parent)
	}
	return element("member", parent+text("StackName", s.name)+text("StackId", s.id)+text("StackStatus", s.status)+text("EnableTerminationProtection", fmt.Sprint(s.protected))+
		text("Description", declared(s.template).Get("Description").Scalar())+pairs("Parameter", s.parameters)+pairs("Output", s.outputs))
}

// describeEvents gives two events a page, newest first.
func (s *stack) describeEvents(token string) string {
	events := s.events[max(slices.IndexFunc(s.events, func(e event) bool { return e.EventID == token }), 0):]
	var members, next string
	if len(events) > 2 {
		events, next = events[:2], text("NextToken", events[2].EventID)
	}
	for _, e := range events {
		members += element("member", text("EventId", e.EventID)+text("LogicalResourceId", e.LogicalResourceID)+text("PhysicalResourceId", e.PhysicalResourceID)+
			text("ResourceType", e.ResourceType)+text("ResourceStatus", e.ResourceStatus)+text("ResourceStatusReason", e.ResourceStatusReason)+s.operationID())
	}
	return element("StackEvents", members) + next
}

// operationID is given only where DescribeEvents has something to add.
func (s *stack) operationID() string {
	if slices.ContainsFunc(s.events, func(e event) bool { return strings.Contains(e.ResourceStatusReason, "DescribeEvents") }) {
		return text("OperationId", "operation")
	}
	return ""
}
