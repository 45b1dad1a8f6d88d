package cli

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install"
	"github.com/datalookup/datalookup/internal/install/bundle"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/internal/project"
)

type installCommand struct {
	*rollout
	roles, templates, settings []string
	parameterPaths, tags       []string
	zip                        string
	only                       bool
}

func newInstall(env *environment) *cobra.Command {
	c := &installCommand{rollout: newRollout(env)}
	command := &cobra.Command{
		Use:   "install",
		Short: "Install the macro in your account, or upgrade it",
		Long: `Install the macro in your account, or upgrade it and keep its parameters. It
shows what it will create or change, and asks first. If it fails or is
interrupted, run it again. It waits up to 30 minutes, or for --timeout.

You must be allowed to manage stacks, and to create a bucket, a function, a log
group, a role and policies. A command that make install or make dist did not
build has no zip inside: run make lambda, and pass --zip.

--for and the --allow flags add to the role. --only starts it afresh, except for
ExtraPolicyArns. --set KEY= empties a list, and --tag KEY= removes a tag. If the
actions outgrow ExtraActions, put them in a managed policy in ExtraPolicyArns.

It also upgrades what make deploy installed, but leaves alone a StackSet's stack
and one to which you added a resource or a property. To go back, run the older
version; if that names resources which its template lacks, uninstall first.`,
		Example: `  datalookup install --region eu-west-1
  datalookup install --regions eu-west-1,us-east-1 --yes
  datalookup install --for template.yaml --dry-run
  datalookup install --name DataLookupShop --only --for shop.yaml`,
		Args: noArguments("To add what a template needs, give it with --for."),
	}
	command.Flags().StringArrayVar(&c.roles, "allow-role", nil, "let lookups assume the role `ARN`; repeatable")
	command.Flags().StringArrayVar(&c.parameterPaths, "allow-parameter", nil, "let lookups read SSM's `PATH`; repeatable")
	command.Flags().BoolVar(&c.only, "only", false, "allow nothing but what --for needs")
	command.Flags().StringArrayVar(&c.tags, "tag", nil, "tag the stacks, as `KEY=VALUE`; repeatable")
	command.Flags().StringArrayVar(&c.templates, "for", nil, "allow what `TEMPLATE`'s lookups need; repeatable")
	command.Flags().StringArrayVar(&c.settings, "set", nil, "set the installer's `KEY=VALUE`; repeatable")
	command.Flags().StringVar(&c.zip, "zip", "", "take the function's code from `FILE`")
	return env.define(command, c.run, c.output.bind(), c.target.bindParameter, c.target.bindAWS, c.macro.bind, c.bind)
}

func (c *installCommand) run(ctx context.Context, _ []string) error {
	request, err := c.request()
	if err != nil {
		return err
	}
	settings, err := c.settingsByRegion(ctx, request.Settings)
	if err != nil {
		return err
	}
	return c.carryOut(ctx, "Installed", func(ctx context.Context, region *install.Region) (*install.Plan, error) {
		own := request
		own.Settings = settings[region.Name]
		return region.PlanInstall(ctx, own)
	})
}

type uninstallCommand struct{ *rollout }

func newUninstall(env *environment) *cobra.Command {
	c := &uninstallCommand{newRollout(env)}
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the macro from your account",
		Long: `Remove the macro, and the bucket that install made for it. It shows what it will
delete, and asks first. Stacks that used the macro keep running, but a template
that names it can no longer be deployed.

Detach the deployers' policy first, since IAM does not delete an attached one.
A bucket of your own stays, and so does one that holds other files or that
another macro uses. Policies that you gave the role are detached, not deleted.`,
		Example: `  datalookup uninstall --region eu-west-1
  datalookup uninstall --regions eu-west-1,us-east-1 --dry-run`,
		Args: noArguments("Name the region with --region."),
	}
	return env.define(command, c.run, c.output.bind(), c.target.bindAWS, c.macro.bind, c.bind)
}

func (c *uninstallCommand) run(ctx context.Context, _ []string) error {
	template, err := install.ReadTemplate(datalookup.MacroTemplate())
	if err != nil {
		return err
	}
	return c.carryOut(ctx, "Uninstalled", func(ctx context.Context, region *install.Region) (*install.Plan, error) {
		return region.PlanUninstall(ctx, template)
	})
}

func noArguments(hint string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) > 0 {
			return usage("%s takes no argument, but got %q. %s", command.Name(), args[0], hint)
		}
		return nil
	}
}

