package main

import (
	"slices"

	"github.com/datalookup/datalookup/test/acceptance/check"
)

// unknown is a row of docs/generated/unknowns.md, which TestThePageOfUnknownsIsCurrent writes. Its text is Markdown.
type unknown struct {
	what string
	// meanwhile is what DataLookup does while that is not known.
	meanwhile string
	checks    []check.Check
}

type section struct {
	title    string
	unknowns []unknown
}

func checks(list ...check.Check) []check.Check { return list }

func (s *suite) sections() []section {
	return []section{
		{"CloudFormation", s.cloudFormationUnknowns()},
		{"IAM and Lambda", s.permissionUnknowns()},
		{"EC2", s.ec2Unknowns()},
		{"Other services", s.serviceUnknowns()},
		{"Cloud Control", s.cloudControlUnknowns()},
	}
}

func (s *suite) cloudFormationUnknowns() []unknown {
	return []unknown{
		{
			"Whether a condition may name a lookup before the macro has run",
			"Assumes so. If not, CloudFormation rejects the template; `datalookup render` avoids the question.",
			checks(s.conditionNamesLookup()),
		},
		{
			"Whether numbers and `List<...>` parameters reach a macro as strings, numbers or arrays",
			"Accepts each. Its rule [cannot hold](../change-sets.md#the-rule-on-parameters) one that arrives as a number.",
			checks(s.parameterTypes()),
		},
		{
			"Whether a `NoEcho` parameter arrives masked",
			"Refuses it as an input.",
			checks(s.noEcho()),
		},
		{
			"Whether a parameter of an SSM type arrives as its name or its value",
			"Takes the `Default` for a name, and what names no SSM parameter for a value. Anything else is an error. Outside `ParameterPaths`, it asks `DescribeParameters` whether there is one of that name.",
			checks(s.ssmType()),
		},
		{
			"Whether `AWS::LanguageExtensions` finds `\"0\"` and `0` unequal, as users report",
			"Gives both operands of an `Fn::Equals` one type wherever it writes one of them.",
			checks(s.equalsAcrossTypes()),
		},
		{
			"Which value wins when an included file and the map around it give the same key",
			"Refuses it if it has read the file. If it has not, it believes the key that is written.",
			checks(s.includeClash()),
		},
		{
			"Whether an included file may be a list or a single value",
			"Takes it where the include is the only key of its map.",
			s.includeShapes(),
		},
		{
			"Whether a template may hold `Fn::ForEach` without naming `AWS::LanguageExtensions`",
			"Expands the loops that have lookups either way. If CloudFormation refuses the template, name that transform after `DataLookup`.",
			checks(s.loopWithoutExtensions()),
		},
		{
			"Whether the limit of 51,200 bytes applies to what a macro makes of a template that was passed directly",
			"The command warns above it. The macro fails only above 1,000,000.",
			checks(s.largeTemplate()),
		},
		{
			"How `ListImports` words its refusal for an export that nobody imports",
			"Takes \"is not imported by any stack\" and \"does not exist\" for nobody. Any other failure leaves the importers unknown.",
			checks(s.unusedExport()),
		},
		{
			"How long CloudFormation waits for a macro",
			"Answers within 25 seconds by default.",
			s.waitChecks(),
		},
		{
			"Whether it shortens a macro's message",
			"Puts the lookup and the cause in the first 200 characters.",
			checks(s.messageLength()),
		},
		{
			"Whether a child's macro runs again when a change set is executed, or when the child is unchanged",
			"Gives the same bytes for the same answers. To be sure of what is deployed, look up in the parent.",
			checks(s.runsAtExecution(), s.runsWhenUnchanged()),
		},
		{
			"Whether an update that only replaces an import by its value is stored, and releases the export",
			"The guide to `adopt` has you check with `list-imports` before you delete an export.",
			s.bothWays(s.releasesExport),
		},
		{
			"Whether `Ref` always gives the physical ID",
			"`plan` takes it so when it compares a `Ref` with a literal.",
			checks(s.refIsPhysicalID()),
		},
		{
			"Whether an unchanged `{{resolve:ssm:...}}` without a version is read again at every update",
			"`plan` calls it unknown. It takes a reference to a secret to be read only when its resource is updated.",
			checks(s.dynamicReference()),
		},
		{
			"What `GetTemplate` gives while a direct update is being processed",
			"Keeps answers from any record that it gives. Fails if the template is empty or still holds lookups.",
			append(s.keepChecks(), s.templateDuringUpdate()),
		},
		{
			"What `AWS::StackName` gives in the `Transform` of a nested stack",
			"If it is a placeholder, fails a kept lookup, and compares a guarded one with all of the region's stacks.",
			append(s.nestedKeepChecks(), s.childsStackName()),
		},
		{
			"Whether `DescribeStacks` still gives a stack's old outputs while an update is being processed",
			"Assumes so. If not, a macro without `StackName` does not find the stack, and a moved answer is not stopped.",
			slices.Concat(s.bothWays(s.outputsStayVisible), s.bothWays(s.stopsOnMove)),
		},
		{
			"Whether a new stack exists while its macro runs; this was recorded only of a direct creation",
			"Assumes so. If not, a first deployment is compared with all of the region's stacks, as one with a wrong `StackName` is.",
			s.bothWays(s.newStackExists),
		},
		{
			"Whether CloudFormation evaluates `Rules` that a macro adds, under \"use previous template\"",
			"Adds [its rule](../change-sets.md#the-rule-on-parameters). If not, such an update can pair old answers with a new parameter.",
			append(s.bothWays(s.refusesChangedParameter), s.ruleFromMacro()),
		},
		{
			"Whether a rule can test the account, as others' published templates do, and the items of a list",
			"Assumes so. If not, `render --no-guard` leaves the rule out.",
			s.heldChecks("account", "region", "items", "empty"),
		},
		{
			"Whether a reference to a resource that is switched off stops an update; this was recorded only of a change set that creates a stack",
			"Holds [what a rule cannot test](../change-sets.md#the-rule-on-parameters) in that way.",
			slices.Concat(s.bothWays(s.refusesReorderedList), s.heldChecks("order", "name")),
		},
		{
			"Whether a condition sees the stored value of a parameter of an SSM type, as `Ref` does elsewhere",
			"Assumes so. If not, a template is refused when such a parameter decides a lookup: use `Lookup::SSM::Parameter` instead.",
			s.heldChecks("stored", "stored-list"),
		},
		{
			"What CloudTrail shows of CloudFormation's call to a macro",
			"The steps to [find the caller](../operating.md) assume an ordinary `Invoke` under the deployer's identity.",
			checks(check.NotTried("What does CloudTrail show of a call to a macro?", "an invocation is a data event, and a trail of those is charged for.")),
		},
		{
			"Which account expands a self-managed StackSet",
			"Refuses a lookup without `RoleArn` if the event's account is not the function's. A kept or guarded lookup then fails too.",
			checks(check.NotInOneAccount("Which account expands a self-managed StackSet?", "it takes an administrator account and a target.")),
		},
		{
			"Whether a transform's `Parameters` are evaluated; this was recorded from AWS, although the user guide says otherwise",
			"Relies on it for `AWS::StackName`.",
			s.settingChecks(),
		},
	}
}

