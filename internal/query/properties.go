package query

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

var (
	regionForm = regexp.MustCompile(`^[a-z]{2,}(-[a-z]+)+-\d+$`)
	// roleForm has no *, ? or $, with which the ARN would stand for many roles in a policy.
	roleForm  = regexp.MustCompile(`^arn:[a-z-]+:iam::\d{12}:role/[^*?$[:^graph:]]+$`)
	ownerForm = regexp.MustCompile(`^(\d{12}|self|amazon|aws-marketplace)$`)
)

func (p *parser) property(f tree.Field) {
	switch f.Key {
	case "Identifier":
		p.identifier(f)
	case "Tags":
		p.Filters = append(p.Filters, p.tagClauses(f)...)
	case "Match":
		p.Filters = append(p.Filters, p.clauses(f)...)
	case "Assert":
		p.Asserts = p.clauses(f)
	case "Where":
		if e := p.expression(f, "Where"); e != nil {
			p.Filters = append(p.Filters, &Clause{Section: "Where", Reads: e.Names, Line: int(f.Origin.Line), where: e, tags: p.tagTestsIn(e)})
		}
	case "ResourceModel":
		p.Model = p.object(f)
	case "Owners":
		p.owners(f)
	case "Expect":
		p.expect(f)
	case "SortBy":
		p.SortBy = p.scalarPath(f)
	case "Limit":
		p.limit(f)
	case "OnePer":
		p.OnePer = p.scalarPath(f)
	case "Search":
		if p.Search = p.text(f); p.Search != TagIndex && p.Search != "" {
			p.fail(f.Origin, "Use TagIndex, or remove Search.", "Search cannot be %s", Show(f.Value))
		}
	case "AssertUnique":
		p.AssertUnique = p.scalarPath(f)
	case "Pick":
		if p.Pick = Pick(p.text(f)); p.Pick != First && p.Pick != Last && p.Pick != "" {
			p.fail(f.Origin, "Use First or Last.", "Pick cannot be %s", p.Pick)
		}
	case "Default":
		if properties := p.object(f); properties != nil {
			p.Default = defaultResource(p.Type, properties)
		}
	case "Attributes":
		p.attributes(f)
	case "Region":
		p.Region = p.formed(f, regionForm, "a region's name, such as eu-west-1")
	case "RoleArn":
		p.RoleArn = p.formed(f, roleForm, "a role's ARN, such as arn:aws:iam::111122223333:role/Reader")
	case "ExternalId":
		if p.ExternalID = p.text(f); !p.Has("RoleArn") {
			p.fail(f.Origin, "Add RoleArn, or remove ExternalId.", "ExternalId needs RoleArn")
		}
	}
}

func (p *parser) text(f tree.Field) string {
	if f.Value.Scalar() == "" && !f.Value.Is(tree.Unknown) {
		p.fail(f.Origin, "To leave it out under a condition, use AWS::NoValue.", "%s must be a string that is not empty", f.Key)
	}
	return f.Value.Scalar()
}

func (p *parser) formed(f tree.Field, pattern *regexp.Regexp, form string) string {
	text := p.text(f)
	if text != "" && !pattern.MatchString(text) {
		p.fail(f.Origin, "", "%s %q is not %s", f.Key, diag.Clip(text, 80), form)
		return ""
	}
	return text
}

func (p *parser) object(f tree.Field) *tree.Node {
	if len(f.Value.Entries()) == 0 {
		p.fail(f.Origin, "", "%s must be a map that is not empty", f.Key)
		return nil
	}
	return f.Value
}

func (p *parser) scalarPath(f tree.Field) string {
	path := p.text(f)
	if path == "" || !p.checkPathPieces(f.Value.Pieces(), f.Origin) {
		return ""
	}
	if kind := p.path(path, f.Origin).Kind(); kind == tree.List || kind == tree.Map {
		p.fail(f.Origin, "Name a single value inside it.", "%s needs a single value, but %s is a list or an object", f.Key, path)
	}
	return path
}

func (p *parser) expression(f tree.Field, label string) *props.Expression {
	source := p.expressionText(f, label)
	if source == "" {
		return nil
	}
	e, err := props.Compile(source)
	if err != nil {
		p.fail(f.Origin, "Correct the JMESPath.", "%s is refused: %v", label, err)
		return nil
	}
	if inPatterns(f.Value.Pieces(), e) {
		p.unsafe(f.Origin, "Write the pattern yourself. A looked-up replacement can be an input of a Lookup::Values, where it stands only for itself.",
			"looked-up text would act as a part of the pattern or the replacement of regex_replace() in %s", label)
		return nil
	}
	for _, name := range e.Names {
		if strings.Contains(name, ".") {
			p.fail(f.Origin, "In JMESPath a quoted name is one key; take the quotes away.", "%s names %q, which is no property", label, name)
		} else if name != props.Everything {
			p.path(name, f.Origin)
		}
	}
	return e
}

