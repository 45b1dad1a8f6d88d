package adopt

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// finder chooses the lookup for a resource: the plainest filter that matches it, and nothing else, today.
type finder struct {
	*run
	uses []Deployment
	// stack stands for the account and the region.
	stack *stack.Stack
	// found has the lookups by type, region and identifier, so that a resource has one however it is named.
	found map[string]*lookup
	// others has those that are not of one resource.
	others []*lookup
	// own has, for each stack, the physical IDs of its root's resources and of those nested in it, once they are read.
	own map[*stack.Stack]map[string]bool
}

func newFinder(r *run, uses []Deployment) *finder {
	return &finder{run: r, uses: uses, stack: uses[0].Deployed, found: map[string]*lookup{}, own: map[*stack.Stack]map[string]bool{}}
}

// once returns a lookup, or the earlier one that asks the same.
func (f *finder) once(l *lookup) *lookup {
	for _, other := range f.others {
		if other.typeName == l.typeName && other.parent == l.parent && other.properties.Equal(l.properties) {
			return other
		}
	}
	f.others = append(f.others, l)
	return l
}

// refusal is why an ID stays as it is. Any other error ends the command.
type refusal string

func (r refusal) Error() string { return string(r) }

// find returns the lookup whose attribute gives the text of an ID.
func (f *finder) find(named id) (*lookup, error) {
	identifier, err := f.locate(named)
	if err != nil {
		return nil, err
	}
	for _, use := range f.uses {
		switch own, err := f.isOwn(use.Deployed, identifier, named.text); {
		case err != nil:
			return nil, err
		case own && (use.Deployed.ParentID != "" || use.Today.Parent != nil):
			return nil, refusal("a stack with the same root created it, so a first deployment could not look it up")
		case own:
			return nil, refusal("this stack created it, so refer to that resource with Ref or Fn::GetAtt")
		}
	}
	key := named.typeName + " " + cmp.Or(named.region, f.stack.Region) + " " + identifier
	if f.found[key] == nil {
		if f.found[key], err = f.choose(named, identifier); err != nil {
			return nil, err
		}
	}
	return f.found[key], nil
}

// locate returns the identifier of the resource that an ID names, if a lookup of it would give that very text.
func (f *finder) locate(named id) (string, error) {
	if named.account != "" && named.account != f.stack.AccountID {
		return "", refusal("it belongs to account " + named.account + ", where a lookup needs a RoleArn")
	}
	result, err := f.resolve(named.typeName, f.byID(named).With("Expect", tree.NewString("ZeroOrOne")), named.attribute)
	if err == nil && len(result.Identifiers()) == 0 {
		return "", refusal("there is no such " + named.typeName + " in " + f.stack.AccountID + "/" + cmp.Or(named.region, f.stack.Region))
	}
	var value *tree.Node
	if err == nil {
		value, err = result.Attribute(named.attribute)
	}
	switch {
	case err != nil:
		return "", couldNotRead(err)
	case value.Scalar() != named.text:
		return "", refusal("a lookup would spell it " + value.Scalar() + ", which would be a change")
	}
	return result.Identifiers()[0], nil
}

// couldNotRead makes a refusal of a failure that would be the same tomorrow. Any other, such as an outage,
// ends the command, because it must not decide which lookup is written.
func couldNotRead(err error) error {
	failure := diag.Of(err)
	if !slices.Contains([]diag.Code{diag.AccessDenied, diag.Ambiguous, diag.HiddenData, diag.InvalidLookup, diag.NoValue, diag.Secret}, failure.Code) {
		return err
	}
	return refusal(strings.TrimSuffix("it could not be looked up: "+failure.Cause+". "+failure.Fix, ". "))
}

// isOwn reports whether any of the IDs is that of a stack's root, or of something that is deployed with it.
func (f *finder) isOwn(deployed *stack.Stack, ids ...string) (_ bool, err error) {
	if f.own[deployed] == nil {
		root := deployed
		for root.ParentID != "" {
			if root, err = root.Stack(f.ctx, root.ParentID); err != nil {
				return false, err
			}
		}
		own := map[string]bool{root.ID: true}
		if err := f.readOwn(root, own); err != nil {
			return false, err
		}
		f.own[deployed] = own
	}
	return slices.ContainsFunc(ids, func(id string) bool { return f.own[deployed][id] }), nil
}

