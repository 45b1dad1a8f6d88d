package catalog

import (
	"bytes"
	"compress/flate"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// blockSize is the most text, in bytes, that types share a stream for. Neighbours
// have many words in common, but finding one type inflates its whole block.
const blockSize = 12 << 10

// record is a Type as stored. Quirks are left out because they have files of their own.
type record struct {
	// Shapes refer to each other by index, and the first is the root.
	Shapes      []shape    `json:"p"`
	Identifier  []string   `json:"id,omitempty"`
	Secondary   [][]string `json:"id2,omitempty"`
	Tags        string     `json:"tags,omitempty"`
	Readable    bool       `json:"get,omitzero"`
	Listable    bool       `json:"list,omitzero"`
	ListInputs  [][]string `json:"in,omitempty"`
	ReadActions []string   `json:"ga,omitempty"`
	ListActions []string   `json:"la,omitempty"`
	WriteOnly   []string   `json:"wo,omitempty"`
	Replacing   []string   `json:"r,omitempty"`
	MayReplace  []string   `json:"mr,omitempty"`
	SpecOnly    bool       `json:"spec,omitzero"`
	RefPath     string     `json:"ref,omitempty"`
}

type shape struct {
	Kind      Kind           `json:"k,omitzero"`
	Fields    map[string]int `json:"f,omitempty"`
	Item      int            `json:"i,omitzero"`
	Unordered bool           `json:"u,omitzero"`
	RefersTo  []string       `json:"t,omitempty"`
}

// A plain scalar is most of the catalog, so it has no shape of its own. It takes
// the place of index 0, the root, which nothing refers to.
const plainScalar = 0

// Pack returns the contents of data/index.txt and data/types.bin.
func Pack(types []*Type) (indexFile, typesFile []byte, err error) {
	var names, packed, block bytes.Buffer
	flush := func() error {
		stream, err := flate.NewWriter(&packed, flate.BestCompression)
		if err != nil {
			return err
		}
		if _, err := block.WriteTo(stream); err != nil {
			return err
		}
		return stream.Close()
	}
	byName := func(a, b *Type) int { return strings.Compare(a.Name, b.Name) }
	for _, t := range slices.SortedFunc(slices.Values(types), byName) {
		text, err := encode(t)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", t.Name, err)
		}
		if block.Len() > 0 && block.Len()+len(text) > blockSize {
			if err := flush(); err != nil {
				return nil, nil, err
			}
		}
		fmt.Fprintf(&names, "%s %d\n", t.Name, packed.Len())
		fmt.Fprintf(&block, "%s %s\n", t.Name, text)
	}
	err = flush()
	return names.Bytes(), packed.Bytes(), err
}

func encode(t *Type) ([]byte, error) {
	var shapes []shape
	numbers := map[*Property]int{}
	var number func(p *Property) int
	add := func(p *Property) int {
		n := len(shapes)
		shapes = append(shapes, shape{})
		s := shape{Kind: p.Kind, Unordered: p.Unordered, RefersTo: p.RefersTo, Fields: map[string]int{}}
		for _, name := range slices.Sorted(maps.Keys(p.Fields)) {
			s.Fields[name] = number(p.Fields[name])
		}
		if p.Item != nil {
			s.Item = number(p.Item)
		}
		shapes[n] = s
		return n
	}
	number = func(p *Property) int {
		if p.Kind == Scalar && len(p.RefersTo) == 0 {
			return plainScalar
		}
		if _, seen := numbers[p]; !seen {
			numbers[p] = len(shapes)
			add(p)
		}
		return numbers[p]
	}
	add(t.Root)
	return json.Marshal(record{
		Shapes: shapes, Identifier: t.Identifier, Secondary: t.Secondary, Tags: t.Tags,
		Readable: t.Readable, Listable: t.Listable, ListInputs: t.ListInputs,
		ReadActions: t.ReadActions, ListActions: t.ListActions,
		WriteOnly: t.WriteOnly, Replacing: t.Replacing, MayReplace: t.MayReplace,
		SpecOnly: t.SpecOnly, RefPath: t.RefPath,
	}, json.Deterministic(true))
}

func decode(name, text string) (*Type, error) {
	var r record
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		return nil, err
	}
	properties := make([]Property, len(r.Shapes))
	scalar := &Property{Kind: Scalar}
	at := func(n int) *Property {
		if n == plainScalar {
			return scalar
		}
		return &properties[n]
	}
	for n, s := range r.Shapes {
		p := &properties[n]
		p.Kind, p.Unordered, p.RefersTo = s.Kind, s.Unordered, s.RefersTo
		switch s.Kind {
		case List, FreeMap:
			p.Item = at(s.Item)
		case Object:
			p.Fields = make(map[string]*Property, len(s.Fields))
			for field, number := range s.Fields {
				p.Fields[field] = at(number)
			}
		}
	}
	return &Type{
		Name: name, Root: &properties[0], Identifier: r.Identifier, Secondary: r.Secondary, Tags: r.Tags,
		Readable: r.Readable, Listable: r.Listable, ListInputs: r.ListInputs,
		ReadActions: r.ReadActions, ListActions: r.ListActions,
		WriteOnly: r.WriteOnly, Replacing: r.Replacing, MayReplace: r.MayReplace,
		SpecOnly: r.SpecOnly, RefPath: r.RefPath,
		Quirks: quirksOf(name),
	}, nil
}
