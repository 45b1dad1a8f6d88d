package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/test/acceptance/check"
	"github.com/datalookup/datalookup/tree"
)

// This file asks the witness, the macro in fixtures.yaml. It copies its event into the template's
// Metadata.Seen, after doing what the parameters Sleep, Refuse, Pad, Rule and Describe of witnessed.yaml ask for.

func (s *suite) witnessed(ctx context.Context, name string, values parameters, replacements ...string) (seen *tree.Node, _ error) {
	processed, err := s.expand(ctx, s.deployment(name, "witnessed.yaml", values, replacements...))
	return at(processed, "Metadata.Seen"), err
}

// sent returns the JSON that the witness was given. It stores each value as text, since GetTemplate may change types.
func sent(seen *tree.Node, section, name string) string { return seen.Get(section).Get(name).Scalar() }

// unstamped is the output Stamp of witnessed.yaml, until the witness puts a new random text there.
const unstamped = "none"

// stamped returns the outputs of a deployment, if the witness ran for it.
func stamped(deployed *stack.Stack, err error) (map[string]string, error) {
	if err != nil {
		return nil, err
	}
	if stamp := deployed.Outputs["Stamp"]; stamp == "" || stamp == unstamped {
		return nil, errNoMacro
	}
	return deployed.Outputs, nil
}

// plainEvent returns what the witness saw of a template that asks nothing unusual.
func (s *suite) plainEvent(name string) check.Control[*tree.Node] {
	const shows = "A plain template passes, and the witness reports a string and a literal setting as they were given."
	return check.Control[*tree.Node]{Shows: shows, Run: func(ctx context.Context) (*tree.Node, error) {
		seen, err := s.witnessed(ctx, name, parameters{"Step": "given"}, "!Ref Number", "given", "!Ref AWS::StackName", s.stackName(name))
		if step, setting := sent(seen, "Parameters", "Step"), sent(seen, "Settings", "Setting"); err == nil && (step != `"given"` || setting != step) {
			err = fmt.Errorf(`"given" arrived as %s in a parameter and as %s in a setting`, step, setting)
		}
		return seen, err
	}}
}

func (s *suite) settingChecks() []check.Check {
	return []check.Check{
		s.setting("Is Ref evaluated in the Parameters of a Transform?", "ref", "!Ref Number", "443"),
		s.setting("Is AWS::StackName evaluated there?", "name", "!Ref AWS::StackName", s.stackName("setting-name")),
		s.setting("Is Fn::Sub evaluated there?", "sub", "!Sub ${AWS::AccountId}-${Number}", s.account+"-443"),
	}
}

func (s *suite) setting(question, name, written, want string) check.Check {
	name = "setting-" + name
	return check.New(question, s.plainEvent(name), func(ctx context.Context, _ *tree.Node) (check.Finding, error) {
		seen, err := s.witnessed(ctx, name, nil, "!Ref Number", written)
		if refused(err) {
			return check.Fails("%v", err)
		} else if err != nil {
			return check.Finding{}, err
		}
		got := sent(seen, "Settings", "Setting")
		return check.HoldsIf(strings.Trim(got, `"`) == want, "it arrived as %s", got)
	})
}

func (s *suite) parameterTypes() check.Check {
	return check.New("How do numbers and lists reach a macro?", s.plainEvent("types"), judgeTypes)
}

func judgeTypes(_ context.Context, seen *tree.Node) (check.Finding, error) {
	understood, details := true, []string{}
	for _, parameter := range [][2]string{{"Number", "443"}, {"Numbers", "1,2"}, {"Words", "a,b"}} {
		got := sent(seen, "Parameters", parameter[0])
		understood = understood && strings.NewReplacer(`"`, "", "[", "", "]", "", " ", "").Replace(got) == parameter[1]
		details = append(details, parameter[0]+" as "+got)
	}
	return check.HoldsIf(understood, "%s", strings.Join(details, "; "))
}

func (s *suite) noEcho() check.Check {
	return s.arrives("Does a NoEcho parameter arrive masked?", "Hidden")
}

func (s *suite) ssmType() check.Check {
	return s.arrives("Does a parameter of an SSM type arrive as its name or its value?", "Stored")
}

func (s *suite) arrives(question, parameter string) check.Check {
	return check.New(question, s.plainEvent("arrives-"+strings.ToLower(parameter)), func(_ context.Context, seen *tree.Node) (check.Finding, error) {
		return check.Observed("it arrived as %s", cmp.Or(sent(seen, "Parameters", parameter), "nothing"))
	})
}

