package cli

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install"
	"github.com/datalookup/datalookup/internal/install/bundle"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/internal/project"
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
		request, err := a.installRequest(flags)
		if err != nil {
			return err
		}
		settings, err := a.settingsByRegion(ctx, request.Settings, flags.templates, r.regions)
		if err != nil {
			return err
		}
		return r.run(ctx, func(ctx context.Context, region *install.Region) (*install.Plan, error) {
			own := request
			own.Settings = settings[region.Name]
			return region.PlanInstall(ctx, own)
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
	command.RunE = a.action(func(ctx context.Context, _ []string) error {
		template, err := install.ReadTemplate(datalookup.MacroTemplate())
		if err != nil {
			return err
		}
		return r.run(ctx, func(ctx context.Context, region *install.Region) (*install.Plan, error) {
			return region.PlanUninstall(ctx, template)
		})
	})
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

// installRequest has what is the same for every region.
func (a *app) installRequest(flags installFlags) (request install.Request, err error) {
	if request.Template, err = install.ReadTemplate(datalookup.MacroTemplate()); err != nil {
		return request, err
	}
	if request.Settings, err = a.installSettings(request.Template, flags); err != nil {
		return request, err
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

// settingsByRegion adds what the templates' lookups need. That is worked out for each
// region, since AWS::Region may decide a RoleArn or whether a lookup is made at all.
func (a *app) settingsByRegion(ctx context.Context, common install.Settings, paths, regions []string) (map[string]install.Settings, error) {
	if len(regions) == 0 {
		regions = []string{a.connectToAWS(ctx).region}
	}
	byRegion := map[string]install.Settings{}
	var findings diag.List
	var ownPolicies []policy.Policy
	for _, region := range regions {
		region = strings.TrimSpace(region)
		needs, found, err := a.needsIn(ctx, paths, region)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
		settings := common
		for _, p := range policy.Build(needs) {
			if p.Account != "" {
				findings = append(findings, diag.Diagnostic{
					Code: diag.AccessDenied, Warning: true, Cause: "install does not create " + strings.Join(p.RoleArns, ", "),
					Fix: "If it is missing, datalookup policy TEMPLATE --role writes a template for it.",
				})
				continue
			}
			ownPolicies = append(ownPolicies, p)
			// The installer allows sts:AssumeRole for the listed roles only.
			settings.Actions = slices.DeleteFunc(p.Actions, func(action string) bool { return action == "sts:AssumeRole" })
			settings.Roles = slices.Concat(common.Roles, p.RoleArns)
		}
		byRegion[region] = settings
	}
	if err := a.report(findings.Distinct()); err != nil {
		return nil, err
	}
	sameGaps := func(p, q policy.Policy) bool {
		return p.Incomplete == q.Incomplete && slices.Equal(p.LeftOut, q.LeftOut)
	}
	for _, p := range slices.CompactFunc(ownPolicies, sameGaps) {
		a.explainGaps(p)
	}
	return byRegion, nil
}

func (a *app) needsIn(ctx context.Context, paths []string, region string) (needs []policy.Need, _ diag.List, _ error) {
	if len(paths) == 0 {
		return nil, nil, nil
	}
	tops, findings, err := a.inspect(ctx, paths, project.Options{Region: region})
	for _, top := range tops {
		for _, s := range top.Followed() {
			stackNeeds, doubts := macroNeeds(s)
			needs, findings = append(needs, stackNeeds...), append(findings, doubts...)
		}
	}
	return needs, findings, err
}

// macroNeeds leaves out, with a warning, a lookup whose type or role is not known: no permission is granted on a guess.
func macroNeeds(s *project.Stack) (needs []policy.Need, doubts diag.List) {
	for _, l := range s.Output.Lookups {
		doubt := s.Located(diag.Diagnostic{Code: diag.NotKnownYet, Warning: true, File: s.Name, Line: l.Line, Subject: l.Name})
		switch {
		case l.Query == nil:
			doubt.Cause, doubt.Fix = "its type is not known, so nothing is allowed for it", "Give the parameters that decide it with -p."
		case strings.ContainsAny(l.Query.RoleArn, "*?"):
			// A lookup cannot assume a pattern, but the role's policy would read it as one.
			doubt.Code, doubt.Warning = diag.InvalidParameter, false
			doubt.Cause, doubt.Fix = "its RoleArn has a wildcard", "Name one role. To allow a pattern of roles, give it to --allow-role."
		case l.Query.Has("RoleArn") && !install.IsRole(l.Query.RoleArn):
			doubt.Cause, doubt.Fix = "its RoleArn is not known, so nothing is allowed for it", "Name the role with --allow-role, or give the parameters that decide it with -p."
		default:
			need := policy.NeedOf(l.Query, l.Attributes)
			need.Kept, need.Guarded = l.MayKeep || l.Kept, l.Guarded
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
