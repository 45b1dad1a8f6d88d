package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"datalookup": func() { os.Exit(Run("v1.2.3", os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// TestScripts runs each script against a fake AWS that serves the script's aws.yaml, or an empty account.
//
//	exits CODE ARG...   runs datalookup, and checks its exit code
//	calls               prints the calls that the fake got since they were last printed
//	aws FILE            starts another fake
//	deploy NAME TEMPLATE FILE   does so too, with a stack that was deployed from a plain template
func TestScripts(t *testing.T) {
	examples := harness.InCheckout("examples")
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: harness.Updating(),
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			world, err := os.ReadFile(filepath.Join(env.WorkDir, "aws.yaml"))
			if err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
			fake := &scriptAWS{}
			env.Values[scriptAWS{}] = fake
			env.Defer(fake.stop)
			return fake.start(string(world), env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
			"deploy": func(ts *testscript.TestScript, _ bool, args []string) {
				fake := ts.Value(scriptAWS{}).(*scriptAWS)
				ts.Check(fake.start(ts.ReadFile(args[2]), ts))
				text := ts.ReadFile(args[1])
				document, err := template.Read(args[1], strings.NewReader(text))
				ts.Check(err)
				stack := fakeaws.Stack{Name: args[0], Template: tree.NewString(text)}
				if digests := document.Root.Get("Outputs").Get("DataLookupKept").Get("Value").Scalar(); digests != "" {
					stack.Outputs = map[string]string{"DataLookupKept": digests}
				}
				fake.server.PutStack(stack)
			},
			"calls": func(ts *testscript.TestScript, _ bool, _ []string) {
				server := ts.Value(scriptAWS{}).(*scriptAWS).server
				fmt.Fprint(ts.Stdout(), server.Stats())
				server.Reset()
			},
			"aws": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(ts.Value(scriptAWS{}).(*scriptAWS).start(ts.ReadFile(args[0]), ts))
			},
		},
	})
}

type scriptAWS struct{ server *fakeaws.Server }

func (a *scriptAWS) start(text string, env awstest.Environment) error {
	a.stop()
	world, err := fakeaws.Parse(text)
	if err != nil {
		return err
	}
	if a.server, err = fakeaws.Start(world); err != nil {
		return err
	}
	awstest.Use(env, a.server)
	return nil
}

func (a *scriptAWS) stop() {
	if a.server != nil {
		a.server.Close()
	}
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	var exited *exec.ExitError
	if err := ts.Exec("datalookup", args[1:]...); errors.As(err, &exited) {
		code = exited.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
