package e2e

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"botscent/internal/base/testkit"
)

// hangLimit ends a command that would never end. It is no measure of speed.
const hangLimit = 2 * time.Minute

// shell is where the command runs: an empty folder, a TMPDIR of its own, and no CI or proxy variables.
type shell struct {
	t                *testing.T
	dir, temp, state string
	env              []string
	stdin            string
}

func newShell(t *testing.T, env ...string) *shell {
	t.Helper()
	return &shell{t: t, dir: t.TempDir(), temp: shortTempDir(t), state: t.TempDir(), env: env}
}

// shortTempDir fits Chrome's socket, and can be entered by the users that nginx and Varnish become.
func shortTempDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "e2e")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	testkit.Must(t, os.Chmod(dir, 0o755))
	return dir
}

func (s *shell) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), hangLimit)
	s.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, binary, args...)
	command.Dir, command.Stdin = s.dir, strings.NewReader(s.stdin)
	inherited := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
		return strings.HasPrefix(name, "GITHUB_") || strings.HasPrefix(name, "BOTSCENT_") || strings.HasSuffix(name, "_PROXY") || name == "NO_COLOR"
	})
	command.Env = slices.Concat(inherited, []string{"TMPDIR=" + s.temp, "BOTSCENT_STATE_DIR=" + s.state, "GORACE=halt_on_error=1 atexit_sleep_ms=0"}, s.env)
	return command
}

// run also requires, of every run, that it leaves nothing behind.
func (s *shell) run(args ...string) run {
	s.t.Helper()
	command := s.command(args...)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		s.t.Fatal(err)
	}
	if strings.Contains(stderr.String(), "DATA RACE") {
		s.t.Fatal(stderr.String())
	}
	s.requireNoLeftovers()
	return run{s.t, command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (s *shell) check(url string, flags ...string) run {
	s.t.Helper()
	return s.run(append([]string{"check", url, "--json"}, flags...)...)
}

func (s *shell) write(name, content string) string {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	testkit.Must(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	testkit.Must(s.t, os.WriteFile(path, []byte(content), 0o755))
	return path
}

// processes returns the command lines, by process id, that name the shell's TMPDIR.
func (s *shell) processes() map[int]string {
	listing, err := exec.Command("ps", "-A", "-ww", "-o", "pid=,args=").Output()
	testkit.Must(s.t, err)
	found := map[int]string{}
	for line := range strings.Lines(string(listing)) {
		var pid int
		if _, err := fmt.Sscan(line, &pid); err == nil && strings.Contains(line, s.temp+"/") {
			found[pid] = line
		}
	}
	return found
}

func (s *shell) requireNoLeftovers() {
	s.t.Helper()
	// Chrome's crash handler leaves its process group, and exits a moment after Chrome.
	eventually(s.t, "Chrome's processes to end", func() bool { return len(s.processes()) == 0 })
	if files, _ := os.ReadDir(s.temp); len(files) > 0 {
		s.t.Errorf("left in TMPDIR: %v", files)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func check(t *testing.T, url string, flags ...string) run {
	t.Helper()
	return newShell(t).check(url, flags...)
}

func checkHTTP(t *testing.T, url string, flags ...string) run {
	t.Helper()
	return check(t, url, append(flags, "--no-browser")...)
}
