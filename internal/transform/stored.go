package transform

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// This file is about parameters of an SSM type, whose values are stored in the parameter store.

const storedType = "AWS::SSM::Parameter"

var (
	storedNameForm = regexp.MustCompile(`^(arn:[^:]+:ssm:[^:]*:[^:]*:parameter/.+|/[\w./-]+|[\w.-]+)$`)
	reservedName   = regexp.MustCompile(`(?i)^/?(aws|ssm)`)
)

// couldBeStoredName reports whether an SSM parameter could have that name. SSM denies a read of a name
// that it reserves, so a value such as "aws-prod" must not be tried as one.
func couldBeStoredName(text string) bool {
	return storedNameForm.MatchString(text) && (!reservedName.MatchString(text) || strings.HasPrefix(text, "/aws/service/"))
}

// fromStore returns the value of a parameter of an SSM type. AWS does not say whether
// a macro is given the name or the stored value, so the store is asked which it can be.
func (g *parameters) fromStore(name string, declaration cfn.Parameter, given *tree.Node) intrinsics.Answer {
	text := given.Scalar()
	if len(given.Elements()) == 1 {
		text = given.Items[0].Scalar()
	}
	isName := g.StoredNames || text != "" && text == declaration.Default().Scalar()
	switch {
	case couldBeStoredName(text):
	case isName:
		return failed(diag.InvalidParameter, "parameter "+name+" is "+query.Show(given)+", which no SSM parameter can be called",
			"Give the name under which the value is stored. SSM reserves the names that start with aws or ssm.")
	default:
		return known(given)
	}
	result, err := g.resolver.Resolve(g.ctx, resolver.Query{Type: storedType, Properties: storedQuery(tree.NewString(text)), Attributes: []string{"Value"}})
	var value *tree.Node
	exists := err == nil && len(result.Identifiers()) > 0
	switch {
	case exists && isName:
		value, err = result.Attribute("Value")
	case !isName && diag.Is(err, diag.AccessDenied):
		// The macro may read few parameters, but here it only matters whether there is one of that name.
		exists, err = g.mayBeStored(text)
	}
	switch {
	case err != nil:
		d := diag.Of(err)
		return failed(d.Code, "parameter "+name+" cannot be read from the parameter store: "+d.Cause, cmp.Or(d.Fix, "Try again, or pass the value in a parameter of type String."))
	case value == nil && isName:
		return failed(diag.InvalidParameter, "parameter "+name+" names the SSM parameter "+query.Show(given)+", which does not exist", "Check its spelling, the account and the region.")
	case !exists:
		return known(given)
	case !isName:
		return failed(diag.InvalidParameter, "parameter "+name+" is "+query.Show(given)+", which could be an SSM parameter's name or its value", "Read it with Lookup::SSM::Parameter instead.")
	}
	return known(value)
}

// mayBeStored tells from a listing, which holds no values, whether an SSM parameter may have that name.
func (g *parameters) mayBeStored(text string) (bool, error) {
	if strings.HasPrefix(text, "arn:") {
		// It may be another account's, which no listing shows.
		return true, nil
	}
	// SSM takes "size" and "/size" for one name, but lists a parameter only as it was written.
	bare := strings.TrimPrefix(text, "/")
	for _, name := range []string{"/" + bare, bare} {
		// Without the wildcard, the parameter would be read.
		like := tree.NewMap().With("Name", tree.NewMap().With("Like", tree.NewString(name+"*")))
		properties := tree.NewMap().With("Match", like).With("Expect", tree.NewString("ZeroOrMore"))
		result, err := g.resolver.Resolve(g.ctx, resolver.Query{Type: storedType, Properties: properties})
		if err != nil {
			return false, err
		}
		if slices.Contains(result.Identifiers(), name) {
			return true, nil
		}
	}
	return false, nil
}

func storedQuery(name *tree.Node) *tree.Node {
	return tree.NewMap(tree.Field{Key: "Identifier", Value: name}, tree.Field{Key: "Expect", Value: tree.NewString("ZeroOrOne")})
}

// storedLookups describes the reads that fromStore would make, so that a policy can allow them.
func (g *parameters) storedLookups() (lookups []Lookup) {
	for _, name := range slices.Sorted(maps.Keys(g.stored)) {
		t, _ := catalog.Find(storedType)
		identifier := &tree.Node{Kind: tree.Unknown}
		if given := g.stored[name]; given.IsScalar() && couldBeStoredName(given.Text) {
			identifier = tree.NewString(given.Text)
		}
		q, _ := query.Parse(t, storedQuery(identifier))
		lookups = append(lookups, Lookup{Lookup: impact.Lookup{Name: name, Type: storedType, Query: q}, Attributes: []string{"Value"}, Stored: true})
	}
	return lookups
}
