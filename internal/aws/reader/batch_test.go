package reader

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

func TestDetailsAreReadInBatches(t *testing.T) {
	var (
		mu    sync.Mutex
		calls []string
	)
	colours := func(_ context.Context, _ *call.Conn, ids []string) (map[string]Fields, error) {
		mu.Lock()
		defer mu.Unlock()
		calls = append(calls, strings.Join(ids, ""))
		if slices.Contains(ids, "d") {
			return nil, resolver.ErrNotFound
		}
		all := map[string]Fields{}
		for _, id := range ids {
			all[id] = Fields{"Colour": tree.NewString("colour of " + id)}
		}
		return all, nil
	}
	r := New(Type[string]{
		About: About{
			Name: "Acme::Shop::Cart", CloudControl: NotInCloudControl, Identifier: Identifier{Properties: []string{"Id"}, Form: `\w`},
			Details: []Detail{{Actions: []string{"shop:GetColours"}, Properties: []Property{{Name: "Colour"}}, ReadBatch: colours, BatchSize: 2}},
		},
		Read:       func(_ context.Context, _ *call.Conn, target Target) (string, error) { return target.ID, nil },
		Properties: func(id string) []Property { return []Property{{Name: "Id", Value: tree.NewString(id)}} },
	})
	c, err := call.NewSession(aws.Config{Region: "eu-west-1"}, "").Connect(t.Context(), resolver.Place{})
	if err != nil {
		t.Fatal(err)
	}

	var run Run
	ids := []string{"a", "b", "c", "d", "e"}
	for _, id := range ids {
		got, _, err := run.Get(t.Context(), c, r, resolver.GetRequest{Identifier: id, Need: []string{"Colour"}, Alongside: ids})
		want := "colour of " + id + "<nil>"
		if id == "d" {
			want = "d was found, but then shop:GetColours could not find it. Try again."
		}
		if text := got.Properties.Get("Colour").Scalar() + fmt.Sprint(err); text != want {
			t.Errorf("got %s, want %s", text, want)
		}
	}
	// The batch that d fails is read again one by one.
	slices.Sort(calls)
	if want := []string{"ab", "c", "cd", "d", "e"}; !slices.Equal(calls, want) {
		t.Errorf("called for %q, want %q", calls, want)
	}
}
