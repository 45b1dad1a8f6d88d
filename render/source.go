package render

import (
	"cmp"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/snapshot"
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

// connect returns what a kind of Source gives beside answers: the region, includes from S3, and deployed stacks.
func connect(given resolver.Source, region string) *project.Connection {
	fix := "Use render.Live, or give the parameters and set RefreshAll to take today's answers."
	switch s := given.(type) {
	case *live:
		cfg := s.cfg.Copy()
		cfg.Region = cmp.Or(region, cfg.Region)
		c := project.Connect(source.New(cfg, ""), cfg.Region, func() (aws.Config, error) { return cfg, nil })
		c.Live = true
		return c
	case *snapshot.Snapshot:
		region, fix = cmp.Or(region, s.Region()), "Use render.Live, or set AllowNew for a first deployment."
	}
	return project.Connect(given, region, func() (aws.Config, error) {
		return aws.Config{}, diag.Diagnostic{Code: diag.UnreadableStack, Cause: "this Source cannot read a stack", Fix: fix}
	})
}