func (s *suite) permissionUnknowns() []unknown {
	return []unknown{
		{
			"Whether each call, and each Cloud Control handler, is judged by the ARN that `policy` names",
			"Follows cfn-lint's data about IAM. If not, the lookup is denied: add the action to `ExtraActions`.",
			checks(s.parameterPaths(), check.NotTried("Is every other call judged by the ARN expected?", "it takes a resource of every type, and many are charged for.")),
		},
		{
			"That Lambda refuses a version whose code lacks the `CodeSha256`, as is documented; moto does not check",
			"Relies on it to keep a stranger's zip from running in a StackSet.",
			checks(s.otherCode()),
		},
	}
}

func (s *suite) ec2Unknowns() []unknown {
	return []unknown{
		{
			"Whether Cloud Control gives an empty list or nothing for a resource without tags or entries",
			"The readers give no `Tags`, and an empty `Entries`. No recording shows either case.",
			s.emptyLists(),
		},
		{
			"In which states Cloud Control calls a gateway, an instance or a peering connection not found",
			"Leaves out the [states](types.md) from which it cannot come back.",
			checks(check.NotTried("In which states is a gateway or an instance not found?", "instances and NAT gateways are charged for.")),
		},
		{
			"Cloud Control's shapes for an Elastic IP and a regional NAT gateway",
			"Gives only the scalars that EC2 names alike. A regional gateway has no `AllocationId`, `PrivateIpAddress` or `EniId`.",
			s.readerChecks("EC2::EIP", "EC2::NatGateway"),
		},
		{
			"Whether prefix lists and transit gateways can be filtered by tag",
			"Lists them all, since the API reference has no such filter.",
			checks(check.NotTried("Can prefix lists and transit gateways be filtered by tag?", "no answer depends on it.")),
		},
	}
}

