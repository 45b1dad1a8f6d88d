package plan

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Two scalars can look alike and still differ: GetTemplate loses the characters outside
// ASCII, and CloudFormation may read 010 or 1.10 as a number and spell it in its own way.

const (
	lostText  = "CloudFormation shows ? for each character outside ASCII, and no record says what this text was"
	respelled = "CloudFormation may spell a number such as 010 or 1.10 in another way, unless it is in quotes"
)

// deployedRoot returns a deployed template, put right as far as the record and the original template allow.
func (p *stackPair) deployedRoot(document *template.Document, text keep.TextDigests, original func() *tree.Node) *tree.Node {
	root := document.MarkNumbers(document.Root)
	if p.after == nil {
		return root
	}
	if len(text) > 0 {
		root = text.Restore(root, p.knownTexts())
	}
	return matchNumbers(root, p.after.root, original)
}

// knownTexts returns those that a deployed text with a ? may have been.
func (p *stackPair) knownTexts() (texts []string) {
	add := func(text string) {
		// In a template that came from CloudFormation too, a ? says nothing.
		if cfn.Maskable(text) && (!p.TodayIsDeployed || cfn.Masked(text) != text) {
			texts = append(texts, text)
		}
	}
	addAll := func(n *tree.Node) bool {
		add(n.Text)
		for _, f := range n.Fields {
			add(f.Key)
		}
		return false
	}
	p.after.root.With("Metadata", nil).Any(addAll)
	p.local.Output.Expanded.Any(addAll)
	for _, argument := range p.Arguments {
		add(argument.Value)
	}
	for _, entry := range p.recorded {
		for _, v := range entry.Values {
			if entry.Lossless {
				v.Value.Any(addAll)
			}
		}
	}
	return texts
}

// matchNumbers looks at the places that both templates have, since a function would hide how its arguments were written.
// A number that the original template has too is as deployed, and one that has gained or lost its quotes is unknown.
func matchNumbers(deployed, today *tree.Node, original func() *tree.Node) *tree.Node {
	switch {
	case deployed == nil || today == nil, !deployed.Any(template.MayBeRespelled) && !today.Any(template.MayBeRespelled):
		return deployed
	case deployed.IsScalar() && today.IsScalar():
		switch {
		case deployed.Equal(today), template.MayBeRespelled(today) && today.Equal(original()):
			return today
		case deployed.Text == today.Text:
			return &tree.Node{Kind: tree.Unknown, Text: respelled}
		}
		return deployed
	case joinsAnotherWay(deployed, today) && (becomesText(deployed, today) || becomesText(today, deployed)) && !today.Equal(original()):
		return &tree.Node{Kind: tree.Unknown, Text: respelled}
	}
	out := *deployed
	out.Items, out.Fields = slices.Clone(out.Items), slices.Clone(out.Fields)
	for i := range min(len(out.Items), len(today.Items)) {
		out.Items[i] = matchNumbers(out.Items[i], today.Items[i], func() *tree.Node {
			if items := original().Elements(); len(items) == len(out.Items) {
				return items[i]
			}
			return nil
		})
	}
	for i, f := range out.Fields {
		out.Fields[i].Value = matchNumbers(f.Value, today.Get(f.Key), func() *tree.Node { return original().Get(f.Key) })
	}
	return &out
}

// joinsAnotherWay reports whether one of two values is a Fn::Join or a Fn::Sub that the other is not, so that their parts do not line up.
func joinsAnotherWay(a, b *tree.Node) bool {
	first, _ := intrinsics.Call(a)
	second, _ := intrinsics.Call(b)
	return first != second && (first == "Fn::Join" || first == "Fn::Sub" || second == "Fn::Join" || second == "Fn::Sub")
}

// becomesText reports whether a number such as 010 in one value is in a text of the other.
func becomesText(from, to *tree.Node) bool {
	return from.Any(func(number *tree.Node) bool {
		return template.MayBeRespelled(number) && to.Any(func(n *tree.Node) bool { return n.Is(tree.String) && strings.Contains(n.Text, number.Text) })
	})
}

func compareLiterals(before, after *value) verdict {
	switch {
	case !cfn.SameMaskedText(before.text, after.text):
		return verdict{state: different}
	case before.text != after.text:
		return verdict{state: notKnown, reason: lostText}
	case before.jsonType != after.jsonType && template.MayBeRespelled(&tree.Node{Kind: tree.Number, Text: after.text}):
		return verdict{state: notKnown, reason: respelled}
	}
	return verdict{}
}

// literalNode shows a number that JSON cannot spell, such as 010, as text.
func (v *value) literalNode() *tree.Node {
	n := &tree.Node{Kind: v.jsonType, Text: v.text}
	if template.MayBeRespelled(n) {
		if parsed, _ := tree.ParseJSON([]byte(n.Text)); !parsed.Is(tree.Number) {
			n.Kind = tree.String
		}
	}
	return n
}
