package sam

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// Part is a resource that SAM adds for a declared one, and gives the same Condition and policies.
type Part struct {
	// Name is its logical ID.
	Name, Type string
	// Within leads from the declared resource to the event or other entry that it is made for, or else to Properties.
	Within []string
	// Maybe is set if whether it exists hangs on a value that is not known.
	Maybe bool
}

// OutlivesOwner reports whether the part stays as it is when the declared resource is replaced, since it does not refer to that.
func (p Part) OutlivesOwner() bool {
	return slices.Contains([]string{role, queue, topic, codeDeployApplication}, p.Type)
}

// HangsOn reports whether an edit whose Targets have the part's type means this part, and not another of that type.
// The path leads from the declared resource. A function's own role is not that of its schedule or of its deployments.
func (p Part) HangsOn(path []string) bool {
	if p.Type == role && len(p.Within) == 1 && len(path) > 1 {
		return !slices.Contains([]string{"DeploymentPreference", "Events"}, path[1])
	}
	return Overlap(path, p.Within)
}

// Parts returns the roles, queues, keys and the like that SAM adds for a resource. It leaves out those whose logical IDs hold a hash
// or depend on other resources: versions, deployments, domains, connectors' policies and some permissions. Targets covers those too.
//
// Written has the resource's properties with Globals merged in, and evaluated has the same with an Unknown for what is not known.
func Parts(name, typeName string, written, evaluated *tree.Node) []Part {
	l := &partList{owner: name}
	switch Kind(typeName) {
	case "Function":
		l.function(evaluated)
	case "StateMachine":
		l.add(name+"Role", role, presenceOf(evaluated, "Role").not())
		if aliasName := evaluated.Get("AutoPublishAlias").Scalar(); aliasName != "" {
			l.add(name+"Version", "AWS::StepFunctions::StateMachineVersion", present)
			l.add(name+"Alias"+aliasName, machineAlias, present)
		}
		l.events(evaluated, l.machineEvent)
	case "Api":
		stageName := written.Get("StageName")
		if name == implicitRestAPI {
			stageName = cmp.Or(stageName, tree.NewString("Prod"))
		}
		l.stage(stage, stageName)
		l.usagePlan(evaluated)
	case "HttpApi":
		if stageName := written.Get("StageName"); stageName == nil || stageName.Scalar() == "$default" {
			l.add(name+"ApiGatewayDefaultStage", httpStage, present)
		} else {
			l.stage(httpStage, stageName)
		}
	case "CapacityProvider":
		l.add(name+"OperatorRole", role, presenceOf(evaluated, "OperatorRole").not())
	case "GraphQLApi":
		l.graphQL(evaluated)
	}
	return l.parts
}

// presence is whether a value is there, or a part is made. The least of two is that of both together.
type presence uint8

const (
	absent presence = iota
	perhaps
	present
)

func (p presence) not() presence { return present - p }

// presenceOf says whether an evaluated map has a value at a path.
func presenceOf(n *tree.Node, path ...string) presence {
	for _, step := range path {
		if n.Is(tree.Unknown) {
			return perhaps
		}
		n = n.Get(step)
	}
	switch {
	case n == nil:
		return absent
	case n.Is(tree.Unknown) && (n.Rest == nil || n.Rest.Function == "" || n.Rest.Function == "Fn::If"):
		// It may yet come to AWS::NoValue.
		return perhaps
	}
	return present
}

// presenceOfText says whether a value is some text, in any case.
func presenceOfText(n *tree.Node, text string) presence {
	switch {
	case strings.EqualFold(n.Scalar(), text):
		return present
	case n == nil, n.IsScalar(), isPlainMap(n):
		return absent
	}
	return perhaps
}

func presenceOfTrue(n *tree.Node) presence { return presenceOfText(n, "true") }

type partList struct {
	owner string
	parts []Part
}

func (l *partList) add(name, typeName string, p presence, within ...string) {
	if p != absent {
		l.parts = append(l.parts, Part{name, typeName, slices.Concat([]string{"Properties"}, within), p == perhaps})
	}
}

func (l *partList) function(properties *tree.Node) {
	l.add(l.owner+"Role", role, presenceOf(properties, "Role").not())
	if name := properties.Get("AutoPublishAlias").Scalar(); name != "" {
		l.add(l.owner+"Alias"+strings.NewReplacer("-", "D", "_", "U").Replace(name), alias, present)
	}
	l.add(l.owner+"Url", functionURL, presenceOf(properties, "FunctionUrlConfig"))

	config := l.owner + "EventInvokeConfig"
	l.add(config, invokeConfig, presenceOf(properties, "EventInvokeConfig"))
	for _, f := range properties.Get("EventInvokeConfig").Get("DestinationConfig").Entries() {
		made, within := presenceOf(f.Value, "Destination").not(), []string{"EventInvokeConfig", "DestinationConfig", f.Key}
		l.add(config+f.Key+"Queue", queue, min(made, presenceOfText(f.Value.Get("Type"), "SQS")), within...)
		l.add(config+f.Key+"Topic", topic, min(made, presenceOfText(f.Value.Get("Type"), "SNS")), within...)
	}

	const preference = "DeploymentPreference"
	enabled := min(presenceOf(properties, preference), presenceOfText(properties.Get(preference).Get("Enabled"), "false").not())
	if n := properties.Get(preference); n.Is(tree.Map) && len(n.Fields) == 0 {
		enabled = absent
	}
	l.add(l.owner+"DeploymentGroup", deploymentGroup, enabled, preference)
	// All the functions of a template share these two.
	l.add("ServerlessDeploymentApplication", codeDeployApplication, enabled, preference)
	l.add("CodeDeployServiceRole", role, min(enabled, presenceOf(properties, preference, "Role").not()), preference)

	l.events(properties, l.functionEvent)
}

