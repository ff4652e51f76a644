package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

// patience ends a hung program. It is far above what a busy machine needs.
const patience = 2 * time.Minute

// scratch holds the builds that the tests share.
var scratch string

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		return // nearly every test here builds the command
	}
	testkit.ResetSignalsForChildren()
	var err error
	if scratch, err = os.MkdirTemp("", "botscent packaging test "); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// goRunPackaging uses the release's compiler settings, so that both builds share Go's cache.
func goRunPackaging(args ...string) *exec.Cmd {
	command := exec.Command("go", append([]string{"run", "-trimpath", "."}, args...)...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	return command
}

var buildRelease = sync.OnceValues(func() ([]byte, error) {
	return goRunPackaging("-out", filepath.Join(scratch, "dist"), "-only", runtime.GOOS+"/"+runtime.GOARCH).CombinedOutput()
})

// released returns the path of a file in this machine's release.
func released(t *testing.T, name string) string {
	t.Helper()
	if output, err := buildRelease(); err != nil {
		t.Fatalf("go run ./packaging: %v\n%s", err, output)
	}
	return filepath.Join(scratch, "dist", name)
}

func hostTarget(t *testing.T) target {
	t.Helper()
	host, err := findTarget(runtime.GOOS + "/" + runtime.GOARCH)
	testkit.Must(t, err)
	return host
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	testkit.Must(t, os.WriteFile(path, []byte(content), plain))
}

// program prepares a command in dir. Its bare environment keeps this machine's proxy, npm and CI
// settings out.
func program(t *testing.T, dir, name string, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Fatalf("this test needs %s: %v", name, err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, name, args...)
	command.Dir = dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir()}
	command.WaitDelay = 5 * time.Second
	return command
}

// ending is what a program left behind. exit is -1 when a signal killed it.
type ending struct {
	exit           int
	stdout, stderr string
}

func start(t *testing.T, command *exec.Cmd) (wait func() ending) {
	t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	testkit.Must(t, command.Start())
	return func() ending {
		t.Helper()
		err := command.Wait()
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			testkit.Must(t, err)
		}
		return ending{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
	}
}

func finish(t *testing.T, command *exec.Cmd) ending {
	t.Helper()
	return start(t, command)()
}

func (e ending) want(t *testing.T, exit int, stdout, stderr string) {
	t.Helper()
	if e.exit != exit || !strings.Contains(e.stdout, stdout) || !strings.Contains(e.stderr, stderr) {
		t.Fatalf("want exit %d, %q on stdout and %q on stderr; got exit %d\nstdout:\n%s\nstderr:\n%s",
			exit, stdout, stderr, e.exit, e.stdout, e.stderr)
	}
}

func leakingSite() http.Handler { return samplesite.LeakingCache(samplesite.Healthy()) }

func siteWithoutBotscent() http.Handler { return samplesite.Page("") }

var endingSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}

// interruptCheck signals a program, and it alone, while its check waits for a page that never comes.
func interruptCheck(t *testing.T, signal syscall.Signal, check func(url string) *exec.Cmd) ending {
	t.Helper()
	requested, hungUp := make(chan struct{}), make(chan struct{})
	noteRequest, noteHangUp := sync.OnceFunc(func() { close(requested) }), sync.OnceFunc(func() { close(hungUp) })
	command := check(testkit.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		noteRequest()
		select {
		case <-r.Context().Done():
			noteHangUp()
		case <-t.Context().Done():
		}
	})))
	wait := start(t, command)
	await(t, requested, "the check's request")
	testkit.Must(t, command.Process.Signal(signal))
	await(t, hungUp, "the binary to hang up")
	return wait()
}

func await(t *testing.T, event <-chan struct{}, what string) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
	}
}
