package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install"
	"github.com/datalookup/datalookup/internal/install/doctor"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/resolver"
)

func (a *app) doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor [TEMPLATE...]",
		Short: "Check the installed macro, and try templates under its role",
		Long: `Check that the macro is installed and that you may invoke it, and show its
version. Each template, and each local nested one, is sent to the macro as
CloudFormation would send it. That finds what the macro's role cannot read, and
any answer that differs from your own. Nothing is deployed.`,
		Example: `  datalookup doctor
  datalookup doctor template.yaml -p Env=prod --stack app`,
	}
	a.keep.addAllowNew(command)
	command.RunE = a.action(func(ctx context.Context, paths []string) error { return a.doctor(ctx, paths, command.Root().Version) })
	return command
}

// diagnosis is what doctor found, and its JSON output.
type diagnosis struct {
	doctor.Installation
	CommandVersion string
	Templates      []doctor.Trial
	Findings       []findingJSON
}

func (a *app) doctor(ctx context.Context, paths []string, version string) error {
	switch {
	case a.snapshot != "" || a.record != "":
		return usage("doctor asks the installed macro, so it takes neither --snapshot nor --record")
	case len(paths) == 0 && len(a.assignments)+len(a.parameterFiles) > 0:
		return usage("parameters need a TEMPLATE")
	}
	files, arguments, err := a.templates(paths...)
	if err != nil {
		return err
	}
	s := a.connectToAWS(ctx)
	if s.unready != nil {
		return s.unready
	}
	function, installation, findings, err := a.examine(ctx, s)
	if err != nil {
		return err
	}
	result := diagnosis{Installation: installation, CommandVersion: version}
	if !findings.Failed() {
		keeping := a.keepingFromStack(ctx, s)
		keeping.WarnOnly = true
		for _, file := range files {
			trials, found := a.try(ctx, function, file, project.Options{Source: s.source, Region: s.region, StackName: nameOfStack(a.stack), Arguments: arguments, Fetch: a.fetcher(s), Keeping: keeping})
			result.Templates, findings = append(result.Templates, trials...), append(findings, found...)
		}
	}
	findings = findings.Distinct()
	result.Findings = findingsJSON(findings)
	if err := a.printDiagnosis(result); err != nil {
		return err
	}
	return a.report(findings)
}

func (a *app) examine(ctx context.Context, s *session) (*doctor.Function, doctor.Installation, diag.List, error) {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	account, err := s.live.Account(ctx)
	if err != nil {
		return nil, doctor.Installation{}, nil, err
	}
	cfg, err := s.live.Config(ctx, resolver.Place{})
	if err != nil {
		return nil, doctor.Installation{}, nil, err
	}
	function := doctor.NewFunction(cfg, account, cfn.MacroName)
	installation, findings := function.Examine(ctx, install.NewRegion(cfg, account, cfn.MacroName, func(string) {}))
	return function, installation, findings, nil
}

// try looks a template up twice: first with the user's credentials, and then in the macro.
func (a *app) try(ctx context.Context, function *doctor.Function, file *project.File, options project.Options) ([]doctor.Trial, diag.List) {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	// The command can do without the Transform, but CloudFormation would never call the macro.
	options.Strict = true
	options.Watch = (&progress{console: a.stderr}).watch
	top, err := project.Walk(ctx, file, options)
	if err != nil {
		return []doctor.Trial{{File: file.Name, Outcome: doctor.NotTried}}, diag.All(err)
	}
	return function.Try(ctx, top, options)
}

func (a *app) printDiagnosis(d diagnosis) error {
	if a.json {
		return a.stdout.printJSON(d)
	}
	t := &table{console: a.stdout}
	t.add("Account", d.Account+", region "+d.Region)
	if d.Stack == "" {
		t.add("Installed", string(d.Installed))
	} else {
		t.add("Installed", fmt.Sprintf("%s; stack %s is %s", d.Installed, d.Stack, d.StackStatus))
	}
	if d.Installed == doctor.No {
		return t.print()
	}
	t.add("May invoke", string(d.MayInvoke))
	switch {
	case d.Version == d.CommandVersion:
		t.add("Version", d.Version)
	case d.Version != "":
		t.add("Version", d.Version+"; this command is "+d.CommandVersion)
	}
	if d.RoleArn != "" {
		t.add("Role", d.RoleArn)
	}
	for _, trial := range d.Templates {
		label := trial.File
		if trial.Stack != "" {
			label += " (" + trial.Stack + ")"
		}
		t.add(label, describeOutcome(trial.Outcome))
	}
	return t.print()
}

func describeOutcome(outcome doctor.Outcome) string {
	switch outcome {
	case doctor.NoLookups:
		return "has no lookups"
	case doctor.Same:
		return "resolves, to the same answers as yours"
	case doctor.Differs:
		return "resolves, but not to your answers"
	case doctor.Fails:
		return "fails in the macro"
	case doctor.NotCompared:
		return "resolves; you may not read enough to compare"
	}
	return "was not tried"
}
