package native_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

// TestConformance holds every reader to the same rules, on its sample.
func TestConformance(t *testing.T) {
	for _, r := range sampled() {
		t.Run(strings.TrimPrefix(r.Name, "AWS::"), func(t *testing.T) {
			t.Parallel()
			s := sampleOf(t, r)
			t.Run("values", s.checkValues)
			t.Run("pages", s.checkPages)
			t.Run("not found", s.checkNotFound)
			t.Run("actions", s.checkActions)
			t.Run("narrowing", s.checkNarrowing)
			t.Run("denial", s.checkDenial)
			t.Run("each denial", s.checkEachDenial)
			t.Run("independence", s.checkIndependence)
			t.Run("recordings", s.checkRecordings)
		})
	}
}

// checkValues shows that each row gives what the World holds, in the shape that the catalog has.
func (s sample) checkValues(t *testing.T) {
	a := s.start(t)
	values := a.values()
	for _, row := range s.Rows() {
		shape, seen := s.facts.Root.Fields[row.Name], false
		if shape == nil {
			t.Errorf("the schema lacks %s, so its row needs a Shape", row.Name)
			continue
		}
		for id, properties := range values {
			got := properties.Get(row.Name)
			if got == nil && slices.Contains(s.facts.AlwaysPresent, row.Name) {
				t.Errorf("%s lacks %s, which would count as unread: use orNull", id, row.Name)
			} else if got.Is(tree.Null) {
				got = nil
			}
			seen = seen || got != nil
			if !fits(got, shape) {
				t.Errorf("%s of %s does not have its declared shape: %s", row.Name, id, got.JSON())
			}
			if want := a.fake.Properties(s.Name, id).Get(row.Name); want != nil && s.normal(row.Name, got) != s.normal(row.Name, want) {
				t.Errorf("%s of %s is %s, but the World has %s", row.Name, id, got.JSON(), want.JSON())
			}
		}
		if !seen {
			t.Errorf("no resource of the sample has %s", row.Name)
		}
	}
}

// normal spells a property as a lookup would see it.
func (s sample) normal(name string, value *tree.Node) string {
	if value = props.Normal(value, s.facts.Root.Fields[name]); name == s.facts.Tags {
		value = props.SortedTags(value)
	}
	return string(value.JSON())
}

func fits(value *tree.Node, shape *catalog.Property) bool {
	switch {
	case value == nil:
		return true
	case shape == nil:
		return false
	case shape.Kind == catalog.Any:
		return true
	case shape.Kind == catalog.Scalar:
		return value.IsScalar()
	case shape.Kind == catalog.List:
		return value.Is(tree.List) && !slices.ContainsFunc(value.Items, func(item *tree.Node) bool { return !fits(item, shape.Item) })
	}
	return value.Is(tree.Map) && !slices.ContainsFunc(value.Fields, func(f tree.Field) bool {
		return !fits(f.Value, cmp.Or(shape.Fields[f.Key], shape.Item))
	})
}

// checkPages shows that a listing is whole however it is cut, or else fails.
func (s sample) checkPages(t *testing.T) {
	for name, behaviour := range map[string]fakeaws.Behaviour{
		"one page":          {},
		"empty first page":  {PageSize: 1, EmptyFirstPage: true},
		"overlapping pages": {PageSize: 1, OverlapPages: true},
		"repeated token":    {PageSize: 1, RepeatToken: true},
	} {
		a := s.start(t, func(w *fakeaws.World) { w.Behaviour = behaviour })
		ids, err := a.list(a.source())
		if behaviour.RepeatToken && codeOf(err) == diag.IncompleteSearch {
			continue
		}
		if err != nil || !slices.Equal(ids, s.listed) {
			t.Errorf("%s: listed %q, %v; want %q", name, ids, err, s.listed)
		}
	}
}

func codeOf(err error) diag.Code {
	if failed := (diag.Diagnostic{}); errors.As(err, &failed) {
		return failed.Code
	}
	return ""
}

func (s sample) checkNotFound(t *testing.T) {
	a := s.start(t)
	if _, err := a.get(a.source(), s.missing); !errors.Is(err, resolver.ErrNotFound) {
		t.Errorf("reading %s gave %v", s.missing, err)
	}
}

// checkActions shows that every property gets settled, by no other calls than those declared,
// and to the same value after a listing as without one.
func (s sample) checkActions(t *testing.T) {
	a := s.start(t)
	for _, property := range append(slices.Sorted(maps.Keys(s.facts.Root.Fields)), "*") {
		var answers []string
		for _, list := range []bool{false, true} {
			from := a.source()
			if list {
				_, _ = a.list(from) // checkPages checks it
			}
			got, err := a.get(from, s.listed[0], property)
			if err != nil || !got.Complete && !slices.Contains(got.Settled, property) {
				t.Fatalf("%s is not settled: %v", property, err)
			}
			answers = append(answers, string(got.Properties.JSON()))
			allowed, cloudControl := s.Actions(list, !list, []string{property})
			if cloudControl {
				allowed = append(allowed, "cloudformation:GetResource")
			}
			for action := range a.fake.Stats().Calls {
				if !slices.Contains(allowed, action) {
					t.Errorf("%s (after a listing: %t) called %s, but only %v are declared", property, list, action, allowed)
				}
			}
		}
		if answers[0] != answers[1] {
			t.Errorf("reading %s gives %s, but after a listing %s", property, answers[0], answers[1])
		}
	}
}

