package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// filters are find's flags, each of which stands for a property of a lookup.
type filters struct {
	tags, matches, model, owners []string
	identifier, where, search    string
	sortBy, pick, onePer, limit  string
	roleArn, externalID          string
}

type findCommand struct {
	lookupCommand
	filters filters
}

func newFind(env *environment) *cobra.Command {
	c := &findCommand{lookupCommand: lookupCommand{baseCommand: baseCommand{environment: env}}}
	command := &cobra.Command{
		Use:   "find TYPE",
		Short: "Try filters, and see the matches and their attributes",
		Long: `Try filters, and see the matches, their attributes and a lookup to paste.
A value is plain text, or an operator written as in a template.`,
		Example: `  datalookup find EC2::VPC --tag Name=prod
  datalookup find IAM::Role --match 'RoleName={Like: "deploy-*"}'`,
		Args:              needs("TYPE", false),
		ValidArgsFunction: completeType,
	}
	flags, f := command.Flags(), &c.filters
	flags.StringArrayVar(&f.tags, "tag", nil, "test a tag, as `KEY=VALUE`; repeatable")
	flags.StringArrayVar(&f.matches, "match", nil, "test a property, as `PATH=VALUE`; repeatable")
	flags.StringVar(&f.where, "where", "", "test the properties with this `JMESPATH`")
	flags.StringVar(&f.identifier, "identifier", "", "read the one resource with that `ID`")
	flags.StringArrayVar(&f.model, "model", nil, "name the parent to list under, as `KEY=VALUE`")
	flags.StringArrayVar(&f.owners, "owner", nil, "`OWNER` of an image or snapshot: an ID, self or amazon")
	flags.StringVar(&f.search, "search", "", "with `TagIndex`, take candidates from the tagging API")
	flags.StringVar(&f.sortBy, "sort-by", "", "order the matches by this `PATH`")
	flags.StringVar(&f.pick, "pick", "", "keep that `END` of the order: First or Last")
	flags.StringVar(&f.limit, "limit", "", "keep the first `N` of the order")
	flags.StringVar(&f.onePer, "one-per", "", "keep one match for each value of this `PATH`")
	flags.StringVar(&f.roleArn, "role-arn", "", "look as the role with this `ARN`")
	flags.StringVar(&f.externalID, "external-id", "", "give this `ID` when assuming that role")
	return env.define(command, c.run, c.output.bind(), c.target.bindAWS, c.answers.bindSnapshots)
}

