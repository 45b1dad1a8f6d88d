package keep

import (
	"encoding/base64"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// This file carries an entry's values through GetTemplate, which gives ? for each character outside ASCII.

func encode(n *tree.Node) *tree.Node {
	return tree.NewString(base64.StdEncoding.EncodeToString(n.JSON()))
}

// decode returns nil for text that encode did not write.
func decode(n *tree.Node) *tree.Node {
	text, err := base64.StdEncoding.DecodeString(n.Scalar())
	if err != nil {
		return nil
	}
	decoded, _ := tree.ParseJSON(text)
	return decoded
}

// exactCopy returns the record's key Exact for an entry, or nil if GetTemplate loses nothing that Kept does not have.
func (e Entry) exactCopy() *tree.Node {
	answer := tree.NewMap().With("Identifiers", tree.NewStrings(e.Identifiers)).With("Values", valuesNode(e.Values)).With("Inputs", valuesNode(e.Inputs))
	if e.Kept != nil || !cfn.HoldsMaskable(answer) {
		return nil
	}
	return encode(answer)
}

// takeKeptText gives Identifiers and Values the characters that only Kept still has.
func (e *Entry) takeKeptText() {
	if cfn.SameMaskedValue(tree.NewStrings(e.Identifiers), tree.NewStrings(e.Kept.Identifiers)) {
		e.Identifiers = e.Kept.Identifiers
	}
	e.Lossless = true
	for i, v := range e.Values {
		if !mayBeMasked(v.Value) && !cfn.Maskable(v.Attribute) {
			continue
		}
		if j := slices.IndexFunc(e.Kept.Values, func(kept Value) bool {
			return cfn.SameMaskedText(v.Attribute, kept.Attribute) && v.Expression == kept.Expression && cfn.SameMaskedValue(v.Value, kept.Value)
		}); j >= 0 {
			e.Values[i] = e.Kept.Values[j]
		} else {
			e.Lossless = false
		}
	}
	e.Values = merged(e.Values, nil)
}

// MayHold reports whether one of the entry's values could be today's. The entry may be nil.
func (e *Entry) MayHold(held, today *tree.Node) bool {
	if e != nil && e.Lossless {
		return cfn.SameValue(held, today)
	}
	return cfn.SameMaskedValue(held, today)
}

// lostText is the failure to keep a value of which the record has lost characters.
func lostText(held string) error {
	return diag.Diagnostic{
		Code: diag.CannotKeep,
		Cause: "the stack was deployed with " + held +
			", in which CloudFormation shows ? for any character outside ASCII, so it is not known whether today's is the same",
		Fix: "Compare the two yourself. Then give the lookup a new Revision, which takes today's and keeps it.",
	}
}