func (s *suite) waitChecks() []check.Check {
	return []check.Check{
		s.waits("Does CloudFormation wait for a macro's default 25 seconds?", 27, check.Fails),
		s.waits("Does it wait for the longest setting, 110 seconds?", 112, check.Observed),
	}
}

// waits gives the verdict otherwise if CloudFormation gives up on a macro that takes so long.
func (s *suite) waits(question string, seconds int, otherwise func(string, ...any) (check.Finding, error)) check.Check {
	name := "wait-" + strconv.Itoa(seconds)
	return check.New(question, s.plainEvent(name), func(ctx context.Context, _ *tree.Node) (check.Finding, error) {
		start := time.Now()
		_, err := s.witnessed(ctx, name, parameters{"Sleep": strconv.Itoa(seconds)})
		switch {
		case refused(err):
			return otherwise("no: %v", err)
		case err != nil:
			return check.Finding{}, err
		case time.Since(start) < time.Duration(seconds)*time.Second:
			return check.Finding{}, errors.New("the answer came before the witness can have waited")
		}
		return check.Holds("it waited %d seconds", seconds)
	})
}

func (s *suite) messageLength() check.Check {
	// DataLookup puts the lookup and the cause in the first 200 characters.
	const short, long, needed = 10, 20_000, 200
	shown := func(ctx context.Context, length int) (int, error) {
		_, err := s.witnessed(ctx, "message", parameters{"Refuse": strconv.Itoa(length)})
		if message := refusal(""); errors.As(err, &message) {
			return strings.Count(string(message), "~"), nil
		}
		return 0, cmp.Or(err, errors.New("CloudFormation ignored the macro's failure"))
	}
	whole := control("A short message is shown whole.", func(ctx context.Context) error {
		count, err := shown(ctx, short)
		if err == nil && count != short {
			return fmt.Errorf("it showed %d of %d characters", count, short)
		}
		return err
	})
	return check.New("Does CloudFormation shorten a macro's message?", whole, func(ctx context.Context, _ passed) (check.Finding, error) {
		count, err := shown(ctx, long)
		if err != nil {
			return check.Finding{}, err
		}
		return check.HoldsIf(count >= needed, "it showed %d of %d characters", count, long)
	})
}

func (s *suite) largeTemplate() check.Check {
	pad := func(ctx context.Context, bytes int) error {
		processed, err := s.expand(ctx, s.deployment("large", "witnessed.yaml", parameters{"Pad": strconv.Itoa(bytes)}))
		if err == nil && len(at(processed, "Metadata.Padding").Scalar()) != bytes {
			return errors.New("the processed template lacks what the witness added")
		}
		return err
	}
	smaller := control("A template that grows to less than that passes.", func(ctx context.Context) error { return pad(ctx, 40_000) })
	return check.New("May a macro enlarge a direct template beyond 51,200 bytes?", smaller, func(ctx context.Context, _ passed) (check.Finding, error) {
		if err := pad(ctx, 60_000); refused(err) {
			return check.Observed("no: %v", err)
		} else if err != nil {
			return check.Finding{}, err
		}
		return check.Observed("yes")
	})
}

func (s *suite) templateDuringUpdate() check.Check {
	type outputs = map[string]string
	const shows = "The witness gives the creation and the update different stamps."
	twice := check.Control[[2]outputs]{Shows: shows, Run: func(ctx context.Context) (runs [2]outputs, err error) {
		for step := range runs {
			if runs[step], err = stamped(s.deployDirectly(ctx, s.deployment("update", "witnessed.yaml", parameters{"Step": strconv.Itoa(step)}))); err != nil {
				return runs, err
			}
		}
		if runs[0]["Stamp"] == runs[1]["Stamp"] {
			err = errors.New("the macro did not run for the update")
		}
		return runs, err
	}}
	return check.New("What does GetTemplate give a macro during a direct update?", twice, func(_ context.Context, runs [2]outputs) (check.Finding, error) {
		if read := runs[1]["Deployed"]; read != runs[0]["Stamp"] {
			return check.Fails("not the deployed template, which Keep needs: the witness read %s", read)
		}
		return check.Holds("the deployed template; during a creation, the witness read %s", runs[0]["Deployed"])
	})
}
