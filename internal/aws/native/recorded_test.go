package native_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

// recordings has, by type, what Cloud Control returned for real resources. It is empty without the public data sets.
var recordings = sync.OnceValue(func() map[string][]*tree.Node {
	byType := map[string][]*tree.Node{}
	for _, name := range []string{"recorded-reads.jsonl", "recorded-readers.jsonl"} {
		text, _ := os.ReadFile(harness.InCheckout("../shared/data/" + name))
		for line := range strings.Lines(string(text)) {
			if row, err := tree.ParseJSON([]byte(line)); err == nil {
				byType[row.Get("TypeName").Scalar()] = append(byType[row.Get("TypeName").Scalar()], row.Get("Properties"))
			}
		}
	}
	return byType
})

var regionInIdentifier = regexp.MustCompile(`\b[a-z]{2}-[a-z]+-\d\b`)

// checkRecordings serves each recorded resource from the fake's own service, and expects the reader to give the recording back.
func (s sample) checkRecordings(t *testing.T) {
	if s.CloudControl == reader.NotInCloudControl {
		t.Skip("the reader does not follow a shape of Cloud Control's")
	}
	if len(recordings()[s.Name]) == 0 {
		t.Skip("there are no recordings of this type")
	}
	var rows []string
	for _, row := range s.Rows() {
		if !slices.Contains(s.Added(), row.Name) {
			rows = append(rows, row.Name)
		}
	}
	checked := 0
	for _, recorded := range recordings()[s.Name] {
		var parts []string
		for _, name := range s.Identifier.Properties {
			parts = append(parts, recorded.Get(name).Scalar())
		}
		if slices.Contains(parts, "") {
			continue // the recording lacks its own identifier
		}
		id := strings.Join(parts, "|")
		if strings.HasSuffix(id, "/corpus-work-queue") || id == "corpus-bucket" {
			continue // these were written by hand, with a number as a string or without a bucket's domain names
		}
		checked++
		a := s.start(t, func(w *fakeaws.World) {
			w.Resources = []fakeaws.Resource{{Type: s.Name, Identifier: id, Properties: recorded}}
			w.Deny, w.Region = []string{"cloudformation:GetResource"}, regionInIdentifier.FindString(id+" "+recorded.Get("RegionalDomainName").Scalar())
		})
		got, err := a.get(a.source(), id, rows...)
		if err != nil {
			t.Errorf("%s: %v", id, err)
			continue
		}
		for _, name := range rows {
			if have, want := s.normal(name, got.Properties.Get(name)), s.normal(name, recorded.Get(name)); have != want {
				t.Errorf("%s of %s is %s, but was recorded as %s", name, id, have, want)
			}
		}
	}
	if checked == 0 {
		t.Skip("no recording of this type can be served")
	}
	t.Logf("checked %d of %d recordings", checked, len(recordings()[s.Name]))
}
