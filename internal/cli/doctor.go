package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install"
	"github.com/datalookup/datalookup/internal/install/doctor"
	"github.com/datalookup/datalookup/internal/project"
)

type doctorCommand struct {
	lookupCommand
	macro macroFlag
}

func newDoctor(env *environment) *cobra.Command {
	c := &doctorCommand{lookupCommand: lookupCommand{baseCommand: baseCommand{environment: env}}}
	command := &cobra.Command{
		Use:   "doctor [TEMPLATE...]",
		Short: "Check the installed macro, and try templates under its role",
		Long: `Check that the macro is installed and that you may invoke it, and show its
version. Each template, and each local nested one, is sent to the macro as
CloudFormation would send it. That finds what the macro's role cannot read, and
any answer that differs from your own. Nothing is deployed, and no NoEcho value
is sent. Kept answers come from --stack; without it, both sides look up as
for a first deployment.

It tries the macro that each template names. The exit code is 1 if that is
missing or may not be invoked, or if a template fails or differs there.`,
		Example: `  datalookup doctor
  datalookup doctor template.yaml -p Env=prod --stack app`,
	}
	return env.define(command, c.run, c.output.bind(), c.target.bindParameter, c.target.bindStack, c.target.bindAWS, c.answers.bindAllowNew, c.macro.bind)
}

func (c *doctorCommand) run(ctx context.Context, paths []string) error {
	if len(paths) == 0 && c.target.hasParameters() {
		return usage("parameters need a TEMPLATE")
	}
	s, err := c.connect(ctx, paths...)
	if err != nil {
		return err
	}
	if s.Unready != nil {
		return s.Unready
	}
	if err := c.chooseMacro(s.files); err != nil {
		return err
	}
	function, installation, findings, err := c.examine(ctx, s)
	if err != nil {
		return err
	}
	var trials []doctor.Trial
	if s.keeping.WarnOnly = true; !findings.Failed() {
		for _, file := range s.files {
			tried, found := c.try(ctx, function, file, s.Complete(project.Options{Arguments: s.arguments, Keeping: s.keeping}))
			trials, findings = append(trials, tried...), append(findings, found...)
		}
	}
	findings = findings.Distinct()
	return c.show(view.NewDiagnosis(installation, c.version, trials, findings), c.output.format, findings)
}

// chooseMacro takes the macro that the templates name. The report is about one, so they must agree.
func (c *doctorCommand) chooseMacro(files []*project.File) error {
	for _, file := range files {
		named := cfn.MacroOf(file.Root)
		if c.macro.name = cmp.Or(c.macro.name, named); named != "" && named != c.macro.name {
			return usage("%s names the macro %s, not %s: run doctor once for each macro", file.Name, named, c.macro.name)
		}
	}
	return nil
}

func (c *doctorCommand) examine(ctx context.Context, s *session) (*doctor.Function, doctor.Installation, diag.List, error) {
	ctx, cancel := context.WithTimeout(ctx, c.target.timeout)
	defer cancel()
	account, err := s.aws.Account(ctx)
	if err != nil {
		return nil, doctor.Installation{}, nil, err
	}
	cfg, err := s.aws.settings(ctx)
	if err != nil {
		return nil, doctor.Installation{}, nil, err
	}
	function := doctor.NewFunction(cfg, account, c.macro.orDefault())
	installation, findings := function.Examine(ctx, install.NewRegion(cfg, account, c.macro.orDefault(), func(string) {}))
	return function, installation, findings, nil
}

// try looks a template up twice: first with the user's credentials, and then in the macro.
func (c *doctorCommand) try(ctx context.Context, function *doctor.Function, file *project.File, options project.Options) ([]doctor.Trial, diag.List) {
	ctx, cancel := context.WithTimeout(ctx, c.target.timeout)
	defer cancel()
	// The command can do without the Transform, but CloudFormation would never call the macro.
	options.Strict = true
	options.Watch = c.stderr.Watch()
	top, err := project.Walk(ctx, file, options)
	if err != nil {
		return []doctor.Trial{{File: file.Name, Outcome: doctor.NotTried}}, diag.All(err)
	}
	return function.Try(ctx, top, options)
}