func (f *finder) readOwn(stack *stack.Stack, own map[string]bool) error {
	ids, err := stack.PhysicalIDs(f.ctx)
	if err != nil {
		return err
	}
	for _, physical := range ids {
		name, _ := arn.Parse(physical)
		nested := !own[physical] && name.Service == "cloudformation" && strings.HasPrefix(name.Resource, "stack/")
		if own[physical] = true; !nested {
			continue
		}
		// A custom resource may have any physical ID, even that of a stack which is not there or not nested.
		child, err := stack.Stack(f.ctx, physical)
		if err == nil && child.ParentID == stack.ID {
			err = f.readOwn(child, own)
		}
		if err != nil && !diag.Is(err, diag.NoStack) {
			return err
		}
	}
	return nil
}

func (f *finder) resolve(typeName string, properties *tree.Node, attributes ...string) (*resolver.Result, error) {
	return f.resolver.Resolve(f.ctx, resolver.Query{Type: "AWS::" + typeName, Properties: properties, Attributes: attributes})
}

// attribute reads one value of a stack or an export. It is nil if there is none.
func (f *finder) attribute(typeName, identifier, attribute string) (*tree.Node, error) {
	result, err := f.resolve(typeName, object("Identifier", tree.NewString(identifier)), attribute)
	var value *tree.Node
	if err == nil {
		value, err = result.Attribute(attribute)
	}
	if err != nil && !errors.Is(err, resolver.ErrNoValue) {
		return nil, couldNotRead(err)
	}
	return value, nil
}

// inRegion returns the properties that say where a resource is, such as CloudFront's certificate in us-east-1.
func (f *finder) inRegion(named id) *tree.Node {
	if named.region == "" || named.region == f.stack.Region {
		return tree.NewMap()
	}
	return object("Region", tree.NewString(named.region))
}

func (f *finder) byID(named id) *tree.Node {
	if named.findBy != "" {
		return f.inRegion(named).With("Match", object(named.findBy, tree.NewString(named.key)))
	}
	return f.inRegion(named).With("Identifier", tree.NewString(named.key))
}

// errUnusable means that a filter does not suit a resource, which lacks a value for it or shares that value.
var errUnusable = errors.New("the filter does not single out the resource")

func (f *finder) choose(named id, identifier string) (*lookup, error) {
	var failure error
	for _, candidate := range named.filters {
		l, err := f.describe(named, identifier, candidate)
		if err == nil {
			err = f.checkUnique(l, named, identifier)
		}
		if err == nil {
			return l, nil
		}
		if errors.Is(err, errUnusable) {
			continue
		}
		if errors.Is(err, errGenerated) {
			failure = err
			continue
		}
		if err = couldNotRead(err); !errors.As(err, new(refusal)) {
			return nil, err
		}
		failure = cmp.Or(failure, err)
	}
	switch {
	case failure != nil:
		return nil, failure
	case slices.ContainsFunc(named.filters, func(candidate filter) bool { return slices.Contains(candidate.match, nameTag) }):
		return nil, refusal("only its ID tells it from others, so give it a Name tag of its own and run adopt again")
	}
	return nil, refusal("only its ID tells it from others")
}

func (f *finder) checkUnique(l *lookup, named id, identifier string) error {
	result, err := f.resolve(l.typeName, l.properties.With("Expect", tree.NewString("ZeroOrMore")), named.attribute)
	switch {
	case err != nil:
		return err
	case slices.Equal(result.Identifiers(), []string{identifier}):
		return nil
	case slices.Contains(result.Identifiers(), identifier), f.leftOutOfSearches(named):
		return errUnusable
	}
	return diag.Diagnostic{
		Code: diag.AWSFailure, Cause: "AWS has " + identifier + ", but left it out of a search for its own values", Fix: "Run adopt again.",
	}
}

// leftOutOfSearches reports whether an implied filter hides the resource from every search, as it does an ACME certificate.
func (f *finder) leftOutOfSearches(named id) bool {
	facts, ok := catalog.Find("AWS::" + named.typeName)
	return ok && slices.ContainsFunc(facts.Implied, func(filter catalog.Implied) bool {
		if !filter.SearchOnly {
			return false
		}
		value, err := f.read(named, filter.Path)
		return err == nil && (slices.Contains(filter.Except, value.Text) || filter.Only != nil && !slices.Contains(filter.Only, value.Text))
	})
}

