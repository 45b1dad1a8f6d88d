package render

import (
	"context"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/resolver"
)

// Live returns a Source that asks AWS, and makes no call until something is looked up.
// Each call of [Template] asks afresh. Used directly, as with package resolver, the
// Source remembers AWS's answers, so make a new one for each run.
func Live(cfg aws.Config) resolver.Source { return &live{source.New(cfg, ""), cfg} }

type live struct {
	resolver.Source
	cfg aws.Config
}

// Snapshot returns a Source that answers from a file that datalookup --record wrote.
// Messages call the file name. Its error is an [*Error].
func Snapshot(name string, r io.Reader) (resolver.Source, error) {
	stored, err := snapshot.Read(name, r)
	if err != nil {
		return nil, asError(err)
	}
	return stored, nil
}

// connect fills in what depends on the kind of Source: the region, includes from S3, and the deployed stack.
func connect(options *project.Options) {
	switch s := options.Source.(type) {
	case *live:
		cfg := s.cfg.Copy()
		if options.Region == "" {
			options.Region = cfg.Region
		}
		cfg.Region = options.Region
		options.Source, options.Keeping.Account = source.New(cfg, ""), stack.New(cfg)
		options.Fetch = include.FromS3(func(context.Context) (aws.Config, error) { return cfg, nil })
	case *snapshot.Snapshot:
		// A snapshot holds no stacks, so it serves only a first deployment.
		if options.Keeping.Stack != "" && !options.Keeping.AllowNew {
			options.Keeping.Account = noStacks{"Use render.Live, or set AllowNew for a first deployment."}
		}
		if options.Region == "" {
			options.Region = s.Region()
		}
	default:
		options.Keeping.Account = noStacks{"Use render.Live, or give the parameters and set RefreshAll to take today's answers."}
	}
	if options.Region == "" {
		options.Unready = diag.Diagnostic{Code: diag.AWSSettings, Cause: "no AWS region is set", Fix: "Set Options.Region."}
	}
}

// noStacks stands for the stacks of a Source that cannot read any.
type noStacks struct{ fix string }

func (n noStacks) refusal() error {
	return diag.Diagnostic{Code: diag.UnreadableStack, Cause: "this Source cannot read a stack", Fix: n.fix}
}

func (n noStacks) Named(context.Context, string, ...string) (*keep.Deployed, error) {
	return nil, n.refusal()
}

func (n noStacks) All(context.Context) ([]*keep.Deployed, error) { return nil, n.refusal() }

func (n noStacks) Parameter(context.Context, string, string) (string, bool, error) {
	return "", false, n.refusal()
}
