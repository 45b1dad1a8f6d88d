package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/tree"
)

// Lock is the result of lock.
type Lock struct {
	File    string
	Changes []lockChange
}

// lockChange is an entry that lock added, changed or dropped.
type lockChange struct {
	Question *tree.Node
	// Status is `added`, `changed` or `dropped`.
	Status        string
	Before, After *keep.Exact `json:",omitzero"`
}

// NewLock makes the model of a lock file's edits.
func NewLock(lock *keep.Lock) Lock {
	model := Lock{File: lock.Name}
	for _, e := range lock.Edits() {
		model.Changes = append(model.Changes, lockChange{e.Question, editStatus(e), e.Before, e.After})
	}
	return model
}

func editStatus(e keep.Edit) string {
	switch {
	case e.Before == nil:
		return "added"
	case e.After == nil:
		return "dropped"
	}
	return "changed"
}

func (l Lock) text(t *table) {
	if len(l.Changes) == 0 {
		t.paragraph(l.File + " has every answer already.")
		return
	}
	t.paragraph(l.File + ": " + diag.Count(len(l.Changes), "change")).textStyle = strong
	for _, c := range l.Changes {
		t.paragraph("")
		q := c.Question
		t.add(c.Status, fmt.Sprintf("%s in %s/%s", q.Get("Type").Scalar(), q.Get("Account").Scalar(), q.Get("Region").Scalar())).labelStyle = strong
		addQuestion(t, q)
		addExact(t, "- ", c.Before, c.After)
		addExact(t, "+ ", c.After, c.Before)
	}
}

// addQuestion shows what tells an entry from the others of its type and place.
func addQuestion(t *table, question *tree.Node) {
	var parts []string
	for _, f := range question.With("Type", nil).With("Account", nil).With("Region", nil).Fields {
		parts = append(parts, f.Key+": "+cmp.Or(f.Value.Scalar(), string(f.Value.JSON())))
	}
	if len(parts) > 0 {
		t.values("  (asked)", "", tree.NewStrings(parts))
	}
}

// addExact shows what one side of an edit has and the other does not.
func addExact(t *table, sign string, side, other *keep.Exact) {
	if side == nil {
		return
	}
	if other == nil || !slices.Equal(side.Identifiers, other.Identifiers) {
		t.values("  (found)", sign, tree.NewStrings(side.Identifiers))
	}
	for _, v := range side.Values {
		same := func(w keep.Value) bool { return w.Attribute == v.Attribute && w.Value.Equal(v.Value) }
		if v.Attribute != keep.RefAttribute && (other == nil || !slices.ContainsFunc(other.Values, same)) {
			t.values("  "+v.Attribute, sign, v.Value)
		}
	}
}
