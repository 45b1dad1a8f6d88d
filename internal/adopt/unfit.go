package adopt

import (
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// destination is where in a template a value goes.
type destination struct {
	// path leads there from the top, and has no steps for functions or loops.
	path []string
	// inText is set if the value is only a part of what stands there.
	inText bool
}

// then returns the destination of a value one step further in.
func (d destination) then(steps ...string) destination {
	if !d.inText {
		d.path = slices.Concat(d.path, steps)
	}
	return d
}

// fitness finds the places of a stack in which looked-up text would do harm, even if it is today's value.
type fitness struct {
	stack *project.Stack
	// root is the stack's template with the resources of its loops beside the others.
	root  *tree.Node
	types catalog.Types
}

func newFitness(s *project.Stack, types catalog.Types) fitness {
	var resources []tree.Field
	cfn.EachEntry(s.Root.Get("Resources"), nil, func(f tree.Field, _ []string) { resources = append(resources, f) })
	return fitness{s, s.Root.With("Resources", tree.NewMap(resources...)), types}
}

// objection returns why a text may not be looked up for a destination, or "".
func (f fitness) objection(to destination, text string) string {
	if _, hashed := sam.HashedAt(f.root, to.path); hashed {
		return "SAM hashes this text into a logical ID, so the same value written another way would make a new version or resource"
	}
	return f.secrecy(to, text)
}

// secrecy is objection for the places that hold secrets.
func (f fitness) secrecy(to destination, text string) string {
	if len(to.path) < 4 || to.path[0] != "Resources" {
		return ""
	}
	use := intrinsics.Use{Path: to.path, Whole: !to.inText, Kind: tree.String, Value: tree.NewString(text)}
	if impact.FillsPassword(f.types, f.root.Get("Resources").Get(to.path[1]), use) {
		return "it fills a password, and a lookup's value is written into the template"
	}
	for _, child := range f.stack.Children {
		if child.Output == nil || !cfn.IsChildParameter(to.path) || !cfn.NamePattern(to.path[1]).MatchString(child.Path[len(child.Path)-1]) {
			continue
		}
		if newFitness(child, f.types).takesSecret(to.path[4], text) {
			return "it fills a nested stack's NoEcho parameter or password, and a lookup's value is written into the template"
		}
	}
	return ""
}

// takesSecret reports whether a nested stack treats a parameter as a secret, or passes it to one that does.
func (f fitness) takesSecret(parameter, text string) bool {
	declared := cfn.Parameter{Node: f.root.Get("Parameters").Get(parameter)}
	if declared.Stored() {
		return false // the text only names the value
	}
	return declared.NoEcho() || slices.ContainsFunc(f.stack.Analysis.UsesOf(parameter), func(use impact.Use) bool {
		return f.secrecy(destination{use.Path, !use.Whole}, text) != ""
	})
}
