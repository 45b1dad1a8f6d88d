package cli

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup"
	"github.com/datalookup/datalookup/internal/bundle"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/internal/stacks"
)

// installFlags say what to install.
type installFlags struct {
	roles, templates, settings []string
	zip                        string
}

func (a *app) installCommand() *cobra.Command {
	var flags installFlags
	command := &cobra.Command{
		Use:   "install",
		Short: "Install the macro in your account, or upgrade it",
		Long: `Install the macro in your account, or upgrade it and keep its settings. It shows
what it will create or change, and asks first. If it fails or is interrupted,
run it again. It waits up to 30 minutes, unless --timeout says otherwise.`,
		Example: `  datalookup install --region eu-west-1
  datalookup install --regions eu-west-1,us-east-1 --yes
  datalookup install --for template.yaml --dry-run`,
		Args: noArguments("To add what a template needs, give it with --for."),
	}
	r := a.newRollout(command, "Installed")
	command.RunE = a.action(func(ctx context.Context, _ []string) error {
		request, err := a.installRequest(ctx, flags, r.regions)
		if err != nil {
			return err
		}
		return r.run(ctx, func(region *install.Region, ctx context.Context) (*install.Plan, error) {
			return region.PlanInstall(ctx, request)
		})
	})
	command.Flags().StringArrayVar(&flags.roles, "allow-role", nil, "let lookups assume the role `ARN`; repeatable")
	command.Flags().StringArrayVar(&flags.templates, "for", nil, "allow what `TEMPLATE`'s lookups need; repeatable")
	command.Flags().StringArrayVar(&flags.settings, "set", nil, "change a setting, as `KEY=VALUE`; repeatable")
	command.Flags().StringVar(&flags.zip, "zip", "", "take the function's code from `FILE`")
	return command
}

func (a *app) uninstallCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the macro from your account",
		Long: `Remove the macro, and the bucket that install made for it. It shows what it will
delete, and asks first. Stacks that used the macro keep running, but a template
that names it can no longer be deployed.`,
		Example: `  datalookup uninstall --region eu-west-1
  datalookup uninstall --regions eu-west-1,us-east-1 --dry-run`,
		Args: noArguments("Name the region with --region."),
	}
	r := a.newRollout(command, "Uninstalled")
	command.RunE = a.action(func(ctx context.Context, _ []string) error { return r.run(ctx, (*install.Region).PlanUninstall) })
	return command
}

func noArguments(hint string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) > 0 {
			return usage("%s takes no argument, but got %q. %s", command.Name(), args[0], hint)
		}
		return nil
	}
}

// installRequest checks all that can be checked without AWS.
func (a *app) installRequest(ctx context.Context, flags installFlags, regions []string) (request install.Request, err error) {
	if request.Template, err = install.ReadTemplate(datalookup.MacroTemplate()); err != nil {
		return request, err
	}
	if request.Settings, err = a.installSettings(request.Template, flags); err != nil {
		return request, err
	}
	if len(flags.templates) > 0 {
		if err := a.addNeeds(ctx, &request.Settings, flags.templates, regions); err != nil {
			return request, err
		}
	}
	request.Code, err = a.functionCode(flags.zip)
	return request, err
}

func (a *app) installSettings(template *install.Template, flags installFlags) (install.Settings, error) {
	settings := install.Settings{Set: map[string]string{}, Roles: flags.roles}
	if len(flags.templates) == 0 && len(a.assignments)+len(a.parameterFiles) > 0 {
		return settings, usage("parameters are for the templates of --for; change the macro's own settings with --set KEY=VALUE")
	}
	for _, role := range flags.roles {
		if !install.IsRole(role) {
			return settings, usage("--allow-role takes the ARN of one role, such as arn:aws:iam::111122223333:role/Reader, not %q", role)
		}
	}
	for _, assignment := range flags.settings {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return settings, usage("--set takes KEY=VALUE, not %q", assignment)
		}
		if reason := template.CheckSetting(key, value); reason != "" {
			return settings, usage("--set %s: %s", key, reason)
		}
		settings.Set[key] = value
	}
	return settings, nil
}

// addNeeds adds the actions that the templates' lookups call in this account, and the roles that they assume.
func (a *app) addNeeds(ctx context.Context, settings *install.Settings, paths, regions []string) error {
	// The region tells the partition, which a RoleArn may be built from.
	options := stacks.Options{Region: a.connectToAWS(ctx).region}
	if len(regions) > 0 {
		options.Region = regions[0]
	}
	tops, findings, err := a.inspect(ctx, paths, options)
	if err != nil {
		return err
	}
	var needs []policy.Need
	for _, top := range tops {
		for _, s := range top.Followed() {
			stackNeeds, doubts := macroNeeds(s)
			needs, findings = append(needs, stackNeeds...), append(findings, doubts...)
		}
	}
	if err := a.report(findings.Distinct()); err != nil {
		return err
	}
	for _, p := range policy.Build(needs) {
		if p.Account != "" {
			a.warn(diag.Diagnostic{
				Code: diag.AccessDenied, Cause: "install does not create " + strings.Join(p.RoleArns, ", "),
				Fix: "If it is missing, datalookup policy TEMPLATE --role writes a template for it.",
			})
			continue
		}
		a.explainGaps(p)
		// The installer allows sts:AssumeRole for the listed roles only.
		settings.Actions = slices.DeleteFunc(p.Actions, func(action string) bool { return action == "sts:AssumeRole" })
		settings.Roles = append(settings.Roles, p.RoleArns...)
	}
	return nil
}

// macroNeeds leaves out, with a warning, a lookup whose type or role is not known: no permission is granted on a guess.
func macroNeeds(s *stacks.Stack) (needs []policy.Need, doubts diag.List) {
	for _, l := range s.Output.Lookups {
		doubt := s.Located(diag.Diagnostic{Code: diag.NotKnownYet, Warning: true, File: s.Name, Line: l.Line, Subject: l.Name})
		switch {
		case l.Query == nil:
			doubt.Cause, doubt.Fix = "its type is not known, so nothing is allowed for it", "Give the parameters that decide it with -p."
		case l.Query.Has("RoleArn") && !install.IsRole(l.Query.RoleArn):
			doubt.Cause, doubt.Fix = "its RoleArn is not known, so nothing is allowed for it", "Name the role with --allow-role, or give the parameters that decide it with -p."
		default:
			need := policy.NeedOf(l.Query, l.Attributes)
			need.Kept = l.MayKeep
			needs = append(needs, need)
			continue
		}
		doubts = append(doubts, doubt)
	}
	return needs, doubts
}

func (a *app) functionCode(path string) (install.Code, error) {
	if path != "" {
		return read(a, path, install.ReadCode)
	}
	carried := bundle.FunctionZip()
	if len(carried) == 0 {
		return install.Code{}, usage("this datalookup was built without the function's zip: run make lambda and give --zip bin/datalookup-lambda.zip, or build it with make install")
	}
	return install.ReadCode("the zip inside datalookup", bytes.NewReader(carried))
}
