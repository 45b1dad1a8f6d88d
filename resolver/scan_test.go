package resolver_test

import (
	"context"
	"fmt"
	"regexp"
	"testing"
	"testing/synctest"
	"time"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// slowFunctions is an outside Source that knows nothing of the tag index, and reads 20 functions a second.
// It runs on synctest's clock.
type slowFunctions struct {
	resolver.Source
	count int
	turn  chan struct{}
}

func (s slowFunctions) List(context.Context, resolver.ListRequest) ([]resolver.Resource, error) {
	resources := make([]resolver.Resource, s.count)
	for i := range resources {
		resources[i].Identifier = fmt.Sprint("f", i)
	}
	return resources, nil
}

func (s slowFunctions) Get(ctx context.Context, request resolver.GetRequest) (resolver.Resource, error) {
	s.turn <- struct{}{}
	time.Sleep(50 * time.Millisecond)
	<-s.turn
	properties := entry("Tags", entry("Name", tree.NewString(request.Identifier)))
	return resolver.Resource{Identifier: request.Identifier, Properties: properties, Complete: true}, ctx.Err()
}

func TestAScanThatCannotFinishFailsEarly(t *testing.T) {
	const stopped = `^timeout: reading 5000 AWS::Lambda::Function to test them would take about 4m\d+s, so it stopped after \d+\. `
	for _, c := range []struct {
		count            int
		properties, want string
		within           time.Duration
	}{
		{480, `Tags: {Name: f7}`, `^\[f7\]$`, 25 * time.Second},
		{100, `{Tags: {Name: f7}, Search: TagIndex}`, `^\[f7\]$`, 25 * time.Second},
		{5000, `Tags: {Name: f7}`, stopped + `Add Search: TagIndex, which reads only resources with those tags`, 8 * time.Second},
		{5000, `{Tags: {Name: f7}, Expect: ZeroOrOne}`, stopped + `If a match must exist, say so in Expect and add Search: TagIndex`, 8 * time.Second},
		{5000, `Match: {Runtime: go}`, stopped + `Give an Identifier, or add a Match on what the listing holds: FunctionName. Or allow more time.$`, 8 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 25*time.Second)
			defer cancel()
			started, r := time.Now(), resolver.New(slowFunctions{count: c.count, turn: make(chan struct{}, 1)}, "eu-west-1")
			got := outcome(ctx, t, r, "Lambda::Function", c.properties)
			if !regexp.MustCompile(c.want).MatchString(got) || time.Since(started) > c.within {
				t.Errorf("%s among %d: got %s after %s, want %s", c.properties, c.count, got, time.Since(started), c.want)
			}
		})
	}
}
