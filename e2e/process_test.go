package e2e

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

func TestSignalsLeaveNothingBehind(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		for _, name := range []string{"check", "sweep"} {
			t.Run(name+" "+signal.String(), func(t *testing.T) {
				t.Parallel()
				site := &recorder{site: route("/a.js", stall, installed(`<script src="/a.js"></script>`))}
				sh, operand := newShell(t), testkit.Serve(t, site)
				if name == "sweep" {
					operand = sh.write("sites.txt", operand)
				}
				command := sh.command(name, operand)
				var output bytes.Buffer
				command.Stdout, command.Stderr = &output, &output
				testkit.Must(t, command.Start())
				eventually(t, "Chrome to reach the page", func() bool {
					return len(site.matching(func(r *http.Request) bool { return r.URL.Path == "/a.js" })) > 0
				})
				if len(sh.processes()) == 0 {
					t.Error("no running Chrome names TMPDIR, so its absence would prove nothing")
				}
				testkit.Must(t, command.Process.Signal(signal))
				_ = command.Wait()
				if exit := command.ProcessState.ExitCode(); exit != 128+int(signal) || output.Len() > 0 {
					t.Errorf("exit %d, output %q", exit, output.String())
				}
				sh.requireNoLeftovers()
			})
		}
	}
}

func TestNohupStaysInForce(t *testing.T) {
	t.Parallel()
	asked, signalled := make(chan struct{}), make(chan struct{})
	noteRequest := sync.OnceFunc(func() { close(asked) })
	url := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		noteRequest()
		<-signalled
		samplesite.Healthy().ServeHTTP(w, r)
	}))
	command := newShell(t).command("check", url, "--no-browser")
	nohup, err := exec.LookPath("nohup")
	testkit.Must(t, err)
	command.Path, command.Args = nohup, append([]string{"nohup"}, command.Args...)
	testkit.Must(t, command.Start())
	<-asked
	err = command.Process.Signal(syscall.SIGHUP)
	close(signalled)
	testkit.Must(t, errors.Join(err, command.Wait()))
}

func TestClosedOutputLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	testkit.Must(t, err)
	testkit.Must(t, reader.Close())
	defer writer.Close()
	sh := newShell(t)
	command := sh.command("demo")
	command.Stdout = writer
	_ = command.Run()
	if exit := command.ProcessState.ExitCode(); exit != 64 {
		t.Errorf("exit %d", exit)
	}
	sh.requireNoLeftovers()
}

func TestChromeThatDoesNotWork(t *testing.T) {
	t.Parallel()
	url, sh := testkit.Serve(t, samplesite.Healthy()), newShell(t)
	chrome := func(script string) string { return sh.write("chrome", "#!/bin/sh\n"+script+"\n") }
	sh.check(url, "--chrome", chrome("echo 'libnss3.so: cannot open shared object file' >&2; exit 127")).want(0, "page-script=chrome-did-not-start").shows("libnss3.so")
	sh.check(url, "--chrome", chrome("echo '[FATAL] No usable sandbox!' >&2; exit 1")).want(0, "page-script=chrome-no-sandbox").shows("--no-sandbox")
	sh.check(url, "--chrome", chrome("exit 3")).want(0, "page-script=chrome-did-not-start").shows("exit status 3")
	sh.check(url, "--chrome", chrome("sleep 600"), "--timeout", "1s").want(0, "page-script=chrome-did-not-start").shows("did not answer")
	sh.check(url, "--chrome", sh.write("text", "no program")).want(0, "page-script=chrome-did-not-start")
	newShell(t, "CHROME_PATH=/gone/chrome").check(url).want(0, "page-script=pass").shows("warning: CHROME_PATH")
	newShell(t, "TMPDIR=/gone").check(url).want(0, "page-script=chrome-no-temp-folder")
}

func TestChromeThatDiesAtItsStartIsTriedThreeTimes(t *testing.T) {
	url := testkit.Serve(t, samplesite.Healthy())
	for deaths, want := range map[string]string{"2": "page-script=pass", "3": "page-script=chrome-did-not-start"} {
		t.Run(deaths, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t)
			chrome := sh.write("chrome", `#!/bin/sh
echo >> "$0.starts"; [ $(wc -l < "$0.starts") -gt `+deaths+` ] && exec `+headlessShell+` "$@"`)
			sh.check(url, "--chrome", chrome).want(0, want)
			if starts := len(testkit.Read(t, chrome+".starts")); starts != 3 {
				t.Errorf("%d starts", starts)
			}
		})
	}
}

func TestLongTempFolder(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.temp = filepath.Join(sh.temp, strings.Repeat("long", 20))
	testkit.Must(t, os.Mkdir(sh.temp, 0o700))
	sh.check(testkit.Serve(t, samplesite.Healthy())).want(0, "page-script=pass")
}

func onTerminal(t *testing.T, columns uint16, env ...string) string {
	t.Helper()
	command := newShell(t, append(env, "TERM=xterm")...).command("demo", "leaking-cache", "--no-browser")
	command.Stdin = nil
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: columns})
	testkit.Must(t, err)
	defer terminal.Close()
	screen, _ := io.ReadAll(terminal) // a terminal ends with an error, not EOF
	_ = command.Wait()
	return string(screen)
}

func TestTerminalGetsColourProgressAndWrapping(t *testing.T) {
	t.Parallel()
	if screen := onTerminal(t, 80); !strings.Contains(screen, "\x1b[1;31mfail") || !strings.Contains(screen, "\rrequesting the page...") {
		t.Errorf("no colour or no progress:\n%q", screen)
	}
	screen := onTerminal(t, 60, "NO_COLOR=1")
	_, result, found := strings.Cut(screen, "botscent check")
	if !found || strings.Contains(screen, "\x1b") {
		t.Fatalf("with NO_COLOR:\n%q", screen)
	}
	for line := range strings.SplitSeq(result, "\r\n") {
		if len(line) > 60 {
			t.Errorf("wider than the terminal: %q", line)
		}
	}
}
