//go:build integration

// Package integration runs the built programs against programs that others wrote,
// all on loopback. Run it with make test-integration, which provides both.
package integration

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/datalookup/datalookup/test/harness"
)

// shell runs programs in dir, with env in place of the developer's own AWS settings.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func newShell(t *testing.T, env ...string) shell { return shell{t, harness.InCheckout("."), env} }

func (s shell) in(dir string) shell { return shell{s.t, dir, s.env} }

func (s shell) command(name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), name, args...)
	command.Dir = s.dir
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		// An outer make would pass its own variables down.
		return strings.HasPrefix(variable, "AWS_") || strings.HasPrefix(variable, "MAKEFLAGS=")
	})
	command.Env = slices.Concat(inherited, []string{
		"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"AWS_PAGER=", "NO_PROXY=127.0.0.1," + os.Getenv("NO_PROXY"),
	}, s.env)
	return command
}

// run returns the standard output of a program that must succeed.
func (s shell) run(name string, args ...string) string {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	command := s.command(name, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		s.t.Fatalf("%s %s: %v\n%s%s", name, strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.String()
}

// fail returns all the output of a program that must exit with that code.
func (s shell) fail(code int, name string, args ...string) string {
	s.t.Helper()
	command := s.command(name, args...)
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code {
		s.t.Fatalf("%s %s: got %v, want exit code %d\n%s", name, strings.Join(args, " "), err, code, output)
	}
	return string(output)
}

func (s shell) datalookup(args ...string) string {
	s.t.Helper()
	return s.run(harness.InCheckout("bin/datalookup"), args...)
}

// serve starts a server that lasts as long as the test, and waits until it listens at address.
func (s shell) serve(address, name string, args ...string) {
	s.t.Helper()
	var output bytes.Buffer
	command := s.command(name, args...)
	command.Stdout, command.Stderr = &output, &output
	// The emulator stops the function that it started only if it is asked nicely.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 5 * time.Second
	if err := command.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		_ = command.Wait() // it ends by the signal
		if s.t.Failed() {
			s.t.Logf("%s ended its output with:\n%s", name, output.Bytes()[max(output.Len()-3000, 0):])
		}
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if connection, err := net.Dial("tcp", address); err == nil {
			_ = connection.Close()
			return
		}
	}
	s.t.Fatalf("%s did not listen at %s", name, address)
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	return harness.WriteFile(t, t.TempDir(), name, text)
}

// must stops the test binary if a step that only sets the scene fails.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
