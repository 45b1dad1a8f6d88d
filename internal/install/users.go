package install

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/policy/parameter"
	"github.com/datalookup/datalookup/tree"
)

// stacksAtOnce is low because CloudFormation throttles readily.
const stacksAtOnce = 4

// user is a stack whose template names the macro.
type user struct {
	*stack.Stack
	answers []keep.Entry
	// searches is set if a lookup may read other SSM parameters than those it matched, to compare them or because they are new.
	searches bool
}

// users returns the stacks that name the macro, and the names of those that could not be read.
func (r *Region) users(ctx context.Context, stacks []*stack.Stack) (users []user, unread []string, _ error) {
	found, failures := make([]*user, len(stacks)), make([]error, len(stacks))
	var group errgroup.Group
	group.SetLimit(stacksAtOnce)
	for i, s := range stacks {
		group.Go(func() error {
			found[i], failures[i] = r.asUser(ctx, s)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	for i, s := range stacks {
		if found[i] != nil {
			users = append(users, *found[i])
		}
		if failures[i] != nil {
			unread = append(unread, s.Name)
		}
	}
	return users, unread, nil
}

func (r *Region) asUser(ctx context.Context, s *stack.Stack) (*user, error) {
	if s.Empty() || fromInstaller(s) || s.Description == bucketDescription {
		return nil, nil
	}
	// A template that does not have the name anywhere need not parse.
	if body, err := s.Body(ctx, types.TemplateStageOriginal); err != nil || !strings.Contains(body, r.macro) {
		return nil, err
	}
	document, err := s.Original(ctx)
	if err != nil || cfn.MacroOf(document.Root) != r.macro {
		return nil, err
	}
	answers, _, err := s.Record(ctx)
	return &user{s, answers, document.Root.Any(searchesParameters)}, err
}

func searchesParameters(n *tree.Node) bool {
	properties := n.Get("Properties")
	return cfn.IsLookup(n) && strings.HasSuffix(n.Get("Type").Scalar(), "::SSM::Parameter") &&
		properties.Get("Identifier") == nil && !properties.Get("Match").Get("Name").IsScalar()
}

// noteUsers names the stacks that could no longer be updated without the macro.
func (p *Plan) noteUsers(ctx context.Context, stacks []*stack.Stack) error {
	users, unread, err := p.Region.users(ctx, stacks)
	var names []string
	for _, u := range users {
		names = append(names, u.Name)
	}
	if len(names) > 0 {
		p.Notes = append(p.Notes, "The macro is still used by "+diag.Count(len(names), "stack")+": "+strings.Join(names, ", ")+
			". A stack keeps running, but its template can no longer be submitted.")
	}
	if len(unread) > 0 {
		p.Notes = append(p.Notes, "These stacks could not be read, and may use the macro: "+strings.Join(unread, ", ")+".")
	}
	return err
}

// parametersInUse returns the SSM parameters that the region's stacks have read through the macro. It notes what their records cannot tell.
func (p *Plan) parametersInUse(ctx context.Context) (paths []string, _ error) {
	stacks, err := p.Region.stacks.All(ctx)
	if err != nil {
		return nil, err
	}
	users, unsure, err := p.Region.users(ctx, stacks)
	for _, u := range users {
		if u.searches {
			unsure = append(unsure, u.Name)
		}
		var names []string
		for _, answer := range u.answers {
			if !strings.HasSuffix(answer.Type, "::SSM::Parameter") {
				continue
			}
			if names = append(names, answer.Identifiers...); len(answer.Identifiers) == 0 {
				unsure = append(unsure, u.Name)
			}
		}
		// The record does not say which parameters of an SSM type a lookup took. DescribeStacks shows their values anyway.
		for _, given := range u.Parameters {
			if given.Resolved != nil {
				names = append(names, given.Value)
			}
		}
		for _, name := range names {
			if path := parameter.Path(name); path != "" {
				paths = append(paths, path)
			}
		}
	}
	if slices.Sort(unsure); len(unsure) > 0 {
		p.Notes = append(p.Notes, "ParameterPaths may lack what these stacks need, since they could not be read, or a lookup of theirs searches for parameters or found no parameter: "+
			strings.Join(slices.Compact(unsure), ", ")+". Give their templates with --for.")
	}
	slices.Sort(paths)
	return paths, err
}
