package adopt

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// This file decides what takes the place of each site.

func (a *adoption) adoptSite(s *site) error {
	switch {
	case len(s.mentions) == 0:
		return a.adoptImport(s)
	case s.stay != "" && s.quiet:
		return nil
	}
	var text strings.Builder
	copied := 0
	for _, m := range s.mentions {
		l, err := a.lookupFor(s, m)
		if err != nil {
			return err
		}
		if l == nil {
			continue
		}
		if m.text == s.node.Text && !s.subText {
			a.replacements[s.node] = l.value(m.attribute)
			return nil
		}
		text.WriteString(s.node.Text[copied:m.start] + l.variable(m.attribute))
		copied = m.start + len(m.text)
	}
	if copied == 0 {
		return nil
	}
	replacement := tree.NewString(text.String() + s.node.Text[copied:])
	if !s.subText {
		replacement = object("Fn::Sub", replacement)
	}
	a.replacements[s.node] = replacement
	return nil
}

// lookupFor returns the lookup that stands for a pasted ID, or nil if the ID stays.
func (a *adoption) lookupFor(s *site, m mention) (*lookup, error) {
	if m.doubtful {
		if _, err := a.finder.locate(m.id); err != nil {
			return nil, nil // the text is a name, not an ID
		}
	}
	line := a.lineOf(s.node, m)
	if s.stay != "" {
		a.leave(line, m.text, s.stay)
		return nil, nil
	}
	l, err := a.finder.find(m.id)
	if reason := refusal(""); errors.As(err, &reason) {
		a.leave(line, m.text, string(reason))
		return nil, nil
	}
	if err == nil {
		a.lookups.use(l, s.condition, "")
		a.adopted(line, m.text, l)
		a.expect(l, m.attribute, m.text)
	}
	return l, err
}

// lineOf returns the line of an ID, which in a script may be far below that of the string.
func (a *adoption) lineOf(n *tree.Node, m mention) int32 {
	if line, written := a.Editor.Line(n, m.start); written {
		return int32(line)
	}
	return n.Origin.Line
}

// exportUse is what the template will do with an export. A later constant wins over an earlier one.
type exportUse uint8

const (
	exportFreed exportUse = iota
	exportImported
	exportLookedUp
)

const exportType = "CloudFormation::Export"

func (a *adoption) adoptImport(s *site) error {
	expression, line := s.node.Fields[0].Value, s.node.Origin.Line
	name, _ := a.Today.Analysis.Evaluate(expression, s.loops)
	what := "import of " + name.Scalar()
	if !name.IsScalar() {
		what, s.place = "import", s.staying("its name is not known before deployment, or differs for each item of a loop")
	}
	leave := func(reason string) error {
		if a.useExport(name.Scalar(), exportImported); !s.quiet {
			a.leave(line, what, reason)
		}
		return nil
	}
	if s.stay != "" {
		return leave(s.stay)
	}
	exports, err := a.Deployed.Exports(a.ctx)
	if err != nil {
		return err
	}
	export, exists := exports[name.Text]
	if !exists {
		return leave("there is no such export in " + a.Deployed.Region)
	}
	if own, err := a.finder.isOwn(export.StackID); err != nil {
		return err
	} else if own {
		return leave("a stack with the same root exports it, so a first deployment could not look it up")
	}
	value := export.Value
	if intrinsics.Refusal(tree.NewString(value)) != "" {
		return leave("its value holds a dynamic reference, which a lookup may not give")
	}
	l, attribute, err := a.importedResource(expression, value)
	if err != nil {
		return err
	}
	if a.useExport(name.Text, exportFreed); l == nil {
		l, attribute = a.exportLookup(expression), "Value"
		a.useExport(name.Text, exportLookedUp)
	}
	a.lookups.use(l, s.condition, "")
	a.adopted(line, what, l)
	a.expect(l, attribute, value)
	a.replacements[s.node] = l.value(attribute)
	return nil
}

// importedResource returns the lookup of the resource that an import gives. It is nil if the export is to be looked up
// instead: its name is computed and so differs between environments, or its value is no resource that a filter finds.
func (a *adoption) importedResource(expression *tree.Node, value string) (_ *lookup, attribute string, _ error) {
	named, ok := a.kinds.identify(value, anyProperty)
	if !ok || isComputed(expression) {
		return nil, "", nil
	}
	l, err := a.finder.find(named)
	if errors.As(err, new(refusal)) {
		return nil, "", nil
	}
	return l, named.attribute, err
}

func isComputed(expression *tree.Node) bool {
	text := expression.Get("Fn::Sub")
	return !expression.IsScalar() && (!text.Is(tree.String) || strings.Contains(text.Text, "${"))
}

var subVariable = regexp.MustCompile(`\$\{[^!}][^}]*\}`)

func (a *adoption) exportLookup(name *tree.Node) *lookup {
	key := exportType + " " + string(name.JSON())
	if a.finder.found[key] == nil {
		a.finder.found[key] = &lookup{typeName: exportType, noun: "Export", label: fixedText(name), properties: object("Identifier", name)}
	}
	return a.finder.found[key]
}

// fixedText returns the words of an export's name that are the same in every environment.
func fixedText(n *tree.Node) string {
	name, argument := intrinsics.Call(n)
	if name == "Fn::Sub" && len(argument.Items) > 0 {
		return fixedText(argument.Items[0])
	}
	if name == "Fn::Sub" || name == "Fn::Join" {
		return fixedText(argument)
	}
	text := subVariable.ReplaceAllString(n.Text, " ")
	for _, item := range n.Items {
		text += " " + fixedText(item)
	}
	return text
}

func (a *adoption) useExport(name string, use exportUse) { a.exports[name] = max(a.exports[name], use) }

func (a *adoption) noteExports() {
	// An export that one of the template's own lookups reads is not free to go.
	for _, d := range a.lookups.existing {
		if d.Value.Get("Type").Scalar() == cfn.LookupPrefix+exportType {
			properties := d.Value.Get("Properties")
			for _, expression := range []*tree.Node{properties.Get("Identifier"), properties.Get("Match").Get("Name")} {
				name, _ := a.Today.Analysis.Evaluate(expression, d.Loops)
				if _, imported := a.exports[name.Scalar()]; imported {
					a.useExport(name.Scalar(), exportLookedUp)
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.exports)) {
		switch a.exports[name] {
		case exportFreed:
			a.result.FreedExports = append(a.result.FreedExports, name)
		case exportLookedUp:
			a.result.LookedUpExports = append(a.result.LookedUpExports, name)
		case exportImported:
		}
	}
}

// noteOtherFiles lists what is in included files and nested templates, since only one file is edited.
func (a *adoption) noteOtherFiles() {
	for _, s := range a.sitesIn(a.Today.Root) {
		if file, _ := a.Today.Locate(int(s.node.Origin.Line)); file != a.Today.Name {
			s.stay = "it is in an included file, which other templates may share"
			_ = a.adoptSite(s) // a site that stays makes no call that could fail
		}
	}
	for _, f := range a.Editor.Root.Get("Resources").Entries() {
		if cfn.IsChild(f.Value) {
			a.leave(f.Origin.Line, "the template of "+f.Key, "it is a nested stack, so run adopt on its own template and stack")
		}
	}
}