func completeType(_ *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	for _, name := range catalog.Names() {
		if !strings.HasPrefix(typed, "AWS::") {
			name = strings.TrimPrefix(name, "AWS::")
		}
		if len(args) == 0 && strings.HasPrefix(name, typed) {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// properties returns the lookup that the flags describe.
func (f filters) properties() (*tree.Node, error) {
	properties := tree.NewMap()
	if f.identifier != "" {
		properties = properties.With("Identifier", tree.NewString(f.identifier))
	}
	if len(f.owners) > 0 {
		properties = properties.With("Owners", tree.NewStrings(f.owners))
	}
	for _, flag := range []struct {
		name, property string
		values         []string
	}{{"--model", "ResourceModel", f.model}, {"--tag", "Tags", f.tags}, {"--match", "Match", f.matches}} {
		for _, assignment := range flag.values {
			key, value, ok := strings.Cut(assignment, "=")
			switch {
			case !ok || key == "":
				return nil, usage("%s takes KEY=VALUE, not %q", flag.name, assignment)
			case properties.Get(flag.property).Get(key) != nil:
				return nil, usage("%s names %s twice: for either of two values, write '%[2]s={AnyOf: [a, b]}'", flag.name, key)
			}
			test, err := testOf(value)
			if err != nil {
				return nil, err
			}
			properties = properties.With(flag.property, properties.Get(flag.property).With(key, test))
		}
	}
	for _, flag := range []struct{ property, value string }{
		{"Where", f.where}, {"Search", f.search}, {"OnePer", f.onePer}, {"SortBy", f.sortBy}, {"Pick", f.pick},
		{"Limit", f.limit}, {"RoleArn", f.roleArn}, {"ExternalId", f.externalID},
	} {
		if flag.value != "" {
			properties = properties.With(flag.property, tree.NewString(flag.value))
		}
	}
	if limit, err := strconv.Atoi(f.limit); err == nil {
		properties = properties.With("Limit", tree.NewInt(limit))
	}
	return properties, f.checkPairs()
}

// checkPairs speaks of flags, where the lookup's own message would speak of properties.
func (f filters) checkPairs() error {
	switch {
	case f.externalID != "" && f.roleArn == "":
		return usage("--external-id needs --role-arn")
	case f.sortBy == "" && (f.pick != "" || f.limit != ""):
		return usage("--pick and --limit need --sort-by")
	case f.pick != "" && f.limit != "" && f.onePer == "":
		return usage("--pick keeps one match, so --limit goes with it only beside --one-per")
	}
	return nil
}

// expect returns the Expect that takes as many matches as the flags allow, but needs one.
func (f filters) expect() string {
	if f.picksOne() {
		return "One"
	}
	return "OneOrMore"
}

func (f filters) picksOne() bool { return f.pick != "" && f.onePer == "" }

func (f filters) givesList() bool { return f.limit != "" || f.onePer != "" }

// testOf reads a value as an operator if it starts like one. Anything else stays text, as typed.
func testOf(value string) (*tree.Node, error) {
	inner, braced := strings.CutPrefix(value, "{")
	name, _, _ := strings.Cut(inner, ":")
	if !braced || !slices.Contains(query.Operators(), strings.Trim(name, ` "`)) {
		return tree.NewString(value), nil
	}
	document, err := template.Read("", strings.NewReader(value))
	if err != nil || len(document.Root.Entries()) != 1 || document.Root.Fields[0].Key != strings.Trim(name, ` "`) {
		return nil, usage(`%s is not a valid operator: write it as in {Like: "app-*"}`, value)
	}
	return document.Root, nil
}

// registryName takes a type as EC2::VPC, Lookup::EC2::VPC or in full.
func registryName(typed string) (string, error) {
	name := strings.TrimPrefix(typed, cfn.LookupPrefix)
	if strings.Count(name, "::") == 1 {
		name = "AWS::" + name
	}
	if !query.ValidTypeName(name) {
		return "", usage("%q is not a type: write one such as EC2::VPC", name)
	}
	return name, nil
}

func (c *findCommand) run(ctx context.Context, args []string) error {
	typeName, err := registryName(args[0])
	if err != nil {
		return err
	}
	f := c.filters
	properties, err := f.properties()
	if err != nil {
		return err
	}
	if facts, ok := catalog.Find(typeName); ok && facts.NeedsOwners && len(f.owners) == 0 && f.identifier == "" {
		return usage("%s needs --owner, such as amazon or self, since anyone can publish one under any name", typeName)
	}
	s, err := c.connect(ctx)
	if err != nil {
		return err
	}
	if s.Unready != nil {
		return s.Unready
	}
	matches, err := c.search(ctx, s, resolver.Query{Type: typeName, Properties: properties})
	if err != nil {
		return err
	}
	found := view.Found{Type: typeName, Matches: matches, Lookup: pasteable(typeName, properties, len(matches) > 1 || f.givesList())}
	return s.finish(ctx, found, nil)
}

// search finds the matches, and then reads them. The resolver remembers answers, so only what is new costs a call.
func (c *findCommand) search(ctx context.Context, s *session, q resolver.Query) ([]view.Match, error) {
	ctx, cancel := context.WithTimeout(ctx, c.target.timeout)
	defer cancel()
	r, f := resolver.New(s.Source, s.Region), c.filters
	resolve := func(expect string, attributes ...string) (*resolver.Result, error) {
		_, done := c.stderr.Watch()(ctx, keep.Question{Lookup: q.Type})
		defer done(0, nil)
		return r.Resolve(ctx, resolver.Query{Type: q.Type, Properties: q.Properties.With("Expect", tree.NewString(expect)), Attributes: attributes})
	}
	// A lookup that needs a match fails with the nearest miss, which is worth showing.
	result, err := resolve(f.expect())
	switch {
	case diag.Is(err, diag.NoMatch):
		c.warn(missOf(q, diag.Of(err)))
		return nil, nil
	case err != nil:
		return nil, cmp.Or(s.aws.signedOut(ctx), err)
	}
	attributes := []string{props.Everything}
	if c.output.format != view.JSON && len(result.Identifiers()) > view.ShownInFull {
		attributes = nil
		for i := range view.ShownInFull {
			attributes = append(attributes, fmt.Sprint(i, ".", props.Everything))
		}
	}
	if detailed, err := resolve(f.expect(), attributes...); err == nil {
		result = detailed
	} else {
		// Some resources can be listed but not read.
		c.warn(diag.Diagnostic{Code: diag.NoValue, Cause: "some attributes are missing: " + diag.Of(err).Cause})
	}
	return matchesOf(result, f.picksOne()), nil
}

func matchesOf(result *resolver.Result, single bool) (matches []view.Match) {
	properties := result.Properties()
	for i, identifier := range result.Identifiers() {
		attribute := strconv.Itoa(i)
		if single {
			attribute = ""
		}
		// What Ref gives is not known for some types, and is then left out.
		ref, _ := result.Attribute(attribute)
		matches = append(matches, view.Match{Identifier: identifier, Ref: ref.Scalar(), Properties: properties[i]})
	}
	return matches
}

// missOf turns a lookup's failure to match into find's warning, whose advice has no Expect in it.
func missOf(q resolver.Query, failure diag.Diagnostic) diag.Diagnostic {
	fix := "Check the filters, the account and the region."
	if facts, ok := catalog.Find(q.Type); ok && facts.TagCaveat != "" && q.Properties.Get("Tags") != nil {
		fix = facts.TagCaveat + " " + fix
	}
	return diag.Diagnostic{Code: diag.NoMatch, Cause: failure.Cause, Fix: fix}
}

func pasteable(typeName string, properties *tree.Node, list bool) *tree.Node {
	short, isAWS := strings.CutPrefix(typeName, "AWS::")
	if !isAWS {
		short = "Resource"
		properties = tree.NewMap(slices.Insert(slices.Clone(properties.Fields), 0, tree.Field{Key: "TypeName", Value: tree.NewString(typeName)})...)
	}
	if list {
		properties = properties.With("Expect", tree.NewString("OneOrMore"))
	}
	lookup := tree.NewMap().With("Type", tree.NewString(cfn.LookupPrefix+short))
	if len(properties.Fields) > 0 {
		lookup = lookup.With("Properties", properties)
	}
	return lookup
}