func (s *suite) serviceUnknowns() []unknown {
	return []unknown{
		{
			"Whether any other call leaves an empty list out of its answer, as SQS's do",
			"[Fails](../searching.md) rather than take a missing list for an empty one.",
			checks(check.NotTried("Does any other call leave an empty list out?", "it takes an account that holds nothing. A reader's row is an ERROR if it meets one.")),
		},
		{
			"Whether Cloud Control lists AWS's own CloudFront policies",
			"Lists them with the account's own. A search that does not name a policy may find more than it did through Cloud Control.",
			checks(s.listsManagedPolicies()),
		},
		{
			"How Cloud Control writes a stack's times and empty lists, and an organization's accounts: there is no recording",
			"Writes times as it does for CloudFront's policies, leaves empty lists out, and asks Cloud Control for an account's `Status`, `JoinedTimestamp`, `Paths` and `ParentIds`.",
			s.readerChecks("CloudFormation::Stack", "Organizations::Account"),
		},
		{
			"Whether Cloud Control shows an SSM parameter's tags that start with `aws:`",
			"Gives every tag that SSM returns.",
			checks(s.parameterTags()),
		},
		{
			"Whether SSM reserves a path such as `/aws-cn/` as it does `/aws/`",
			"Reads it if a lookup names it, and reports a denial as one.",
			checks(check.NotInOneAccount("Does SSM reserve /aws-cn/?", "it takes an account in each partition.")),
		},
		{
			"How many empty pages SSM gives before a filtered search ends",
			"Follows them all. In a large account, an `Identifier` is safer than a search.",
			checks(check.NotTried("How many empty pages does SSM give?", "it takes thousands of parameters.")),
		},
		{
			"Whether Cloud Control gives a managed policy's `PolicyDocument` as an object",
			"Gives an object, as was recorded of a role's trust policy.",
			s.readerChecks("IAM::ManagedPolicy"),
		},
		{
			"Whether Cloud Control still lists the buckets of other regions, as users report",
			"Lists them, with their `BucketRegion`.",
			checks(check.NotTried("Does Cloud Control list the buckets of other regions?", "the suite keeps to one region.")),
		},
		{
			"A bucket's domain names outside `us-east-1`, the only region recorded",
			"Follows S3's documented patterns, with the partition's `AWS::URLSuffix`.",
			s.readerChecks("S3::Bucket"),
		},
		{
			"Whether RDS's usual listing has the snapshots of AWS Backup",
			"Asks separately for those of instances. RDS documents no such question for clusters.",
			checks(check.NotTried("Does RDS list the snapshots of AWS Backup?", "a database is charged for.")),
		},
	}
}

func (s *suite) cloudControlUnknowns() []unknown {
	return []unknown{
		{
			"What a listing holds for each type",
			"Believes only scalars that are present and not empty, and reads the rest.",
			checks(check.NotTried("What does a listing hold for each type?", "it takes a resource of every type, and many are charged for.")),
		},
		{
			"Rate limits",
			"Slows all calls to a service together when one is throttled. All [timings](../status.md) use simulated latency.",
			checks(check.NotInOneAccount("What are the rate limits?", "they may differ by account and region.")),
		},
		{
			"Which other lists are cut off without a page token",
			"Knows of API keys at 25, and of queues at 1,000, which it lists from SQS instead. On another type, a cut-off list would pass for a whole one.",
			checks(check.NotTried("Which other lists are cut off?", "it takes thousands of resources of every type.")),
		},
		{
			"Which types hide tags that start with `aws:`",
			"[Fails](../searching.md) unless a candidate shows one, or the type has been recorded showing them.",
			checks(check.NotTried("Which types hide tags that start with aws:?", "it takes a resource of every type, and many are charged for.")),
		},
		{
			"Which other types hide a denial as missing data",
			"`policy` grants every read that a handler asks for. With less, a resource could look untagged.",
			checks(check.NotTried("Which other types hide a denial?", "it takes a resource of every type, and many are charged for.")),
		},
		{
			"Which types the Tagging API omits, and how far it lags",
			"Uses it only for `Search: TagIndex`, which needs a match and reads each candidate. A second match could be missed.",
			checks(check.NotTried("Which types does the Tagging API omit?", "it takes a resource of every type, and many are charged for.")),
		},
		{
			"What `Ref` gives on many composite identifiers",
			"Refuses, and names the attributes to use.",
			checks(check.NotTried("What does Ref give on composite identifiers?", "it takes a resource of every type, and many are charged for.")),
		},
		{
			"Whether each handler works without the dangerous actions that `policy` leaves out",
			"A denial is a failure that names the action.",
			append(s.handlersWithoutDecrypt(), check.NotTried("Does every other handler work without them?", "it takes a resource of every type, and many are charged for.")),
		},
	}
}
