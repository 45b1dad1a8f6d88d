package adopt

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// lookup is one that the template may gain.
type lookup struct {
	// typeName is written without "AWS::".
	typeName   string
	properties *tree.Node
	// label and noun make its name: "prod" and "Vpc".
	label, noun string
	// parent, if set, finds the resource whose ID properties has at Match.parentPath.
	parent     *lookup
	parentPath string

	// name is set once the template uses it.
	name   string
	guards guards
}

func (l *lookup) test(path string, value *tree.Node) {
	section := "Match"
	if key, isTag := strings.CutPrefix(path, "Tags."); isTag {
		section, path = "Tags", key
	}
	l.properties = l.properties.With(section, l.properties.Get(section).With(path, value))
}

// reading is one value of a lookup.
type reading struct {
	lookup *lookup
	// attribute is "" for Ref. computed, if set, is the function that gives it.
	attribute string
	computed  *tree.Node
	// guess is the key of an output, if nothing but an import's name suggests it.
	guess string
}

// value returns the Ref or the Fn::GetAtt that reads it, once the lookup has its name.
func (r reading) value() *tree.Node {
	if r.computed != nil {
		return object("Fn::GetAtt", tree.NewList(tree.NewString(r.lookup.name), r.computed))
	}
	return referenceTo(intrinsics.Reference{Name: r.lookup.name, Attribute: r.attribute})
}

func referenceTo(r intrinsics.Reference) *tree.Node {
	if r.Attribute == "" {
		return ref(r.Name)
	}
	return object("Fn::GetAtt", tree.NewStrings([]string{r.Name, r.Attribute}))
}

// variable is value for the text of an Fn::Sub.
func (r reading) variable() string {
	return "${" + intrinsics.Reference{Name: r.lookup.name, Attribute: r.attribute}.String() + "}"
}

func object(key string, value *tree.Node) *tree.Node {
	return tree.NewMap(tree.Field{Key: key, Value: value})
}

func ref(name string) *tree.Node { return object("Ref", tree.NewString(name)) }

// lookups names the new lookups, and writes their declarations.
type lookups struct {
	// added has those that are used and not yet declared, each after its parent.
	added []*lookup
	// existing has the template's own lookups.
	existing []cfn.Declaration
	taken    map[string]bool
	// shared has the properties that each new lookup needs because of the template's settings.
	shared []tree.Field
	// keepAll is set if Keep goes in the template's settings.
	keepAll bool
}

const keepPolicy = "IfReplacing"

func newLookups(uses []Deployment) *lookups {
	root := uses[0].Today.Root
	ls := &lookups{existing: cfn.Declared(root).Lookups, taken: map[string]bool{}}
	for _, use := range uses {
		ls.reserveNames(use.Today.Root)
		ls.reserveNames(use.Today.Analysis.Unrolled())
	}

	settings := cfn.Settings(root)
	// The resources were found with the stack's own region and credentials.
	for _, setting := range []string{"Region", "RoleArn", "ExternalId"} {
		if settings.Get(setting) != nil {
			ls.shared = append(ls.shared, tree.Field{Key: setting, Value: ref("AWS::NoValue")})
		}
	}
	// As a setting, Keep would also hold the lookups that the template already has.
	switch keep := settings.Get("Keep"); {
	case keep == nil && !mayHaveLookups(root):
		ls.keepAll = true
	case keep.Scalar() != keepPolicy && keep.Scalar() != "Always":
		ls.shared = append(ls.shared, tree.Field{Key: "Keep", Value: tree.NewString(keepPolicy)})
	}
	return ls
}

// mayHaveLookups counts those that an earlier macro, or an include that was not read, could give to DataLookup.
func mayHaveLookups(root *tree.Node) bool {
	position := slices.IndexFunc(cfn.Transforms(root), cfn.IsMacro)
	return cfn.HasLookups(root) || position > 0 || position == 0 && root.Any(func(n *tree.Node) bool { return n.Get("Fn::Transform") != nil })
}