// request has what is the same for every region.
func (c *installCommand) request() (request install.Request, err error) {
	if request.Template, err = install.ReadTemplate(datalookup.MacroTemplate()); err != nil {
		return request, err
	}
	if request.Settings, err = c.commonSettings(request.Template); err != nil {
		return request, err
	}
	request.Code, err = c.functionCode()
	return request, err
}

func (c *installCommand) commonSettings(template *install.Template) (install.Settings, error) {
	settings := install.Settings{Set: map[string]string{}, Roles: c.roles, Parameters: c.parameterPaths, Only: c.only, Tags: map[string]string{}}
	if c.only && len(c.templates) == 0 {
		return settings, usage("--only needs the templates that the role is for: give each with --for")
	}
	if len(c.templates) == 0 && c.target.hasParameters() {
		return settings, usage("parameters are for the templates of --for; change the macro's own settings with --set KEY=VALUE")
	}
	for _, role := range c.roles {
		if !policy.IsRole(role) {
			return settings, usage("--allow-role takes the ARN of one role, such as arn:aws:iam::111122223333:role/Reader, not %q", role)
		}
	}
	for _, path := range c.parameterPaths {
		if !install.IsParameterPath(path) {
			return settings, usage("--allow-parameter takes one name or path that starts with a slash, such as /shop/size or /shop/*, not %q", path)
		}
	}
	for _, tag := range c.tags {
		key, value, ok := strings.Cut(tag, "=")
		if !ok || key == "" || strings.HasPrefix(strings.ToLower(key), "aws:") {
			return settings, usage("--tag takes KEY=VALUE, with a key that does not start with aws:, not %q", tag)
		}
		settings.Tags[key] = value
	}
	for _, assignment := range c.settings {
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
func (c *installCommand) settingsByRegion(ctx context.Context, common install.Settings) (map[string]install.Settings, error) {
	regions := c.target.regions
	if len(regions) == 0 {
		regions = []string{findAccount(ctx, c.target.region, c.target.profile).region}
	}
	byRegion := map[string]install.Settings{}
	var findings diag.List
	var ownPolicies []policy.Policy
	for _, region := range regions {
		tops, found, err := c.inspect(ctx, c.templates, project.Options{Region: region})
		if err != nil {
			return nil, err
		}
		strays, err := c.checkMacroNames(tops)
		if err != nil {
			return nil, err
		}
		policies, doubts := policy.ForTemplates(tops, policy.ToGrant)
		findings = slices.Concat(findings, found, strays, doubts)
		settings := common
		for _, p := range policies {
			if p.Account != "" {
				findings = append(findings, diag.Diagnostic{
					Code: diag.AccessDenied, Warning: true, Cause: "install does not create " + strings.Join(p.RoleArns, ", "),
					Fix: "If it is missing, datalookup policy TEMPLATE --role writes a template for it.",
				})
				continue
			}
			ownPolicies = append(ownPolicies, p)
			settings.Needs = p
		}
		byRegion[region] = settings
	}
	if err := c.report(findings.Distinct()); err != nil {
		return nil, err
	}
	sameGaps := func(p, q policy.Policy) bool {
		return p.Incomplete == q.Incomplete && slices.Equal(p.LeftOut, q.LeftOut)
	}
	for _, p := range slices.CompactFunc(ownPolicies, sameGaps) {
		c.stderr.Report(p.Gaps())
	}
	return byRegion, nil
}

// checkMacroNames keeps a forgotten --name from giving a team's permissions to the macro that everybody shares.
func (c *installCommand) checkMacroNames(tops []*project.Stack) (warnings diag.List, _ error) {
	macro := c.macro.orDefault()
	for _, top := range tops {
		for _, s := range top.Followed() {
			switch named := cfn.MacroOf(s.Root); {
			case named == "" || named == macro:
			case c.macro.name == "":
				return nil, usage("%s names the macro %s: add --name %[2]s", s.Name, named)
			default:
				warnings = append(warnings, diag.Diagnostic{
					Code: diag.NotInstalled, Warning: true, File: s.Name,
					Cause: "it names the macro " + named + ", but what it needs is allowed to " + macro, Fix: "Write " + macro + " in its Transform.",
				})
			}
		}
	}
	return warnings, nil
}

func (c *installCommand) functionCode() (install.Code, error) {
	if c.zip != "" {
		return read(c.environment, c.zip, install.ReadCode)
	}
	carried := bundle.FunctionZip()
	if len(carried) == 0 {
		return install.Code{}, usage("this datalookup was built without the function's zip: run make lambda and give --zip bin/datalookup-lambda.zip, or build it with make install")
	}
	return install.ReadCode("the zip inside datalookup", bytes.NewReader(carried))
}
