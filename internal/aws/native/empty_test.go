package native_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
)

// TestAnEmptyAnswerIsAFailure spoils each call of each reader in turn.
func TestAnEmptyAnswerIsAFailure(t *testing.T) {
	for _, r := range sampled() {
		t.Run(strings.TrimPrefix(r.Name, "AWS::"), func(t *testing.T) {
			t.Parallel()
			s := sampleOf(t, r)
			var rows []string
			for _, row := range s.Rows() {
				rows = append(rows, row.Name)
			}
			use := func(a account) error {
				once := a.fake.Config()
				once.RetryMaxAttempts = 1
				_, listing := a.list(source.New(once, fakeaws.DefaultAccount))
				_, reading := a.get(source.New(once, fakeaws.DefaultAccount), s.listed[0], rows...)
				return errors.Join(listing, reading)
			}
			healthy := s.start(t)
			if err := use(healthy); err != nil {
				t.Fatal(err)
			}
			for action := range healthy.fake.Stats().Calls {
				for _, kind := range []string{"Empty", "Bare"} {
					if kind == "Bare" && (strings.HasPrefix(action, "sqs:List") || action == "cloudformation:GetStackPolicy") {
						continue // that is how these say that there are none
					}
					err := use(s.start(t, func(w *fakeaws.World) { w.Mishaps = []fakeaws.Mishap{{Kind: kind, Action: action}} }))
					if err == nil || errors.Is(err, resolver.ErrNotFound) || !strings.Contains(err.Error(), "the answer to "+action+" ") {
						t.Errorf("%s answer to %s: got %v", kind, action, err)
					}
				}
			}
		})
	}
}
