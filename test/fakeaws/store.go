package fakeaws

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// kind is a resource type as one World has it.
type kind struct {
	*catalog.Type
	settings Type
}

// kind returns nil for a type that is not in the registry.
func (s *Server) kind(name string) (*kind, error) {
	return s.kinds.Do(name, func() (*kind, error) {
		settings := s.world.Types[name]
		settings.Behaviour = settings.over(s.world.Behaviour)
		if !slices.Contains([]string{"", "Identifiers", "Whole"}, settings.List) {
			return nil, fmt.Errorf("the value of List is Identifiers or Whole, not %q", settings.List)
		}
		if settings.Schema != nil {
			t, err := catalog.FromSchema(settings.Schema.JSON())
			return &kind{t, settings}, err
		}
		if t, ok := catalog.Find(name); ok {
			return &kind{t, settings}, nil
		}
		return nil, nil
	})
}

func (b Behaviour) over(base Behaviour) Behaviour {
	return Behaviour{
		List:            cmp.Or(b.List, base.List),
		ListProperties:  slices.Concat(b.ListProperties, base.ListProperties),
		PageSize:        cmp.Or(b.PageSize, base.PageSize),
		CutOffAt:        cmp.Or(b.CutOffAt, base.CutOffAt),
		EmptyFirstPage:  b.EmptyFirstPage || base.EmptyFirstPage,
		RepeatToken:     b.RepeatToken || base.RepeatToken,
		OverlapPages:    b.OverlapPages || base.OverlapPages,
		IgnoreModel:     b.IgnoreModel || base.IgnoreModel,
		IgnoreNarrowing: b.IgnoreNarrowing || base.IgnoreNarrowing,
		EchoIdentifier:  b.EchoIdentifier || base.EchoIdentifier,
		HideTags:        b.HideTags || base.HideTags,
		HideSystemTags:  b.HideSystemTags || base.HideSystemTags,
	}
}

func (s *Server) behaviour(typeName string) Behaviour {
	return s.world.Types[typeName].over(s.world.Behaviour)
}

// load checks the World's resources and files them by type.
func (s *Server) load() error {
	for name := range s.world.Types {
		if _, err := s.kind(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	for i, pattern := range s.world.Resources {
		if err := s.add(pattern); err != nil {
			return fmt.Errorf("resource %d (%s): %w", i+1, pattern.Type, err)
		}
	}
	if s.world.Shuffle {
		for _, all := range s.resources {
			rand.New(rand.NewPCG(s.world.Seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		}
	}
	return nil
}

func (s *Server) add(pattern Resource) error {
	k, err := s.kind(pattern.Type)
	switch {
	case err != nil:
		return err
	case k == nil:
		return fmt.Errorf("the catalog lacks this type, so give its Schema under Types")
	case !slices.Contains([]string{"", "NotFound", "HandlerInternalFailure", "AccessDenied"}, pattern.GetFails):
		return fmt.Errorf("GetFails is NotFound, HandlerInternalFailure or AccessDenied, not %q", pattern.GetFails)
	}
	pattern.Account, pattern.Region = cmp.Or(pattern.Account, s.world.Account), cmp.Or(pattern.Region, s.world.Region)
	if s.directory.types[pattern.Type].global {
		pattern.Region = "*"
	}
	pattern.Properties = k.withTagList(cmp.Or(pattern.Properties, tree.NewMap()))
	pattern.Listed = k.withTagList(pattern.Listed)
	for n := range max(pattern.Count, 1) {
		r := pattern
		if pattern.Count > 0 {
			number := strconv.Itoa(n + 1)
			r.Identifier = strings.ReplaceAll(r.Identifier, "{n}", number)
			r.Properties, r.Listed = numbered(r.Properties, number), numbered(r.Listed, number)
		}
		r.Properties = s.withDefaults(&r)
		if r.Identifier == "" {
			parts := make([]string, len(k.Identifier))
			for i, path := range k.Identifier {
				if parts[i] = at(r.Properties, path).Scalar(); parts[i] == "" {
					return fmt.Errorf("give Identifier, or the property %s", path)
				}
			}
			r.Identifier = strings.Join(parts, "|")
		}
		s.resources[r.Type] = append(s.resources[r.Type], &r)
	}
	return nil
}

func (k *kind) withTagList(properties *tree.Node) *tree.Node {
	tags := properties.Get(k.Tags)
	if !tags.Is(tree.Map) || k.Root.Fields[k.Tags].Kind != catalog.List {
		return properties
	}
	list := tree.NewList()
	for _, f := range tags.Fields {
		list.Items = append(list.Items, object{"Key": str(f.Key), "Value": str(f.Value.Scalar())}.node())
	}
	return properties.With(k.Tags, list)
}

func numbered(n *tree.Node, number string) *tree.Node {
	if !n.Any(func(part *tree.Node) bool { return strings.Contains(part.Text, "{n}") }) {
		return n
	}
	out := &tree.Node{Kind: n.Kind, Text: strings.ReplaceAll(n.Text, "{n}", number)}
	for _, item := range n.Items {
		out.Items = append(out.Items, numbered(item, number))
	}
	for _, f := range n.Fields {
		out.Fields = append(out.Fields, tree.Field{Key: f.Key, Value: numbered(f.Value, number)})
	}
	return out
}

func (s *Server) withDefaults(r *Resource) *tree.Node {
	given := r.Properties
	if defaults := s.directory.types[r.Type].defaults; defaults != nil {
		for _, f := range defaults(r).node().Fields {
			if given.Get(f.Key) == nil {
				given = given.With(f.Key, f.Value)
			}
		}
	}
	return given
}

// visible returns the resources of a type that a caller can see and that pass a test.
func (s *Server) visible(c *call, typeName string, keep func(*Resource) bool) []*Resource {
	var found []*Resource
	for _, r := range s.resources[typeName] {
		if c.sees(r.Account, r.Region) && keep(r) {
			found = append(found, r)
		}
	}
	return found
}

// first returns the first visible resource that passes a test, or nil.
func (s *Server) first(c *call, typeName string, keep func(*Resource) bool) *Resource {
	if found := s.visible(c, typeName, keep); len(found) > 0 {
		return found[0]
	}
	return nil
}

func named(identifier string) func(*Resource) bool {
	return func(r *Resource) bool { return r.Identifier == identifier }
}

func every(*Resource) bool { return true }

// page returns the page that a token names. asked is the caller's page size, or 0 for all.
func (b Behaviour) page(all []*Resource, token string, asked int) (page []*Resource, next string) {
	if b.CutOffAt > 0 {
		all = all[:min(len(all), b.CutOffAt)]
	}
	if token == "" && b.EmptyFirstPage {
		return nil, "from-0"
	}
	size := min(cmp.Or(b.PageSize, len(all)), cmp.Or(asked, len(all)))
	start, _ := strconv.Atoi(strings.TrimPrefix(token, "from-"))
	start = min(max(start, 0), len(all))
	end := min(start+size, len(all))
	if end < len(all) {
		next = "from-" + strconv.Itoa(end)
	} else if b.RepeatToken {
		next = "from-" + strconv.Itoa(size)
	}
	if b.OverlapPages && start > 0 {
		start--
	}
	return all[start:end], next
}

// Properties returns those of a resource of the World, defaults included, or nil.
func (s *Server) Properties(typeName, identifier string) *tree.Node {
	if i := slices.IndexFunc(s.resources[typeName], named(identifier)); i >= 0 {
		return s.resources[typeName][i].Properties
	}
	return nil
}
