package cli_test

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentcard/agentcard/internal/cli"
	"github.com/agentcard/agentcard/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"agentcard": func() { os.Exit(cli.Main()) }})
}

// TestScripts runs testdata/*.txtar. $REPO is the checkout.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", testenv.Repo())
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "start": start},
	})
}

// exits CODE ARG... runs agentcard, and wants exactly that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec("agentcard", args[1:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// start VAR ARG... runs an agentcard server until the script ends, and puts its URL into $VAR.
func start(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("agentcard", args[1:]...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), append(os.Environ(), "HOME="+ts.Getenv("HOME"), "GORACE="+ts.Getenv("GORACE"))
	var log strings.Builder
	cmd.Stderr = &log
	stdout, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	stop := func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	ts.Defer(stop)
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		stop()
		ts.Fatalf("the server printed no URL: %s", &log)
	}
	ts.Setenv(args[0], strings.TrimSuffix(strings.TrimSpace(line), "/"))
}
