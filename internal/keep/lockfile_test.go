package keep

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/diag"
)

func lockFixture(t testing.TB) string {
	text, err := os.ReadFile("testdata/lock-v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The fixture is never regenerated: it stands for the files that users have.
func TestALockFileComesBackAsItWasHoweverItWasSaved(t *testing.T) {
	clean := lockFixture(t)
	want := marshal(t, openLock(t, clean))
	for name, text := range map[string]string{"clean": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "BOM": "\ufeff" + clean, "no last line end": strings.TrimSpace(clean)} {
		lock, err := ReadLock(name, strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if written, err := lock.Marshal(); err != nil || string(written) != want || len(lock.entries) != 2 || len(lock.Edits()) > 0 {
			t.Errorf("%s came back as %s (%v)", name, written, err)
		}
	}
}

func FuzzReadLock(f *testing.F) {
	f.Add([]byte(lockFixture(f)))
	f.Fuzz(func(t *testing.T, text []byte) {
		lock, err := ReadLock("lock", bytes.NewReader(text))
		if err != nil {
			if d := (diag.Diagnostic{}); !errors.As(err, &d) || d.Code == "" {
				t.Fatalf("not a diagnostic with a code: %v", err)
			}
			return
		}
		written, err := lock.Marshal()
		if err != nil {
			return
		}
		if again, err := ReadLock("lock", bytes.NewReader(written)); err != nil || len(again.entries) != len(lock.entries) {
			t.Fatalf("%s cannot be read back: %v", written, err)
		}
	})
}
