package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

// TestTranscripts runs testdata/script. Its command "botscent N args..." requires the exit code N,
// and "lose-no-store" breaks the site at $URL until it is run again. -update rewrites the transcripts.
func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: testkit.Updating(),
		Setup: func(env *testscript.Env) error {
			site := &switchable{marker: env.WorkDir + "/.broken"}
			address, stop, err := samplesite.Serve(site)
			if err == nil {
				env.Defer(stop)
				env.Setenv("GORACE", "atexit_sleep_ms=0")
				env.Setenv("URL", address.String())
				env.Setenv("BOTSCENT_STATE_DIR", env.WorkDir+"/.state")
			}
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"botscent": runCommand, "lose-no-store": toggleFault, "expand": expandFile},
	})
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"botscent-process": func() {
		os.Exit(int(Run(context.Background(), System{os.Stdin, os.Stdout, os.Stderr, os.Getenv, os.Environ}, os.Args[1:])))
	}})
}

// runCommand gives the site one name in every transcript, and keeps the output as printed in the file .last.
func runCommand(script *testscript.TestScript, _ bool, args []string) {
	exit, err := 0, script.Exec("botscent-process", args[1:]...)
	if failed, is := errors.AsType[*exec.ExitError](err); is {
		exit, err = failed.ExitCode(), nil
	}
	stdout, stderr := script.ReadFile("stdout"), script.ReadFile("stderr")
	script.Check(errors.Join(err, os.WriteFile(script.MkAbs(".last"), []byte(stdout), 0o600)))
	fmt.Fprint(script.Stdout(), strings.ReplaceAll(stdout, script.Getenv("URL"), "http://site.test/"))
	fmt.Fprint(script.Stderr(), stderr)
	if strconv.Itoa(exit) != args[0] {
		script.Fatalf("exit %d, want %s", exit, args[0])
	}
}

// expandFile puts the values of the variables that a file names into it.
func expandFile(script *testscript.TestScript, _ bool, args []string) {
	script.Check(os.WriteFile(script.MkAbs(args[0]), []byte(os.Expand(script.ReadFile(args[0]), script.Getenv)), 0o600))
}

func toggleFault(script *testscript.TestScript, _ bool, _ []string) {
	if marker := script.Getenv("WORK") + "/.broken"; os.Remove(marker) != nil {
		script.Check(os.WriteFile(marker, nil, 0o600))
	}
}

// switchable is a healthy site that loses its no-store while a file exists.
type switchable struct{ marker string }

func (s *switchable) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, err := os.Stat(s.marker); err == nil {
		w = cacheable{w}
	}
	samplesite.Healthy().ServeHTTP(w, r)
}

type cacheable struct{ http.ResponseWriter }

func (c cacheable) WriteHeader(status int) {
	c.Header().Set("Cache-Control", "no-cache")
	c.ResponseWriter.WriteHeader(status)
}

func (c cacheable) Write(body []byte) (int, error) {
	c.Header().Set("Cache-Control", "no-cache")
	return c.ResponseWriter.Write(body)
}
