package snapshot

import (
	"cmp"
	"maps"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

func sections() []string { return []string{"Listings", "Reads", "NotFounds", "Schemas"} }

// MarshalOver is Marshal, with the entries of an older snapshot for the requests that were not made again.
func (r *Recorder) MarshalOver(old *Snapshot, format template.Format) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if old.account != "" && r.account != "" && old.account != r.account {
		return nil, diag.Diagnostic{
			Code: diag.WouldOverwrite, Cause: "this snapshot is of account " + old.account + ", so answers from " + r.account + " are not added to it",
			Fix: "Record a file for each account, or delete this one.",
		}
	}
	all := NewRecorder(nil, r.region)
	all.account = cmp.Or(r.account, old.account)
	switch {
	case len(r.entries) == 0:
		all.region = old.region
	case len(old.shelves) > 0 && old.region != r.region:
		// Either default would give the other's template the answers of the wrong region.
		all.region = ""
	}
	for _, section := range sections() {
		for _, entry := range old.file.Get(section).Elements() {
			asked, whole := all.restate(entry.Plain(), old.region)
			all.entries[entryKey{section, keyOf(asked)}] = whole
		}
	}
	fresh, gone := map[entryKey]*tree.Node{}, map[string]bool{}
	for key, entry := range r.entries {
		asked, whole := all.restate(entry, r.region)
		fresh[entryKey{key.section, keyOf(asked)}] = whole
		// A resource that has come or gone since must not be answered for in both ways.
		switch key.section {
		case "Reads":
			delete(all.entries, entryKey{"NotFounds", keyOf(asked.With("Need", nil))})
		case "NotFounds":
			gone[keyOf(asked)] = true
		}
	}
	maps.DeleteFunc(all.entries, func(key entryKey, entry *tree.Node) bool {
		return key.section == "Reads" && gone[keyOf(entry.With("Need", nil).With("Resource", nil))]
	})
	maps.Copy(all.entries, fresh)
	return all.Marshal(format)
}

// restate spells a valid entry's request as r would have, however it was written, and leaves its answer as it is.
// The region is the default of the snapshot that it comes from.
func (r *Recorder) restate(entry *tree.Node, region string) (asked, whole *tree.Node) {
	var l loader
	request := l.listRequest(entry)
	asked = r.entry(resolver.Place{Region: cmp.Or(l.text(entry, "Region"), region), RoleArn: l.text(entry, "RoleArn")}, l.text(entry, "Type")).
		With("Model", modelNode(request.Model)).
		With("Owners", setNode(request.Owners)).
		With("Narrowings", narrowingsNode(request.Narrowings)).
		With("Search", entry.Get("Search")).
		With("Identifier", textNode(l.readKey(entry).identifier)).
		With("Need", setNode(l.texts(entry, "Need")))
	whole = asked
	for _, f := range entry.Fields {
		if slices.Contains([]string{"Resources", "Resource", "Schema", "NotFound"}, f.Key) {
			whole = whole.With(f.Key, f.Value)
		}
	}
	return asked, whole
}
