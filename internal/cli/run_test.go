package cli

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

type outcome struct {
	code           int
	stdout, stderr string
}

// run runs the command in this process, with a template on standard input.
func run(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := Run("test", args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// serve points this process at a fake AWS, which refuses the denied actions.
func serve(t *testing.T, text string, denied ...string) *fakeaws.Server {
	t.Helper()
	world := awstest.World(t, text)
	world.Deny = denied
	return awstest.Use(t, awstest.Start(t, world))
}