// describe returns the lookup that tests a filter's properties for the values that the resource has.
func (f *finder) describe(named id, identifier string, candidate filter) (*lookup, error) {
	l := &lookup{typeName: named.typeName, noun: named.noun, properties: f.inRegion(named)}
	if facts, ok := catalog.Find("AWS::" + named.typeName); ok && facts.NeedsOwners {
		owner, err := f.owner(named, facts)
		if err != nil {
			return nil, err
		}
		l.properties = l.properties.With("Owners", tree.NewStrings([]string{owner}))
	}
	if candidate.alias || candidate.identifier != "" {
		name, err := f.name(named, identifier, candidate)
		if err != nil {
			return nil, err
		}
		l.properties, l.label = l.properties.With("Identifier", name), strings.TrimPrefix(name.Text, "alias/")
	}
	if candidate.flag != "" {
		if value, err := f.read(named, candidate.flag); err != nil || value.Text != "true" {
			return nil, cmp.Or(err, errUnusable)
		}
		l.test(candidate.flag, tree.NewBool(true))
		l.label = "default"
	}
	for _, path := range candidate.match {
		value, err := f.read(named, path)
		if err != nil {
			return nil, err
		}
		l.test(path, value)
		if err := f.describePart(l, named, path, value); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// describePart adds one tested value to a lookup's label or, if it is the ID of another resource, makes that the parent.
func (f *finder) describePart(l *lookup, named id, path string, value *tree.Node) error {
	parent, ok := f.kinds.identify(value.Text, "")
	if !ok || !strings.HasSuffix(path, "Id") && !strings.HasSuffix(path, "Arn") {
		if value.Is(tree.String) && path != "CidrBlock" {
			l.label += " " + strings.TrimPrefix(value.Text, "com.amazonaws."+f.stack.Region+".")
		}
		return nil
	}
	parent.region = named.region
	found, err := f.find(parent)
	if errors.As(err, new(refusal)) && !errors.Is(err, errGenerated) {
		return errUnusable
	}
	if l.parent, l.parentPath = found, path; err == nil && l.label == "" {
		l.label = found.label
	}
	return err
}

// read returns a value of a resource, if a template can hold it as plain text.
func (f *finder) read(named id, path string) (*tree.Node, error) {
	result, err := f.resolve(named.typeName, f.byID(named), path)
	var value *tree.Node
	if err == nil {
		value, err = result.Attribute(path)
	}
	switch {
	case err != nil && !errors.Is(err, resolver.ErrNoValue):
		return nil, err
	// Whoever can set a tag must not get a dynamic reference into the template, or an escape sequence into the diff.
	case value.Scalar() == "", strings.Contains(value.Text, "{{"), strings.ContainsFunc(value.Text, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return nil, errUnusable
	case isGenerated(value.Text) && !strings.HasSuffix(path, "Id") && !strings.HasSuffix(path, "Arn"):
		return nil, errGenerated
	}
	return &tree.Node{Kind: value.Kind, Text: value.Text}, nil
}

func (f *finder) name(named id, identifier string, candidate filter) (*tree.Node, error) {
	if !candidate.alias {
		return f.read(named, candidate.identifier)
	}
	aliases, err := f.resolve("KMS::Alias", f.inRegion(named).With("Match", object("TargetKeyId", tree.NewString(identifier))).With("Expect", tree.NewString("ZeroOrMore")))
	if err != nil || len(aliases.Identifiers()) == 0 {
		return nil, cmp.Or(err, errUnusable)
	}
	return tree.NewString(aliases.Identifiers()[0]), nil
}

// owner returns what Owners calls the account that published an image or a snapshot.
func (f *finder) owner(named id, facts *catalog.Type) (string, error) {
	const aliasPath = "ImageOwnerAlias"
	if facts.Root.Fields[aliasPath] != nil {
		// Only this alias names one publisher. Anyone can sell on the marketplace.
		switch alias, err := f.read(named, aliasPath); {
		case err != nil && !errors.Is(err, errUnusable):
			return "", err
		case alias.Scalar() == "amazon":
			return alias.Text, nil
		}
	}
	owner, err := f.read(named, "OwnerId")
	if owner.Scalar() == f.stack.AccountID {
		return "self", err
	}
	return owner.Scalar(), err
}
