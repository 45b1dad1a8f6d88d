package usedby

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/tree"
)

// User is a lookup of a deployed stack that found a given resource, or read its ID from another.
type User struct {
	Lookup, Type string
	// Values are those that came from the resource, or are its ID.
	Values []UsedValue
	// InputTo names the lookups that took this one as an input.
	InputTo []string
}

// UsedValue is a recorded value and the places that it went to.
type UsedValue struct {
	Attribute string
	// Value is masked if it may be a secret.
	Value *tree.Node
	// Places are paths from the top of the template.
	Places [][]string

	held *tree.Node
}

// usersOf returns the recorded lookups that name a resource, by its identifier or its ARN, without their places.
func usersOf(m matcher, recorded []keep.Entry) (users []User) {
	for _, answer := range recorded {
		user := User{Lookup: answer.Name, Type: answer.Type}
		found := m.isAnswerOf(answer)
		for _, v := range answer.Values {
			if found || m.isInValue(v.Value) {
				user.Values = append(user.Values, usedValue(answer.Type, v))
			}
		}
		if found || len(user.Values) > 0 {
			users = append(users, user)
		}
	}
	return users
}

// usedValue masks an SSM value or an output until its places are known to be no secret ones.
func usedValue(typeName string, v keep.Value) UsedValue {
	used := UsedValue{Attribute: v.Attribute, Value: v.Value, held: v.Value}
	if query.MayBePrivate(typeName, v.Attribute) || catalog.HoldsCredential(v.Value) {
		used.Value = tree.NewString(stack.Mask)
	}
	return used
}

// findPlaces fills in where the users' values went. The original template, walked without AWS, has the references to them.
// Where it does not, as when it was rendered, the values are sought in the processed template.
func findPlaces(users []User, original *project.Stack, processed *tree.Node) {
	types := catalog.Types{}
	secret := func(place []string) bool {
		return len(place) > 2 && types.IsSecretPlace(processed.Get(place[0]).Get(place[1]).Get("Type").Scalar(), place[2:], nil)
	}
	for i := range users {
		user := &users[i]
		for _, l := range original.Output.Lookups {
			if l.Name == user.Lookup {
				user.InputTo = l.Feeds
			}
		}
		for j := range user.Values {
			v := &user.Values[j]
			for _, d := range original.DestinationsOf(user.Lookup, keep.UsedAttribute(v.Attribute)) {
				if !d.Indirect {
					v.Places = append(v.Places, d.Path)
				}
			}
			if v.Places == nil {
				v.Places = placesOf(v.held, processed)
			}
			if v.Places != nil && !slices.ContainsFunc(v.Places, secret) && !catalog.HoldsCredential(v.held) {
				v.Value = v.held
			}
		}
	}
}

func placesOf(value, template *tree.Node) (places [][]string) {
	var sought []string
	value.Any(func(n *tree.Node) bool {
		// A number or a boolean could have come from anywhere.
		if _, err := strconv.ParseFloat(n.Text, 64); err != nil && n.Text != "" && n.Text != "true" && n.Text != "false" {
			sought = append(sought, n.Text)
		}
		return false
	})
	holdsOne := func(n *tree.Node) bool {
		return slices.ContainsFunc(sought, func(text string) bool { return ContainsWord(n.Text, text, "") })
	}
	var visit func(n *tree.Node, path []string)
	visit = func(n *tree.Node, path []string) {
		isFunction := len(n.Entries()) == 1 && strings.HasPrefix(n.Fields[0].Key, "Fn::")
		if isFunction || !slices.ContainsFunc(n.Elements(), func(item *tree.Node) bool { return !item.IsScalar() }) && !n.Is(tree.Map) {
			if n.Any(holdsOne) {
				places = append(places, slices.Clone(path))
			}
			return
		}
		for i, item := range n.Items {
			visit(item, append(path, strconv.Itoa(i)))
		}
		for _, f := range n.Fields {
			visit(f.Value, append(path, f.Key))
		}
	}
	for _, section := range []string{"Conditions", "Resources", "Outputs"} {
		visit(cmp.Or(template.Get(section), tree.NewMap()), []string{section})
	}
	return places
}
