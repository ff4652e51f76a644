package e2e

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

// screen is the command in a pseudo-terminal, with an emulator that shows what a person would see.
type screen struct {
	t            *testing.T
	command      *exec.Cmd
	outer, inner *os.File
	modeBefore   term.State

	mu       sync.Mutex
	emulator *vt.Emulator
	raw      strings.Builder
}

func (s *shell) onScreen(args ...string) *screen {
	outer, inner, err := pty.Open()
	testkit.Must(s.t, err)
	sc := &screen{t: s.t, command: s.command(args...), outer: outer, inner: inner, emulator: vt.NewEmulator(80, 24)}
	sc.resize(80, 24)
	sc.modeBefore = sc.mode()
	sc.command.Env = append(sc.command.Env, "TERM=xterm-256color")
	sc.command.Stdin, sc.command.Stdout, sc.command.Stderr = inner, inner, inner
	sc.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	testkit.Must(s.t, sc.command.Start())
	s.t.Cleanup(func() { _, _ = inner.Close(), outer.Close() })
	go func() { _, _ = io.Copy(sc, outer) }()
	go func() { _, _ = io.Copy(io.Discard, sc.emulator) }() // its answers to the program's questions
	return sc
}

func (s *screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.raw.Write(data)
	return s.emulator.Write(data)
}

func (s *screen) mode() term.State {
	state, err := term.GetState(int(s.inner.Fd()))
	testkit.Must(s.t, err)
	return *state
}

func (s *screen) resize(columns, rows uint16) *screen {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.emulator.Resize(int(columns), int(rows))
	testkit.Must(s.t, pty.Setsize(s.outer, &pty.Winsize{Cols: columns, Rows: rows}))
	return s
}

func (s *screen) press(keys string) *screen {
	_, err := s.outer.WriteString(keys)
	testkit.Must(s.t, err)
	return s
}

// shows waits until the screen has each text, and none that starts with "!".
func (s *screen) shows(texts ...string) *screen {
	s.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		s.mu.Lock()
		shown, matches := s.emulator.String(), true
		s.mu.Unlock()
		for _, text := range texts {
			text, unwanted := strings.CutPrefix(text, "!")
			matches = matches && strings.Contains(shown, text) != unwanted
		}
		if matches {
			return s
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("want %q on the screen:\n%s", texts, shown)
		}
	}
}

func (s *screen) exits(code int) *screen {
	s.t.Helper()
	if _ = s.command.Wait(); s.command.ProcessState.ExitCode() != code || s.mode() != s.modeBefore {
		s.t.Errorf("exit %d, want %d and the terminal's own mode", s.command.ProcessState.ExitCode(), code)
	}
	return s
}

const (
	up, down, right, left = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
	pageUp, pageDown      = "\x1b[5~", "\x1b[6~"
	wheelUp               = "\x1b[<64;5;5M"
)

func TestViewMovesOpensAndFollowsAResize(t *testing.T) {
	t.Parallel()
	view := newShell(t, "NO_COLOR=1").onScreen("demo", "leaking-cache", "--no-browser", "-i")
	view.shows("Broken: 2 checks failed", "> fail     person", "adapters", "q leave")
	view.press(down+"\r").shows("cache-leak", "evidence:").press(left).shows("!cache-leak", "> fail     cache")
	view.press(wheelUp + up).shows("> pass     no-store").press(pageDown).shows("> pass     adapters")
	view.resize(40, 9).shows("> pass     adapters", "!reachable", "!q leave").press(pageUp + pageUp + pageUp + pageUp).shows("> pass     reachable")
	view.resize(120, 40).press(right).shows("adapters", "q leave", "evidence:")
	view.press("\x03").exits(1).shows("Fix person first", "!q leave")
	view.mu.Lock()
	defer view.mu.Unlock()
	if strings.Contains(view.raw.String(), "31m") {
		t.Error("it has colour under NO_COLOR")
	}
}

func TestViewAnswersKeysWhileItRunsAgain(t *testing.T) {
	t.Parallel()
	var stalls atomic.Bool
	release := make(chan struct{})
	site := &recorder{site: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if stalls.Load() {
			<-release
		}
		samplesite.Healthy().ServeHTTP(w, r)
	})}
	view := newShell(t).onScreen("check", testkit.Serve(t, site), "--no-browser", "--no-deep", "-i").shows("Installed")
	stalls.Store(true)
	view.press("d").shows("requesting a URL that no cache has seen...").press(pageUp).shows("> pass     reachable")
	close(release)
	view.shows("!requesting", "!checking").press("f").shows("no remedy")
	testkit.Must(t, view.command.Process.Signal(syscall.SIGTERM))
	view.exits(128 + int(syscall.SIGTERM))
}

func TestViewRepairsOnlyWithConsent(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"check", "crawl"} {
		sh := newShell(t)
		for _, sample := range samplesite.Samples() {
			if sample.Fault == "replaced-proxy" {
				testkit.Must(t, sample.WriteProject(sh.dir))
			}
		}
		before := testkit.Read(t, sh.dir, "proxy.ts")
		view := sh.onScreen(command, testkit.Serve(t, samplesite.Shop(1, "blog")), "--no-browser", "-i").shows("> fail     adapters")
		view.press("f").shows("-export { proxy }", "replaces or removes").press("n").shows("> fail     adapters")
		if testkit.Read(t, sh.dir, "proxy.ts") != before {
			t.Fatal("it wrote without consent")
		}
		view.press("f").shows("[y/n]").press("y").shows("fixed:", "Installed").press("q").exits(0)
		sh.run("undo").exits(0).shows("restored  proxy.ts")
	}
}

func TestLeavingDuringTheFirstCrawlGivesNoVerdict(t *testing.T) {
	t.Parallel()
	stalls := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	site := testkit.Serve(t, route("/blog/0", stalls, samplesite.Shop(1, "blog")))
	newShell(t).onScreen("crawl", site, "--no-browser", "-i").shows("checked 1 of").press("q").shows("left before the first result").exits(2)
}