func (p *parser) attributes(f tree.Field) {
	p.Attributes = map[string]*props.Expression{}
	for _, a := range p.object(f).Entries() {
		if p.newName(a, "a new attribute") {
			p.Attributes[a.Key] = p.expression(a, "attribute "+a.Key)
		}
	}
}

// newName reports whether Fn::GetAtt could read a key without taking it for something else.
func (p *parser) newName(f tree.Field, what string) bool {
	reserved, fix := []string{"Lookup", "Ref", "Tags"}, "Choose a name that has no dot and is no number, no property of the type, and not Lookup, Ref or Tags."
	if p.Type.Name == cfn.ValuesType {
		reserved, fix = reserved[:2], "Choose a name that has no dot and is no number, and not Lookup or Ref."
	}
	_, isIndex := props.Index(f.Key)
	if isIndex || f.Key == "" || strings.Contains(f.Key, ".") || p.Type.Root.Fields[f.Key] != nil || slices.Contains(reserved, f.Key) {
		p.fail(f.Origin, fix, "%q cannot name %s", f.Key, what)
		return false
	}
	return true
}

func (p *parser) owners(f tree.Field) {
	if !p.Type.NeedsOwners {
		p.fail(f.Origin, "Remove it; to test an owner, use Match.", "Owners is only for images and EBS snapshots")
		return
	}
	owners := f.Value.Elements()
	if len(owners) == 0 {
		owners = []*tree.Node{f.Value}
	}
	for _, owner := range owners {
		p.Owners = append(p.Owners, p.formed(tree.Field{Key: "the owner", Value: owner, Origin: f.Origin}, ownerForm,
			"self, amazon, aws-marketplace or an account ID of 12 digits, in quotes so that it keeps a leading zero"))
	}
	slices.Sort(p.Owners)
	p.Owners = slices.Compact(p.Owners)
}

func (p *parser) limit(f tree.Field) {
	limit, err := strconv.Atoi(f.Value.Scalar())
	if err != nil || limit < 1 {
		p.fail(f.Origin, "To leave it out under a condition, use AWS::NoValue.", "Limit must be a whole number from 1 up, not %s", Show(f.Value))
		return
	}
	p.Limit = limit
}

func (p *parser) expect(f tree.Field) {
	const choices = "Use One, ZeroOrOne, OneOrMore, ZeroOrMore, or a map with Min, Max or both."
	switch text := f.Value.Scalar(); {
	case text == "One":
	case text == "ZeroOrOne":
		p.Expect = Expect{Max: 1}
	case text == "OneOrMore":
		p.Expect = Expect{Min: 1, Max: Unlimited, List: true}
	case text == "ZeroOrMore":
		p.Expect = Expect{Max: Unlimited, List: true}
	case len(f.Value.Entries()) > 0:
		p.bounds(f)
	default:
		p.fail(f.Origin, diag.Suggest(text, []string{"One", "ZeroOrOne", "OneOrMore", "ZeroOrMore"}, choices), "Expect cannot be %s", Show(f.Value))
		// Whatever was meant, the other properties should not be blamed for it.
		p.written = p.written.With("Expect", &tree.Node{Kind: tree.Unknown})
	}
}

func (p *parser) bounds(f tree.Field) {
	p.Expect = Expect{Max: Unlimited, List: true}
	for _, bound := range f.Value.Fields {
		count, err := strconv.Atoi(bound.Value.Scalar())
		switch {
		case bound.Key != "Min" && bound.Key != "Max":
			p.fail(bound.Origin, "Use Min, Max or both.", "Expect has no key %s", bound.Key)
		case bound.Value.Is(tree.Unknown):
		case err != nil || count < 0:
			p.fail(bound.Origin, "", "Expect's %s must be a whole number from 0 up, not %s", bound.Key, Show(bound.Value))
		case bound.Key == "Min":
			p.Expect.Min = count
		default:
			p.Expect.Max = count
		}
	}
	if p.Expect.Min > p.Expect.Max {
		p.fail(f.Origin, "", "Expect's Min is more than its Max")
	}
}

// Show returns a value as a message quotes it.
func Show(n *tree.Node) string {
	const longest = 80
	switch {
	case n == nil:
		return "nothing"
	case n.Scalar() != "":
		return diag.Clip(n.Text, longest)
	}
	return diag.Clip(string(n.JSON()), longest)
}