// eventParts adds a part of one event. Its logical ID is that of the event, and then a suffix.
type eventParts func(suffix, typeName string, p presence)

// events adds the queues for undelivered events, and has own add what is peculiar to the owner's type.
func (l *partList) events(properties *tree.Node, own func(kind string, event *tree.Node, add eventParts)) {
	for _, f := range properties.Get("Events").Entries() {
		kind, event := f.Value.Get("Type").Scalar(), f.Value.Get("Properties")
		add := func(suffix, typeName string, p presence) { l.add(l.owner+f.Key+suffix, typeName, p, "Events", f.Key) }
		own(kind, event, add)
		switch kind {
		case "CloudWatchEvent", "EventBridgeRule", "Schedule":
			add("", rule, present)
		case "ScheduleV2":
			add("", schedule, present)
			add("Role", role, presenceOf(event, "RoleArn").not())
		}
		config := event.Get("DeadLetterConfig")
		name := cmp.Or(config.Get("QueueLogicalId").Scalar(), l.owner+f.Key+"Queue")
		l.add(name, queue, presenceOfText(config.Get("Type"), "SQS"), "Events", f.Key, "Properties", "DeadLetterConfig")
	}
}

func (*partList) functionEvent(kind string, event *tree.Node, add eventParts) {
	switch kind {
	case "SNS":
		add("", subscription, present)
		add("Queue", queue, presenceOfTrue(event.Get("SqsSubscription")))
		add("EventSourceMapping", mapping, min(presenceOf(event, "SqsSubscription"), presenceOfText(event.Get("SqsSubscription"), "false").not()))
	case "CloudWatchLogs":
		add("", logFilter, present)
	case "IoTRule":
		add("", topicRule, present)
	}
	if slices.Contains(strings.Fields(pollingEvents), kind) {
		add("", mapping, present)
	}
}

func (*partList) machineEvent(kind string, event *tree.Node, add eventParts) {
	switch kind {
	case "Api", "CloudWatchEvent", "EventBridgeRule":
		add("Role", role, present)
	case "Schedule":
		add("Role", role, presenceOf(event, "RoleArn").not())
	}
}

var alphanumeric = regexp.MustCompile(`^[A-Za-z0-9]+$`)

// stage leaves out one whose name is not plain letters and digits, since SAM hashes that.
func (l *partList) stage(typeName string, name *tree.Node) {
	if !name.IsScalar() || alphanumeric.MatchString(name.Text) {
		l.add(l.owner+name.Scalar()+"Stage", typeName, present)
	}
}

func (l *partList) usagePlan(properties *tree.Node) {
	create := properties.Get("Auth").Get("UsagePlan").Get("CreateUsagePlan")
	for _, choice := range []struct{ text, prefix string }{{"PER_API", l.owner}, {"SHARED", "Serverless"}} {
		for _, suffix := range []string{"UsagePlan", "ApiKey", "UsagePlanKey"} {
			l.add(choice.prefix+suffix, "AWS::ApiGateway::"+suffix, presenceOfText(create, choice.text), "Auth", "UsagePlan")
		}
	}
}

func (l *partList) graphQL(properties *tree.Node) {
	const prefix = "AWS::AppSync::"
	l.add(l.owner+"Schema", prefix+"GraphQLSchema", present)
	l.add(l.owner+"ApiCache", prefix+"ApiCache", presenceOf(properties, "Cache"), "Cache")
	l.add(l.owner+"DomainName", prefix+"DomainName", presenceOf(properties, "DomainName"), "DomainName")
	logs := presenceOfText(properties.Get("Logging"), "false").not()
	l.add(l.owner+"CloudWatchRole", role, min(logs, presenceOf(properties, "Logging", "CloudWatchLogsRoleArn").not()), "Logging")
	for _, f := range properties.Get("ApiKeys").Entries() {
		l.add(l.owner+f.Key, prefix+"ApiKey", present, "ApiKeys", f.Key)
	}
	for _, f := range properties.Get("Functions").Entries() {
		l.add(l.owner+f.Key, prefix+"FunctionConfiguration", presenceOf(f.Value, "Id").not(), "Functions", f.Key)
	}
	for _, group := range properties.Get("Resolvers").Entries() {
		for _, f := range group.Value.Entries() {
			l.add(l.owner+group.Key+f.Key, prefix+"Resolver", present, "Resolvers", group.Key, f.Key)
		}
	}
	for _, group := range properties.Get("DataSources").Entries() {
		for _, f := range group.Value.Entries() {
			name := l.owner + f.Key + strings.Replace(group.Key, "DynamoDb", "DynamoDB", 1) + "DataSource"
			l.add(name, prefix+"DataSource", present, "DataSources", group.Key, f.Key)
			l.add(name+"Role", role, presenceOf(f.Value, "ServiceRoleArn").not(), "DataSources", group.Key, f.Key)
		}
	}
}
