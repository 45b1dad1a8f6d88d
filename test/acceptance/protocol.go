package main

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// protocolChecks ask the witness, the macro in fixtures.yaml. It copies its event into the template's
// Metadata.Seen, after doing what the parameters Sleep, Refuse, Pad, Rule and Describe of witnessed.yaml ask for.
func (s *suite) protocolChecks() []check {
	return []check{
		{"Is Ref evaluated in the Parameters of a Transform?", s.inspect("settings", s.judgeSettings)},
		{"Is Fn::Sub evaluated there?", s.substitutedSetting},
		{"How do numbers and lists reach a macro?", s.inspect("types", judgeTypes)},
		{"Does a NoEcho parameter arrive masked?", s.inspect("no-echo", shows("Hidden"))},
		{"Does a parameter of an SSM type arrive as its name or its value?", s.inspect("ssm", shows("Stored"))},
		{"Does CloudFormation wait for a macro's default 25 seconds?", s.waits(27, fails)},
		{"Does it wait for the longest setting, 110 seconds?", s.waits(112, observed)},
		{"Does it shorten a macro's message?", s.messageLength},
		{"May a macro enlarge a direct template beyond 51,200 bytes?", s.largeTemplate},
		{"What does GetTemplate give a macro during a direct update?", s.templateDuringUpdate},
		{"Which account expands a self-managed StackSet?", func(context.Context) (finding, error) { return found(skipped, "that takes two accounts") }},
	}
}

func (s *suite) witnessed(ctx context.Context, name string, values parameters) (seen *tree.Node, _ error) {
	processed, err := s.expand(ctx, s.deployment(name, "witnessed.yaml", values))
	return at(processed, "Metadata.Seen"), err
}

func (s *suite) inspect(name string, judge func(seen *tree.Node) (finding, error)) func(context.Context) (finding, error) {
	return func(ctx context.Context) (finding, error) {
		seen, err := s.witnessed(ctx, name, nil)
		if err != nil {
			return finding{}, err
		}
		return judge(seen)
	}
}

// sent returns the JSON that the witness was given. It stores each value as text, since GetTemplate may change types.
func sent(seen *tree.Node, section, name string) string { return seen.Get(section).Get(name).Scalar() }

func (s *suite) judgeSettings(seen *tree.Node) (finding, error) {
	result := holds
	name, number := sent(seen, "Settings", "StackName"), sent(seen, "Settings", "Setting")
	if name != strconv.Quote(s.stackName("settings")) || strings.Trim(number, `"`) != "443" {
		result = fails
	}
	return found(result, "AWS::StackName arrived as %s, and a parameter that is 443 as %s", name, number)
}

// substitutedSetting has a template of its own, so that the other checks still run if CloudFormation refuses it.
func (s *suite) substitutedSetting(ctx context.Context) (finding, error) {
	processed, err := s.expand(ctx, s.deployment("sub", "witnessed.yaml", nil, "!Ref Number", "!Sub ${AWS::AccountId}-${Number}"))
	if errors.As(err, new(refusal)) {
		return found(fails, "%v", err)
	} else if err != nil {
		return finding{}, err
	}
	if got := sent(at(processed, "Metadata.Seen"), "Settings", "Setting"); got != strconv.Quote(s.account+"-443") {
		return found(fails, "it arrived as %s", got)
	}
	return found(holds, "yes")
}

func judgeTypes(seen *tree.Node) (finding, error) {
	result, details := holds, []string{}
	for _, parameter := range [][2]string{{"Number", "443"}, {"Numbers", "1,2"}, {"Words", "a,b"}} {
		got := sent(seen, "Parameters", parameter[0])
		if strings.NewReplacer(`"`, "", "[", "", "]", "", " ", "").Replace(got) != parameter[1] {
			result = fails
		}
		details = append(details, parameter[0]+" as "+got)
	}
	return found(result, "%s", strings.Join(details, "; "))
}

func shows(parameter string) func(*tree.Node) (finding, error) {
	return func(seen *tree.Node) (finding, error) {
		return found(observed, "it arrived as %s", sent(seen, "Parameters", parameter))
	}
}

// waits gives the verdict otherwise if CloudFormation gives up on a macro that takes so long.
func (s *suite) waits(seconds int, otherwise verdict) func(context.Context) (finding, error) {
	return func(ctx context.Context) (finding, error) {
		_, err := s.witnessed(ctx, "wait-"+strconv.Itoa(seconds), parameters{"Sleep": strconv.Itoa(seconds)})
		if errors.As(err, new(refusal)) {
			return found(otherwise, "no: %v", err)
		}
		return finding{holds, "it waited " + strconv.Itoa(seconds) + " seconds"}, err
	}
}

func (s *suite) messageLength(ctx context.Context) (finding, error) {
	// DataLookup puts the lookup and the cause in the first 200 characters.
	const sentLength, neededLength = 20_000, 200
	var refused refusal
	if _, err := s.witnessed(ctx, "message", parameters{"Refuse": strconv.Itoa(sentLength)}); err == nil {
		return found(fails, "CloudFormation ignored the macro's failure")
	} else if !errors.As(err, &refused) {
		return finding{}, err
	}
	result, shown := holds, strings.Count(string(refused), "~")
	if shown < neededLength {
		result = fails
	}
	return found(result, "it showed %d of %d characters", shown, sentLength)
}

func (s *suite) largeTemplate(ctx context.Context) (finding, error) {
	_, err := s.witnessed(ctx, "large", parameters{"Pad": "60000"})
	if errors.As(err, new(refusal)) {
		return found(observed, "no: %v", err)
	}
	return finding{observed, "yes"}, err
}

func (s *suite) templateDuringUpdate(ctx context.Context) (finding, error) {
	var stamps, read []string
	for _, step := range []string{"1", "2"} {
		stack, err := s.deployDirectly(ctx, s.deployment("update", "witnessed.yaml", parameters{"Step": step}))
		if err != nil {
			return finding{}, err
		}
		if stack.Outputs["Stamp"] == unstamped {
			return finding{}, errNoMacro
		}
		stamps, read = append(stamps, stack.Outputs["Stamp"]), append(read, stack.Outputs["Deployed"])
	}
	if read[1] != stamps[0] {
		return found(fails, "not the deployed template, which Keep needs: the witness read %s", read[1])
	}
	return found(holds, "the deployed template; during a creation, the witness read %s", read[0])
}

// unstamped is the output Stamp of witnessed.yaml, until the witness puts a new random text there.
const unstamped = "none"