// reserveNames takes whatever a reference could mean: the names that are declared, the variables of Fn::Sub
// and of loops, and names that are only referred to, such as those of the resources that SAM generates.
func (ls *lookups) reserveNames(root *tree.Node) {
	reserveKeys := func(n *tree.Node) {
		cfn.EachEntry(n, nil, func(f tree.Field, _ []string) { ls.taken[f.Key] = true })
	}
	for _, section := range []string{"Parameters", "Conditions", "Resources"} {
		reserveKeys(root.Get(section))
	}
	new(intrinsics.Interpreter).References(root, nil, func(r intrinsics.Reference, _ tree.Origin) { ls.taken[r.Name] = true })
	root.Any(func(n *tree.Node) bool {
		if arguments := n.Get("Fn::Sub").Elements(); len(arguments) == 2 {
			reserveKeys(arguments[1])
		}
		intrinsics.Walk(n, nil, func(p intrinsics.Part) {
			if p.Role == intrinsics.LoopBody {
				ls.taken[p.Loops[0]] = true
			}
		})
		dependsOn := n.Get("DependsOn")
		for _, name := range append(slices.Clip(dependsOn.Elements()), dependsOn) {
			ls.taken[name.Scalar()] = true
		}
		return false
	})
}

// use notes that a place behind a guard reads a lookup. It names the lookup if it is new:
// as preferred, or else after its label.
func (ls *lookups) use(l *lookup, g guard, preferred string) {
	if l.parent != nil {
		ls.use(l.parent, g, "")
	}
	l.guards = l.guards.or(g)
	if l.name != "" {
		return
	}
	declaration := ls.declaration(l)
	if i := slices.IndexFunc(ls.existing, func(d cfn.Declaration) bool { return d.Loops == nil && d.Value.Equal(declaration) }); i >= 0 {
		l.name = ls.existing[i].Key
		return
	}
	if l.name = preferred; preferred == "" {
		l.name = ls.freshName(readableName(l.label, l.noun))
	}
	ls.added = append(ls.added, l)
}

func (ls *lookups) freshName(base string) string {
	name := base
	for i := 2; ls.taken[name]; i++ {
		name = base + strconv.Itoa(i)
	}
	ls.taken[name] = true
	return name
}

var (
	lettersAndDigits = regexp.MustCompile(`[A-Za-z0-9]+`)
	// unspellable matches the accents and letters that a logical ID cannot have. They do not end a word.
	unspellable = regexp.MustCompile(`[^\x00-\x7f\PL]|\pM`)
)

// readableName makes a logical ID of a label's first words: ProdVpc of "prod" or "prod-vpc", and AppImage of "app-20270101".
func readableName(label, noun string) string {
	const longest = 32
	name := ""
	for _, word := range lettersAndDigits.FindAllString(unspellable.ReplaceAllString(norm.NFD.String(label), ""), -1) {
		startsWithDigit := word[0] <= '9'
		if name != "" && (len(name)+len(word) > longest || startsWithDigit && len(word) > 2) {
			break
		}
		if name != "" || !startsWithDigit {
			name += strings.ToUpper(word[:1]) + word[1:min(len(word), longest)]
		}
	}
	if name == "" && noun == "" {
		return "Lookup"
	}
	if strings.Contains(strings.ToLower(name), strings.ToLower(noun)) {
		return name
	}
	return name + noun
}

func (ls *lookups) declaration(l *lookup) *tree.Node {
	properties := l.properties
	if l.parent != nil {
		properties = properties.With("Match", properties.Get("Match").With(l.parentPath, ref(l.parent.name)))
	}
	for _, f := range ls.shared {
		if properties.Get(f.Key) == nil {
			properties = properties.With(f.Key, f.Value)
		}
	}
	return object("Type", tree.NewString(cfn.LookupPrefix+l.typeName)).With("Properties", properties)
}

// declare returns the new entries of Resources and of Conditions. A lookup that only conditional places use gets
// their condition, since what it finds need not exist in an environment where they are switched off.
func (ls *lookups) declare() (resources, conditions []tree.Field) {
	for _, l := range ls.added {
		declaration := ls.declaration(l)
		if test := l.guards.condition(); test != nil {
			condition := test.Get("Condition").Scalar()
			if condition == "" {
				condition = ls.freshName("Needs" + l.name)
				conditions = append(conditions, tree.Field{Key: condition, Value: test})
			}
			declaration = inserted(declaration, 1, tree.Field{Key: "Condition", Value: tree.NewString(condition)})
		}
		resources = append(resources, tree.Field{Key: l.name, Value: declaration})
	}
	return resources, conditions
}

// inserted returns a map, which may be absent, with new fields at an index.
func inserted(n *tree.Node, index int, fields ...tree.Field) *tree.Node {
	return tree.NewMap(slices.Insert(slices.Clone(n.Entries()), index, fields...)...)
}
