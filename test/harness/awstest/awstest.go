// Package awstest starts the fake AWS for a test. It is apart from package harness because it links the SDK.
package awstest

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/fakeaws"
)

// World reads a World that is written as YAML or JSON.
func World(t testing.TB, text string) fakeaws.World {
	t.Helper()
	world, err := fakeaws.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

// Start serves a World until the test ends.
func Start(t testing.TB, world fakeaws.World) *fakeaws.Server {
	t.Helper()
	server, err := fakeaws.Start(world)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

// Serve is Start for a World that is written as YAML or JSON.
func Serve(t testing.TB, text string) *fakeaws.Server {
	t.Helper()
	return Start(t, World(t, text))
}

// Environment is where variables are set: a test, for its own process, or a script.
type Environment interface{ Setenv(key, value string) }

// Use points an environment at a fake, with made-up credentials in place of the developer's own.
// Further variables, as KEY=VALUE, win over those.
func Use(env Environment, server *fakeaws.Server, more ...string) *fakeaws.Server {
	env.Setenv("AWS_PROFILE", "")
	for _, variable := range append(server.Env(), more...) {
		key, value, _ := strings.Cut(variable, "=")
		env.Setenv(key, value)
	}
	return server
}
