package main

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"log"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup"
	"github.com/datalookup/datalookup/internal/install"
	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/test/acceptance/check"
)

//go:embed templates
var templates embed.FS

// checksAtOnce keeps the polling below CloudFormation's rate limit.
const checksAtOnce = 4

// suite is one run. All that it creates is in stacks whose names start with its prefix, or is noted in loose.
type suite struct {
	cfg     aws.Config
	account string
	// macro is DataLookup's name for this run. witness is a second macro, which reports what CloudFormation sends it.
	macro, witness, prefix string

	region *install.Region
	stacks *provision.Client
	s3     *s3.Client
	// bucket holds the templates of nested stacks.
	bucket string

	// specimens are the stacks that the readers' checks read back, by name. They are made before any check runs.
	specimens map[string]made
	// lookups, rules and includes are controls that many checks share.
	lookups, rules, includes shared

	mu sync.Mutex
	// stackNames are noted before the stack is created, since an interrupted call may still take effect.
	stackNames []string
	// loose is what no stack holds.
	loose []removal
}

func newSuite(cfg aws.Config, account string) *suite {
	macro := "DataLookupTest" + rand.Text()[:8]
	progress := func(line string) { log.Print(line) }
	return &suite{
		cfg: cfg, account: account, macro: macro, witness: macro + "Witness", prefix: strings.ToLower(macro),
		region: install.NewRegion(cfg, account, macro, progress), stacks: provision.New(cfg, progress), s3: s3.NewFromConfig(cfg),
	}
}

func (s *suite) run(ctx context.Context, code install.Code) []check.Row {
	rows := []check.Row{s.installation(code).Settle(ctx)}
	if !rows[0].Failed() {
		s.makeSpecimens(ctx)
		// The readers go first, while nothing of the suite's changes between two reads.
		for _, checks := range [][]check.Check{s.readerChecks(), s.checks()} {
			rows = append(rows, settleRest(ctx, checks, rows)...)
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removalTimeout)
	defer cancel()
	return append(rows, s.removal().Settle(ctx))
}

// checks returns those of every unknown. One check may bear on several.
func (s *suite) checks() (checks []check.Check) {
	for _, section := range s.sections() {
		for _, u := range section.unknowns {
			checks = append(checks, u.checks...)
		}
	}
	return checks
}

// settleRest settles each question once, unless it has a row already.
func settleRest(ctx context.Context, checks []check.Check, settled []check.Row) []check.Row {
	asked := map[string]bool{}
	for _, row := range settled {
		asked[row.Question] = true
	}
	var rest []check.Check
	for _, c := range checks {
		if !asked[c.Question()] {
			asked[c.Question()], rest = true, append(rest, c)
		}
	}
	return each(rest, func(c check.Check) check.Row { return c.Settle(ctx) })
}

// each does a few at a time, and returns the results in order.
func each[In, Out any](inputs []In, do func(In) Out) []Out {
	results := make([]Out, len(inputs))
	var group errgroup.Group
	group.SetLimit(checksAtOnce)
	for i, input := range inputs {
		group.Go(func() error {
			results[i] = do(input)
			return nil
		})
	}
	_ = group.Wait() // a failure is a result
	return results
}

// passed is the evidence of a control that has nothing more to tell its trial.
type passed struct{}

func control(shows string, run func(context.Context) error) check.Control[passed] {
	return check.Control[passed]{Shows: shows, Run: func(ctx context.Context) (passed, error) { return passed{}, run(ctx) }}
}

// shared is a control that is run for the first check that needs it.
type shared struct {
	once sync.Once
	err  error
}

func (c *shared) control(shows string, run func(context.Context) error) check.Control[passed] {
	return control(shows, func(ctx context.Context) error {
		c.once.Do(func() { _, c.err = memo.Recovered(func() (passed, error) { return passed{}, run(ctx) }) })
		return c.err
	})
}

// after returns a control that needs another to pass first.
func after[Evidence any](first check.Control[passed], then check.Control[Evidence]) check.Control[Evidence] {
	return check.Control[Evidence]{Shows: first.Shows + " " + then.Shows, Run: func(ctx context.Context) (none Evidence, _ error) {
		if _, err := first.Run(ctx); err != nil {
			return none, err
		}
		return then.Run(ctx)
	}}
}

func (s *suite) installer() (*install.Template, error) {
	return install.ReadTemplate(datalookup.MacroTemplate())
}

func (s *suite) installation(code install.Code) check.Check {
	absent := control("Beforehand, the macro's stack is not there.", func(ctx context.Context) error {
		found, err := s.stacks.Describe(ctx, s.prefix)
		if found != nil {
			return errors.New("stack " + s.prefix + " is there already")
		}
		return err
	})
	return check.New("Does the macro install?", absent, func(ctx context.Context, _ passed) (check.Finding, error) { return s.setUp(ctx, code) })
}

func (s *suite) setUp(ctx context.Context, code install.Code) (check.Finding, error) {
	installer, err := s.installer()
	if err != nil {
		return check.Finding{}, err
	}
	plan, err := s.region.PlanInstall(ctx, install.Request{Template: installer, Code: code, Settings: install.Settings{Parameters: []string{"/" + s.prefix + "*"}}})
	if err != nil {
		return check.Finding{}, err
	}
	if err := plan.Apply(ctx); err != nil {
		return check.Finding{}, err
	}
	if _, err := s.existing(ctx, s.prefix); err != nil {
		return check.Finding{}, err
	}
	d := s.deployment(fixturesStack, "fixtures.yaml", nil)
	// CloudFormation passes these on, so that the readers have tags to compare.
	d.Tags = map[string]string{"purpose": "specimen"}
	fixtures, err := s.deployDirectly(ctx, d)
	if err != nil {
		return check.Finding{}, err
	}
	s.bucket = fixtures.Outputs["Bucket"]
	return check.Holds("installed as %s", s.macro)
}

// text returns a template with this run's names in place of the placeholders. The replacements are further pairs.
func (s *suite) text(file string, replacements ...string) string {
	text, err := templates.ReadFile("templates/" + file)
	if err != nil {
		panic(err) // the files are part of this program
	}
	names := []string{"Name: DataLookup\n", "Name: " + s.macro + "\n", "THE-WITNESS", s.witness, "THE-PREFIX", s.prefix, "THE-BUCKET", s.bucket}
	// A checkout on Windows may have CRLF.
	return strings.NewReplacer(append(names, replacements...)...).Replace(strings.ReplaceAll(string(text), "\r\n", "\n"))
}