// checkNarrowing shows that each filter keeps the resources that match it, by value and by pattern, and leaves some other out.
func (s sample) checkNarrowing(t *testing.T) {
	if len(s.facts.Narrowable) == 0 {
		t.Skip("the reader has no filters")
	}
	a := s.start(t)
	narrows := map[string]bool{}
	for id, properties := range a.values() {
		for _, n := range s.narrowings(properties) {
			tests := []resolver.Narrowing{n, {Path: n.Path, Values: []string{"another", n.Values[0]}}}
			if value := []rune(n.Values[0]); len(value) > 1 && !slices.Contains(s.facts.DNSNames, n.Path) {
				for _, pattern := range []string{string(value[:len(value)-1]) + "*", "?" + string(value[1:])} {
					tests = append(tests, resolver.Narrowing{Path: n.Path, Values: []string{pattern}, Like: true})
				}
			}
			for _, test := range tests {
				ids, err := a.list(a.source(), test)
				if !slices.Contains(ids, id) {
					t.Errorf("narrowed by %+v, the listing lacks %s: %q, %v", test, id, ids, err)
				}
				path := test.Path
				if strings.HasPrefix(path, "Tags.") {
					path = "Tags"
				}
				narrows[path] = narrows[path] || len(ids) < len(s.listed)
			}
		}
	}
	for _, path := range s.facts.Narrowable {
		if !narrows[path] {
			t.Errorf("no value of %s left a resource of the sample out", path)
		}
	}
}

// checkDenial shows that a denial is never taken for an absence.
func (s sample) checkDenial(t *testing.T) {
	a := s.start(t, func(w *fakeaws.World) { w.Deny = []string{"*"} })
	_, listing := a.list(a.source())
	_, reading := a.get(a.source(), s.listed[0])
	for err, actions := range map[error][]string{listing: s.ListActions, reading: s.ReadActions} {
		if codeOf(err) != diag.AccessDenied || !slices.ContainsFunc(actions, func(action string) bool { return strings.Contains(err.Error(), action+" ") }) {
			t.Errorf("got %v, want a denial of one of %v", err, actions)
		}
	}
}

// checkEachDenial shows that a type has one behaviour whatever the role: denied any one call, a lookup fails or gives what it always does.
func (s sample) checkEachDenial(t *testing.T) {
	read := func(a account) (string, error) {
		ids, listing := a.list(a.source())
		whole, reading := a.get(a.source(), s.listed[0], "*")
		return fmt.Sprint(ids, string(whole.Properties.JSON())), cmp.Or(listing, reading)
	}
	want, err := read(s.start(t))
	if err != nil {
		t.Fatal(err)
	}
	actions, _ := s.Actions(true, true, []string{"*"})
	for _, action := range actions {
		got, err := read(s.start(t, func(w *fakeaws.World) { w.Deny = []string{action} }))
		if err == nil && got != want || err != nil && (codeOf(err) != diag.AccessDenied || !strings.Contains(err.Error(), "datalookup policy")) {
			t.Errorf("denied %s, got %s, %v; want a denial or %s", action, got, err, want)
		}
	}
}

// checkIndependence shows that a lookup's answer is the same alone as among any others, in any order.
func (s sample) checkIndependence(t *testing.T) {
	a := s.start(t)
	queries := s.queries(a.values())
	answer := func(r *resolver.Resolver, q resolver.Query) string {
		result, err := r.Resolve(t.Context(), q)
		if err != nil {
			return err.Error()
		}
		text := fmt.Sprint(result.Identifiers())
		for _, attribute := range q.Attributes {
			value, err := result.Attribute(attribute)
			text += fmt.Sprintf(" %s %v", value.JSON(), err)
		}
		return text
	}
	alone, found := make([]string, len(queries)), 0
	for i, q := range queries {
		if alone[i] = answer(resolver.New(a.source(), fakeaws.DefaultRegion), q); strings.HasPrefix(alone[i], "[") && !strings.HasPrefix(alone[i], "[]") {
			found++
		}
	}
	if 3*found < len(queries) {
		t.Fatalf("only %d of %d lookups found anything, which proves little: %q", found, len(queries), alone)
	}
	for seed := range uint64(6) {
		shared := resolver.New(a.source(), fakeaws.DefaultRegion)
		var running sync.WaitGroup
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(queries)) {
			running.Go(func() {
				if got := answer(shared, queries[i]); got != alone[i] {
					t.Errorf("seed %d: %s gives %s alone, but %s among others", seed, queries[i].Properties.JSON(), alone[i], got)
				}
			})
			if seed%2 == 0 {
				running.Wait() // one after another
			}
		}
		running.Wait()
	}
}

// queries returns lookups by identifier, by each filter and by none. Each uses one property, drawn with a fixed seed.
func (s sample) queries(values map[string]*tree.Node) (queries []resolver.Query) {
	random, rows := rand.New(rand.NewPCG(1, 0)), s.Rows()
	add := func(properties *tree.Node) {
		if properties.Get("Identifier") == nil {
			properties = properties.With("Expect", tree.NewString("ZeroOrMore")).With("ResourceModel", s.model)
		}
		if s.owners != nil {
			properties = properties.With("Owners", tree.NewStrings(s.owners))
		}
		queries = append(queries, resolver.Query{Type: s.Name, Properties: properties, Attributes: []string{rows[random.IntN(len(rows))].Name}})
	}
	one := func(key string, value *tree.Node) *tree.Node { return tree.NewMap().With(key, value) }
	for _, id := range s.listed {
		add(tree.NewMap())
		add(one("Identifier", tree.NewString(id)))
		for _, n := range s.narrowings(values[id]) {
			test := tree.NewString(n.Values[0])
			if random.IntN(2) == 0 {
				test = one("Like", tree.NewString(n.Values[0]+"*"))
			}
			if key, isTag := strings.CutPrefix(n.Path, "Tags."); isTag {
				add(one("Tags", one(key, test)))
			} else {
				add(one("Match", one(n.Path, test)))
			}
		}
	}
	return queries
}
