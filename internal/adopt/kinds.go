package adopt

import (
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

// kind is one way in which templates name a resource of a type: by its ID, or by its ARN.
type kind struct {
	// typeName is written without "AWS::". noun ends the name of a lookup.
	typeName, noun string
	// An ID has a prefix and hexadecimal digits, or else fits pattern. An ARN has a service, and its resource fits pattern.
	prefix, service string
	pattern         *regexp.Regexp
	// keys, if set, has the properties in which a pasted value is taken for this kind, as its shape alone says too little.
	keys *regexp.Regexp
	// attribute gives the text back, with "" for Ref.
	attribute string
	// The resource is found by the pattern's group, or without one by the whole text.
	// That is its identifier, unless findBy names the property that holds it.
	findBy string
	// filters are tried in order, the plainest first.
	filters []filter
}

// filter is a way to describe a resource without its ID.
type filter struct {
	// match has the paths to test. One that holds an ID refers to the lookup of that resource.
	match []string
	// flag is a further property to test, which must be true.
	flag string
	// identifier is the property whose value Identifier takes, and alias has it take a key's alias.
	identifier string
	alias      bool
}

const nameTag = "Tags.Name"

func by(paths ...string) filter { return filter{match: paths} }

type kinds []kind

func knownKinds() kinds {
	var (
		pattern    = func(text string) *regexp.Regexp { return regexp.MustCompile("^(?:" + text + ")$") }
		uuid       = pattern(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|mrk-[0-9a-f]{32}`)
		named      = func(property string) []filter { return []filter{{identifier: property}} }
		tagged     = []filter{by(nameTag)}
		inVpc      = []filter{by(nameTag), by(nameTag, "VpcId")}
		keyFilters = []filter{{alias: true}, by(nameTag)}
	)
	policy := func(name string) kind {
		return kind{typeName: "CloudFront::" + name, noun: name, pattern: uuid, keys: pattern(name + "Id"), filters: []filter{by(name + "Config.Name")}}
	}
	return kinds{
		{typeName: "EC2::VPC", noun: "Vpc", prefix: "vpc", filters: []filter{by(nameTag), {flag: "IsDefault"}, by(nameTag, "CidrBlock"), by("CidrBlock")}},
		{typeName: "EC2::Subnet", noun: "Subnet", prefix: "subnet", filters: []filter{
			by(nameTag), by(nameTag, "VpcId"), by(nameTag, "AvailabilityZone"), by(nameTag, "VpcId", "AvailabilityZone"),
			{flag: "DefaultForAz", match: []string{"AvailabilityZone"}}, by("VpcId", "CidrBlock"),
		}},
		{typeName: "EC2::SecurityGroup", noun: "Group", prefix: "sg", filters: []filter{by(nameTag), by("GroupName"), by(nameTag, "VpcId"), by("GroupName", "VpcId")}},
		{typeName: "EC2::Image", noun: "Image", prefix: "ami", filters: []filter{by("Name")}},
		{typeName: "EC2::RouteTable", noun: "RouteTable", prefix: "rtb", filters: inVpc},
		{typeName: "EC2::NetworkAcl", noun: "Acl", prefix: "acl", filters: inVpc},
		{typeName: "EC2::InternetGateway", noun: "Gateway", prefix: "igw", filters: tagged},
		{typeName: "EC2::NatGateway", noun: "Gateway", prefix: "nat", filters: []filter{by(nameTag), by("SubnetId")}},
		{typeName: "EC2::TransitGateway", noun: "Gateway", prefix: "tgw", filters: []filter{by(nameTag), by("Description")}},
		{typeName: "EC2::VPNGateway", noun: "Gateway", prefix: "vgw", filters: tagged},
		{typeName: "EC2::VPCEndpoint", noun: "Endpoint", prefix: "vpce", filters: []filter{by(nameTag), by("ServiceName", "VpcId")}},
		{typeName: "EC2::VPCPeeringConnection", noun: "Peering", prefix: "pcx", filters: tagged},
		{typeName: "EC2::PrefixList", noun: "PrefixList", prefix: "pl", filters: []filter{by("PrefixListName")}},
		{typeName: "EC2::Instance", noun: "Instance", prefix: "i", filters: inVpc},
		{typeName: "EC2::NetworkInterface", noun: "Interface", prefix: "eni", filters: tagged},
		{typeName: "EC2::EIP", noun: "Address", prefix: "eipalloc", findBy: "AllocationId", attribute: "AllocationId", filters: tagged},
		{typeName: "EC2::Volume", noun: "Volume", prefix: "vol", filters: tagged},
		{typeName: "EC2::Snapshot", noun: "Snapshot", prefix: "snap", filters: []filter{by(nameTag), by("Description")}},
		{typeName: "EC2::LaunchTemplate", noun: "Template", prefix: "lt", filters: []filter{by("LaunchTemplateName")}},
		{typeName: "EFS::FileSystem", noun: "FileSystem", prefix: "fs", filters: tagged},
		{
			typeName: "Route53::HostedZone", noun: "Zone", pattern: pattern(`Z[A-Z0-9]{1,31}`), keys: pattern("HostedZoneId"),
			filters: []filter{by("Name"), by("Name", "PrivateZone")},
		},
		{typeName: "KMS::Key", noun: "Key", pattern: uuid, keys: pattern(`(?i).*(kms.*|key)id`), filters: keyFilters},
		policy("CachePolicy"), policy("OriginRequestPolicy"), policy("ResponseHeadersPolicy"),

		{typeName: "KMS::Key", noun: "Key", service: "kms", pattern: pattern(`key/[\w-]+`), attribute: "Arn", filters: keyFilters},
		{typeName: "CertificateManager::Certificate", noun: "Certificate", service: "acm", pattern: pattern(`certificate/[\w-]+`), filters: []filter{by("DomainName"), by(nameTag)}},
		{typeName: "SecretsManager::Secret", noun: "Secret", service: "secretsmanager", pattern: pattern(`secret:[\w/+=.@-]+`), filters: named("Name")},
		{typeName: "IAM::Role", noun: "Role", service: "iam", pattern: pattern(`role/(?:[^*]*/)?([\w+=.@-]+)`), attribute: "Arn", filters: named("RoleName")},
		{typeName: "IAM::User", noun: "User", service: "iam", pattern: pattern(`user/(?:[^*]*/)?([\w+=.@-]+)`), attribute: "Arn", filters: named("UserName")},
		{
			typeName: "IAM::InstanceProfile", noun: "Profile", service: "iam", pattern: pattern(`instance-profile/(?:[^*]*/)?([\w+=.@-]+)`),
			attribute: "Arn", filters: named("InstanceProfileName"),
		},
		{
			typeName: "IAM::ServerCertificate", noun: "Certificate", service: "iam", pattern: pattern(`server-certificate/(?:[^*]*/)?([\w+=.@-]+)`),
			attribute: "Arn", filters: named("ServerCertificateName"),
		},
		{typeName: "IAM::ManagedPolicy", noun: "Policy", service: "iam", pattern: pattern(`policy/[^*]+`), filters: []filter{by("ManagedPolicyName")}},
		{typeName: "SNS::Topic", noun: "Topic", service: "sns", pattern: pattern(`[\w.-]+`), filters: []filter{by("TopicName")}},
		{typeName: "SQS::Queue", noun: "Queue", service: "sqs", pattern: pattern(`([\w.-]+)`), findBy: "QueueName", attribute: "Arn", filters: []filter{by("QueueName")}},
		{typeName: "Lambda::Function", noun: "Function", service: "lambda", pattern: pattern(`function:([\w-]+)`), attribute: "Arn", filters: named("FunctionName")},
		{typeName: "DynamoDB::Table", noun: "Table", service: "dynamodb", pattern: pattern(`table/([\w.-]+)`), attribute: "Arn", filters: named("TableName")},
		{typeName: "Kinesis::Stream", noun: "Stream", service: "kinesis", pattern: pattern(`stream/([\w.-]+)`), attribute: "Arn", filters: named("Name")},
		{typeName: "ECS::Cluster", noun: "Cluster", service: "ecs", pattern: pattern(`cluster/([\w-]+)`), attribute: "Arn", filters: named("ClusterName")},
		{typeName: "ECR::Repository", noun: "Repository", service: "ecr", pattern: pattern(`repository/([\w./-]+)`), attribute: "Arn", filters: named("RepositoryName")},
		{typeName: "Events::EventBus", noun: "Bus", service: "events", pattern: pattern(`event-bus/([\w./-]+)`), attribute: "Arn", filters: named("Name")},
		{typeName: "Logs::LogGroup", noun: "LogGroup", service: "logs", pattern: pattern(`log-group:([\w./-]+):\*`), attribute: "Arn", filters: named("LogGroupName")},
		{
			typeName: "ElasticLoadBalancingV2::LoadBalancer", noun: "LoadBalancer", service: "elasticloadbalancing",
			pattern: pattern(`loadbalancer/\w+/[\w-]+/\w+`), filters: []filter{by("Name")},
		},
		{
			typeName: "ElasticLoadBalancingV2::TargetGroup", noun: "TargetGroup", service: "elasticloadbalancing",
			pattern: pattern(`targetgroup/[\w-]+/\w+`), filters: []filter{by("Name")},
		},
		{
			typeName: "ElasticLoadBalancingV2::Listener", noun: "Listener", service: "elasticloadbalancing",
			pattern: pattern(`listener/\w+/[\w-]+/\w+/\w+`), filters: []filter{by("LoadBalancerArn", "Port")},
		},
	}
}

// id is text that looks like the ID or the ARN of a resource.
type id struct {
	*kind
	text string
	// key is what the resource is found by.
	key string
	// region and account are set for an ARN that has them.
	region, account string
	// doubtful is set for text that may well be a name, such as subnet-1a. It counts only if such a resource exists.
	doubtful bool
}

// anyProperty stands for the property of a value that is known to name something: that of an export or a parameter.
const anyProperty = "*"

// identify says what a whole text names, where it is the value of a property. Inside a longer text, property is "".
func (ks kinds) identify(text, property string) (id, bool) {
	prefix, digits, _ := strings.Cut(text, "-")
	if digits == "" || strings.Trim(digits, "0123456789abcdef") != "" {
		prefix = ""
	}
	// The ARN of one of AWS's own policies is the same in every account, so a lookup would gain nothing.
	name, err := arn.Parse(text)
	isARN := err == nil && name.Service != "" && name.AccountID != "aws" && !strings.Contains(name.Region+name.AccountID, "*")
	for i := range ks {
		switch k := &ks[i]; {
		case k.prefix != "" && k.prefix == prefix:
			return id{kind: k, text: text, key: text, doubtful: len(digits) != 8 && len(digits) != 17}, true
		case k.keys != nil && property != "" && k.pattern.MatchString(text) && (property == anyProperty || k.keys.MatchString(property)):
			return id{kind: k, text: text, key: text}, true
		case isARN && k.service == name.Service && k.pattern.MatchString(name.Resource):
			found := id{kind: k, text: text, key: text, region: name.Region, account: name.AccountID}
			if groups := k.pattern.FindStringSubmatch(name.Resource); len(groups) > 1 {
				found.key = groups[1]
			}
			return found, true
		}
	}
	return id{}, false
}

// mention is an ID at an offset of a text.
type mention struct {
	id
	start int
}

var (
	arnOrWord = regexp.MustCompile(`arn:aws[\w:/+=.@*-]+|[\w*-]+`)
	word      = regexp.MustCompile(`[\w*-]+`)
)

// mentions returns the IDs in the value of a property.
func (ks kinds) mentions(text, property string) []mention {
	if whole, ok := ks.identify(text, property); ok {
		return []mention{{id: whole}}
	}
	return ks.search(text, 0, len(text), arnOrWord)
}

func (ks kinds) search(text string, from, to int, tokens *regexp.Regexp) (found []mention) {
	for _, bounds := range tokens.FindAllStringIndex(text[from:to], -1) {
		start, end := from+bounds[0], from+bounds[1]
		before, token := text[:start], text[start:end]
		// Next to a variable, the word is part of a longer name. Inside one, it is no text.
		joined := strings.HasPrefix(text[end:], "${") || strings.HasSuffix(before, "}") || strings.HasSuffix(before, "${") || strings.HasSuffix(before, "${!")
		if named, ok := ks.identify(token, ""); ok && !joined {
			found = append(found, mention{named, start})
		} else if strings.HasPrefix(token, "arn:") {
			found = append(found, ks.search(text, start, end, word)...)
		}
	}
	return found
}
