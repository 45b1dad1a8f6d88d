package impact

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/datalookup/datalookup/internal/outline"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Dependents returns what hangs on a use in a condition or in a loop's list: the resources that exist
// because of it, and the properties that an Fn::If chooses by it. A resource in a loop is named as it is written.
func (a *Analysis) Dependents(use Use) []Use {
	d := dependents{Analysis: a, of: use}
	switch resources := a.subject.Written.Get("Resources"); {
	case len(use.Path) == 2 && use.Path[0] == "Resources":
		d.addAll(loopBody(resources, use.Path[1]))
	case len(use.Path) > 1 && use.Path[0] == "Conditions":
		d.conditions = a.builtOn(use.Path[1])
		d.addDecided(resources)
	}
	return d.found
}

type dependents struct {
	*Analysis
	of         Use
	conditions []string
	found      []Use
}

func (d *dependents) add(resource tree.Field, path []string, at tree.Origin) {
	use := d.describe(intrinsics.Use{Path: slices.Concat([]string{"Resources", resource.Key}, path), Origin: at}, resource.Value)
	if use.Lookup, use.Attribute = d.of.Lookup, d.of.Attribute; len(path) == 0 {
		use.Effect = Deletes
	}
	if !outline.IsLookup(resource.Value) {
		d.found = append(d.found, use)
	}
}

func (d *dependents) addAll(body *tree.Node) {
	outline.EachEntry(body, nil, func(f tree.Field, _ []string) { d.add(f, nil, f.Origin) })
}

func (d *dependents) addDecided(resources *tree.Node) {
	for _, f := range resources.Entries() {
		if _, body := intrinsics.Loop(f); body != nil {
			if f.Value.Items[1].Any(d.chooses) {
				d.addAll(body)
			}
			d.addDecided(body)
			continue
		}
		if condition := f.Value.Get("Condition"); d.sought(condition) {
			d.add(f, nil, condition.Origin)
		}
		d.addChosen(f, f.Value.Get("Properties"), []string{"Properties"})
	}
}

func (d *dependents) addChosen(resource tree.Field, n *tree.Node, path []string) {
	if function, _ := intrinsics.Call(n); function != "" {
		if n.Any(d.chooses) {
			d.add(resource, path, n.Origin)
		}
		return
	}
	for i, item := range n.Elements() {
		d.addChosen(resource, item, append(slices.Clip(path), strconv.Itoa(i)))
	}
	for _, f := range n.Entries() {
		d.addChosen(resource, f.Value, append(slices.Clip(path), f.Key))
	}
}

func (d *dependents) chooses(n *tree.Node) bool {
	function, argument := intrinsics.Call(n)
	return function == "Fn::If" && len(argument.Elements()) > 0 && d.sought(argument.Items[0])
}

// sought reports whether a condition's name is one of those sought or, if a loop computes it, could be.
func (d *dependents) sought(condition *tree.Node) bool {
	if !condition.Is(tree.Map) {
		return slices.Contains(d.conditions, condition.Scalar())
	}
	return slices.ContainsFunc(d.conditions, outline.NamePattern(cmp.Or(condition.Get("Fn::Sub").Scalar(), "${any}")).MatchString)
}

func loopBody(section *tree.Node, key string) *tree.Node {
	for _, f := range section.Entries() {
		_, body := intrinsics.Loop(f)
		if f.Key != key {
			body = loopBody(body, key)
		}
		if body != nil {
			return body
		}
	}
	return nil
}

// builtOn returns the conditions that a name in the template stands for, and those that depend on them.
func (a *Analysis) builtOn(name string) (found []string) {
	users, pattern := map[string][]string{}, outline.NamePattern(name)
	for _, f := range a.subject.Conditions.Entries() {
		if pattern.MatchString(f.Key) {
			found = append(found, f.Key)
		}
		f.Value.Any(func(n *tree.Node) bool {
			if used := n.Get("Condition").Scalar(); used != "" {
				users[used] = append(users[used], f.Key)
			}
			return false
		})
	}
	for i := 0; i < len(found); i++ {
		for _, user := range users[found[i]] {
			if !slices.Contains(found, user) {
				found = append(found, user)
			}
		}
	}
	return found
}
