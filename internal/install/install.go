package install

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/internal/policy"
)

// Request says what to install.
type Request struct {
	Template *Template
	Code     Code
	Settings Settings
}

// PlanInstall works out how to install the macro, or how to upgrade the one that is there.
func (r *Region) PlanInstall(ctx context.Context, request Request) (*Plan, error) {
	p, err := r.readPlan(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.planBucket(ctx, request.Settings.Tags); err != nil {
		return nil, err
	}
	if !slices.Contains(p.bucket.zipKeys(), request.Code.key) {
		p.add(fmt.Sprintf("Upload the function's zip (%.1f MB)", float64(len(request.Code.zip))/1e6), nil, func(ctx context.Context) error {
			return p.bucket.upload(ctx, request.Code)
		})
	}
	if p.Stack == nil || p.Stack.Unusable() {
		return p, p.planCreation(ctx, request)
	}
	return p, p.planUpgrade(ctx, request)
}

func (p *Plan) planBucket(ctx context.Context, wanted map[string]string) error {
	r, b := p.Region, p.bucket
	switch {
	case b.stack == nil:
		if err := r.requireFreeName(ctx, r.bucketStackName()); err != nil {
			return err
		}
	case b.name != "":
		// If the stack failed to delete because somebody else's files are in the bucket, the bucket still serves.
		if tags, lines := retag(b.stack.Tags, wanted); len(lines) > 0 && !b.stack.Unusable() {
			p.add("Update stack "+b.stack.Name, lines, func(ctx context.Context) error { return b.retag(ctx, tags) })
		}
		return nil
	default:
		if err := p.addBucketRemoval(ctx, "which has no bucket"); err != nil {
			return err
		}
	}
	tags, _ := retag(p.tags(), wanted)
	p.add("Create stack "+r.bucketStackName(), []string{"a private, encrypted S3 bucket for the function's zip"}, func(ctx context.Context) error {
		return b.create(ctx, tags)
	})
	return nil
}

// tags returns those that the installation has, for a stack that is created anew.
func (p *Plan) tags() map[string]string {
	if s := cmp.Or(p.Stack, p.bucket.stack); s != nil {
		return s.Tags
	}
	return nil
}

func (p *Plan) planCreation(ctx context.Context, request Request) error {
	r, name := p.Region, p.Region.macroStackName()
	var earlier map[string]string
	if p.Stack != nil {
		name = p.Stack.Name
		// A stack that failed to be deleted has served, so its settings carry over. Those of a failed creation may be what failed.
		if p.Stack.Status == types.StackStatusDeleteFailed {
			deployed, err := deployedTemplate(ctx, p.Stack)
			if err != nil {
				return err
			}
			if request.Settings, err = p.carryOver(ctx, request, deployed); err != nil {
				return err
			}
			earlier = p.Stack.Values()
		}
		if err := p.addRemoval(ctx, p.Stack, request.Template, "which is "+string(p.Stack.Status)+" and cannot be updated"); err != nil {
			return err
		}
	} else if err := r.requireFreeName(ctx, name); err != nil {
		return err
	}
	changes, err := request.Settings.onTopOf(earlier).changes(request.Template, nil)
	if err != nil {
		return err
	}
	reads := "the common types"
	if !request.Settings.hasCommonTypes(earlier) {
		reads = "only what is listed here"
	}
	tags, _ := retag(p.tags(), request.Settings.Tags)
	_, tagged := retag(nil, tags)
	details := []string{
		"the macro " + r.macro + ", its Lambda function and its log group",
		"an IAM role that reads " + reads + ", and never a secret",
		"an IAM policy for deployers, attached to nobody",
	}
	p.add("Create stack "+name, slices.Concat(details, describe(changes), tagged), func(ctx context.Context) (err error) {
		deployment := p.deployment(name, request, changes)
		deployment.Tags = tags
		p.Stack, err = r.stacks.Create(ctx, deployment)
		return err
	})
	return nil
}

func (p *Plan) planUpgrade(ctx context.Context, request Request) error {
	r, stack := p.Region, p.Stack
	if err := requireUpdatable(stack); err != nil {
		return err
	}
	deployed, err := deployedTemplate(ctx, stack)
	if err != nil {
		return err
	}
	if err := requireNoAdditions(stack, append(addedResources(deployed, request.Template), addedProperties(deployed, request.Template)...)); err != nil {
		return err
	}
	if request.Settings, err = p.carryOver(ctx, request, deployed); err != nil {
		return err
	}
	changes, err := request.Settings.changes(request.Template, stack.Values())
	if err != nil {
		return err
	}
	var details []string
	if stack.Values()[codeKey] != request.Code.key {
		details = append(details, "new code for the function")
	}
	if old := stack.Values()[codeBucket]; old != p.bucket.name {
		details = append(details, "the code comes from DataLookup's own bucket; bucket "+old+" is left alone")
	}
	if deployed.text != request.Template.text {
		details = append(details, "this version's macro-template.yaml")
	}
	tags, tagged := retag(stack.Tags, request.Settings.Tags)
	if details = slices.Concat(details, describeRole(stack, deployed, request), describe(changes), tagged); len(details) == 0 {
		return nil
	}
	p.add("Update stack "+stack.Name, append(details, "all other settings stay as they are"), func(ctx context.Context) (err error) {
		deployment := p.deployment(stack.Name, request, changes)
		if len(tagged) > 0 {
			deployment.Tags = tags
		}
		for _, key := range request.Template.SettingNames() {
			// A parameter that is not given takes the template's default.
			value, present := stack.Values()[key]
			if _, changed := deployment.Parameters[key]; present && !changed && value != request.Template.defaultOf(key) {
				deployment.Unchanged = append(deployment.Unchanged, key)
			}
		}
		p.Stack, err = r.stacks.Update(ctx, stack, deployment)
		return err
	})
	return nil
}

// carryOver adds to the settings what the stack has by other means than its parameters, and would otherwise lose.
func (p *Plan) carryOver(ctx context.Context, request Request, deployed *Template) (Settings, error) {
	settings := request.Settings
	if _, given := settings.Set[permissionsBoundary]; !given {
		boundary, err := p.Region.boundaryOf(ctx, p.Stack, deployed, request.Template)
		if err != nil {
			return settings, err
		}
		// Other regions share the request's map.
		settings.Set = map[string]string{permissionsBoundary: boundary}
		maps.Copy(settings.Set, request.Settings.Set)
	}
	if _, given := settings.Set[parameterPaths]; given || settings.Only || !deployed.allows(policy.ReadParameters) {
		return settings, nil
	}
	inUse, err := p.parametersInUse(ctx)
	settings.Parameters = slices.Concat(settings.Parameters, inUse)
	return settings, err
}

// describeRole says what an upgrade gives the role and takes from it, beyond the items of its lists.
func describeRole(stack *stack.Stack, deployed *Template, request Request) (lines []string) {
	had, has := Settings{}.hasCommonTypes(stack.Values()), request.Settings.hasCommonTypes(stack.Values())
	gained := slices.DeleteFunc(request.Template.actions(), func(action string) bool { return had && deployed.allows(action) })
	if has && len(gained) > 0 {
		lines = append(lines, "the role gains "+diag.Count(len(gained), "action")+", for whoever may use the macro: "+strings.Join(gained, ", "))
	}
	if had && !has {
		lines = append(lines, "the role loses the common types, so templates other than those of --for may stop deploying")
	}
	if deployed.allows(policy.ReadParameters) {
		lines = append(lines, "the role loses the values of all SSM parameters but AWS's public ones and those of ParameterPaths")
	}
	return lines
}

// requireUpdatable leaves a failed rollback to a person, who may have to choose resources to skip.
func requireUpdatable(stack *stack.Stack) error {
	var command string
	switch stack.Status {
	case types.StackStatusUpdateRollbackFailed:
		command = "continue-update-rollback"
	case types.StackStatusUpdateFailed:
		command = "rollback-stack"
	default:
		return nil
	}
	return diag.Diagnostic{
		Code: diag.StackFailed, Cause: "stack " + stack.Name + " is " + string(stack.Status) + ", so it cannot be updated",
		Fix: "Run aws cloudformation " + command + " --stack-name " + stack.Name + ", and then install again.",
	}
}

// deployment is called once the bucket exists, since CloudFormation makes up its name.
func (p *Plan) deployment(name string, request Request, changes []change) provision.Deployment {
	parameters := map[string]string{macroName: p.Region.macro, codeBucket: p.bucket.name, codeBucketPerRegion: "false", codeKey: request.Code.key}
	for _, c := range changes {
		parameters[c.key] = c.to
	}
	return provision.Deployment{Name: name, Template: request.Template.text, Parameters: parameters, Capabilities: []types.Capability{types.CapabilityCapabilityIam}}
}
