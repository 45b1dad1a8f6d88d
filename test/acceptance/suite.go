package main

import (
	"context"
	"crypto/rand"
	"embed"
	"log"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup"
	"github.com/datalookup/datalookup/internal/install"
	"github.com/datalookup/datalookup/internal/install/provision"
)

//go:embed templates
var templates embed.FS

// checksAtOnce keeps the polling below CloudFormation's rate limit.
const checksAtOnce = 4

// suite is one run. All that it creates is in stacks whose names start with its prefix.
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

	mu sync.Mutex
	// stackNames and keys are noted before the stack or the object is created, since an interrupted call may still take effect.
	stackNames, keys []string
}

func newSuite(cfg aws.Config, account string) *suite {
	macro := "DataLookupTest" + rand.Text()[:8]
	progress := func(line string) { log.Print(line) }
	return &suite{
		cfg: cfg, account: account, macro: macro, witness: macro + "Witness", prefix: strings.ToLower(macro),
		region: install.NewRegion(cfg, account, macro, progress), stacks: provision.New(cfg, progress), s3: s3.NewFromConfig(cfg),
	}
}

func (s *suite) run(ctx context.Context, code install.Code) []row {
	// The readers go first, while the account holds nothing of the suite's that could change between two reads.
	rows := settleAll(ctx, s.readerChecks())
	setUp := check{"Does the macro install?", func(ctx context.Context) (finding, error) { return s.setUp(ctx, code) }}.settle(ctx)
	rows = append(rows, setUp)
	if setUp.verdict == holds {
		resolves := check{"Does a lookup resolve under the macro's role?", s.expects("lookup", "Topic", "Properties.DisplayName", storedValue)}.settle(ctx)
		withLookups := s.checksWithLookups()
		if resolves.verdict != holds {
			withLookups = notTried(withLookups, "not tried, since no lookup resolves")
		}
		rows = slices.Concat(rows, []row{resolves}, settleAll(ctx, slices.Concat(withLookups, s.checksWithoutLookups())))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removalTimeout)
	defer cancel()
	return append(rows, check{"Is everything removed?", s.remove}.settle(ctx))
}

func (s *suite) checksWithLookups() []check {
	return slices.Concat(s.lookupChecks(), s.keepChecks(), s.guardChecks(), s.previousTemplateChecks())
}

func (s *suite) checksWithoutLookups() []check {
	return slices.Concat(s.protocolChecks(), s.visibilityChecks(), s.nestedChecks(), s.languageChecks(), s.ruleChecks(), s.importChecks())
}

func notTried(checks []check, why string) []check {
	for i := range checks {
		checks[i].run = func(context.Context) (finding, error) { return finding{broken, why}, nil }
	}
	return checks
}

func settleAll(ctx context.Context, checks []check) []row {
	rows := make([]row, len(checks))
	var group errgroup.Group
	group.SetLimit(checksAtOnce)
	for i, c := range checks {
		group.Go(func() error {
			rows[i] = c.settle(ctx)
			return nil
		})
	}
	_ = group.Wait() // a failure is a row
	return rows
}

func (s *suite) installer() (*install.Template, error) {
	return install.ReadTemplate(datalookup.MacroTemplate())
}

func (s *suite) setUp(ctx context.Context, code install.Code) (finding, error) {
	installer, err := s.installer()
	if err != nil {
		return finding{}, err
	}
	plan, err := s.region.PlanInstall(ctx, install.Request{Template: installer, Code: code, Settings: install.Settings{Parameters: []string{"/" + s.prefix + "*"}}})
	if err != nil {
		return finding{}, err
	}
	if err := plan.Apply(ctx); err != nil {
		return finding{}, err
	}
	fixtures, err := s.deployDirectly(ctx, s.deployment(fixturesStack, "fixtures.yaml", nil))
	if err != nil {
		return finding{}, err
	}
	s.bucket = fixtures.Outputs["Bucket"]
	return found(holds, "installed as %s", s.macro)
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
