package devserver

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"botscent/internal/base/testkit"
	"botscent/probe"
)

// patience ends a test that hangs. It is no measure of speed.
const patience = time.Minute

// project has serve.py, which answers with its first argument in a header, after printing its second with the port.
func project(t *testing.T) string {
	dir := t.TempDir()
	testkit.Write(t, dir, testkit.Files{"serve.py": `import http.server, sys
class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200); self.send_header("Content-Type", "text/html"); self.send_header("X-Name", sys.argv[1]); self.end_headers()
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Page)
print(sys.argv[2].format(server.server_port))
server.serve_forever()
`})
	return dir
}

func start(t *testing.T, dir, line string, environ ...string) *Server {
	t.Helper()
	server, err := Start(Command{Line: line, Dir: dir, Environ: append(os.Environ(), environ...)})
	testkit.Must(t, err)
	t.Cleanup(server.Stop)
	return server
}

func ask(ctx context.Context, page *url.URL) probe.Visit {
	client := probe.NewClient(probe.Options{Timeout: patience})
	defer client.Close()
	return client.VisitOnce(ctx, probe.Navigation{URL: page})
}

func await(t *testing.T, server *Server, wait time.Duration) (*url.URL, *Failure) {
	ctx, cancel := context.WithTimeout(t.Context(), wait)
	defer cancel()
	return server.Await(ctx, &url.URL{Path: "/pricing"}, ask, func(string) {})
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// printedPid waits for the first line, which is a process id.
func printedPid(t *testing.T, server *Server) int {
	t.Helper()
	eventually(t, "a process id", func() bool { return len(server.LastLines()) > 0 })
	pid, err := strconv.Atoi(server.LastLines()[0])
	testkit.Must(t, err)
	return pid
}

func runs(pid int) bool {
	status, err := (&process.Process{Pid: int32(pid)}).Status()
	return err == nil && !slices.Contains(status, process.Zombie)
}

func TestNoProcessOutlivesStop(t *testing.T) {
	const sleeper = `sh -c 'echo $$; exec sleep 600'`
	bystander := printedPid(t, start(t, t.TempDir(), sleeper))
	for name, line := range map[string]string{
		"in the background":            sleeper + " &",
		"in a session of its own":      "setsid " + sleeper + " & wait",
		"an orphan without variables":  "(env -i setsid " + sleeper + " &); sleep 600",
		"deaf to a polite signal":      "trap '' TERM; " + sleeper,
		"stopped":                      `sh -c 'echo $$; kill -STOP $$'`,
		"beside a script that kills 0": "setsid sh -c 'echo $$; touch ready; exec sleep 600' & until [ -e ready ]; do sleep 0.1; done; kill 0",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := start(t, t.TempDir(), line)
			pid := printedPid(t, server)
			server.Stop()
			if _, err := os.Stat(server.tree.family.folder); runs(pid) || !runs(bystander) || err == nil {
				t.Errorf("it runs: %t; the bystander runs: %t; its folder: %v", runs(pid), runs(bystander), err)
			}
		})
	}
}

func TestAnotherProcessTableIsNotRead(t *testing.T) {
	server := start(t, t.TempDir(), "echo $$; exec sleep 600", "HOST_PROC="+t.TempDir())
	pid := printedPid(t, server)
	if server.Stop(); runs(pid) {
		t.Error("the process still runs")
		testkit.Must(t, syscall.Kill(pid, syscall.SIGKILL))
	}
}

func TestStopIsPoliteFirst(t *testing.T) {
	t.Parallel()
	server := start(t, t.TempDir(), `trap 'sleep 0.1 && echo cleaned up; exit' TERM; sleep 600 & echo $$; wait`)
	printedPid(t, server)
	if server.Stop(); !slices.Contains(server.LastLines(), "cleaned up") {
		t.Errorf("it printed %q", server.LastLines())
	}
}

func TestNoProcessOutlivesItsKeeper(t *testing.T) {
	t.Parallel()
	server := start(t, t.TempDir(), `setsid sh -c 'echo $$; exec sleep 600' & wait`)
	pid := printedPid(t, server)
	testkit.Must(t, syscall.Kill(server.tree.family.keeper, syscall.SIGKILL))
	if eventually(t, "the end", server.Ended); runs(pid) {
		t.Error("the process still runs")
	}
}

func TestServerThatDoesNotStart(t *testing.T) {
	for line, want := range map[string]int{"echo why >&2; exit 3": 3, "echo why; sleep 600 & exit 3": 3, "printf why": 0, "echo why; kill -9 $$": 137} {
		server := start(t, t.TempDir(), line)
		if _, got := await(t, server, patience); got == nil || !got.Ended || got.ExitCode != want || !slices.Equal(server.LastLines(), []string{"why"}) {
			t.Errorf("%s: got %+v after %q", line, got, server.LastLines())
		}
	}
	// It would end if its input did.
	if _, got := await(t, start(t, t.TempDir(), "cat"), 300*time.Millisecond); got == nil || got.Ended {
		t.Errorf("a command that never listens: got %+v", got)
	}
	if _, err := Start(Command{Line: "true", Dir: filepath.Join(t.TempDir(), "gone")}); err == nil {
		t.Error("it started in a folder that is not there")
	}
}

func TestAwaitFindsTheSite(t *testing.T) {
	other := testkit.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("an address that was only printed got a request") }))
	for line, host := range map[string]string{
		"python3 serve.py site ''": "127.0.0.1",
		"echo Local: " + other + "; python3 serve.py site 'http://localhost:{}/' &": "localhost",
	} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			server := start(t, project(t), line)
			page, failure := await(t, server, patience)
			if failure != nil || page.Hostname() != host || page.Path != "/pricing" || server.Outranked(t.Context(), page) {
				t.Errorf("got %v, %+v after %q", page, failure, server.LastLines())
			}
		})
	}
}

func TestAPortThatCameUpFirstIsOutranked(t *testing.T) {
	for name, then := range map[string]string{"a step of the build": "kill $!", "a side service": "true"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := project(t)
			server := start(t, dir, "python3 serve.py early '' & until [ -e go ]; do sleep 0.1; done; "+then+"; python3 serve.py site 'http://localhost:{}/'")
			early, _ := await(t, server, patience)
			testkit.Write(t, dir, testkit.Files{"go": ""})
			eventually(t, "the early port to be outranked", func() bool { return server.Outranked(t.Context(), early) })
			if site, _ := await(t, server, patience); ask(t.Context(), site).Response.Header.Get("X-Name") != "site" {
				t.Errorf("it chose %v after %v", site, early)
			}
		})
	}
}

func TestAnswers(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	answers := func(address string) bool {
		page, err := url.Parse(address)
		testkit.Must(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		return Answers(ctx, page, ask)
	}
	if !answers(testkit.Serve(t, http.NotFoundHandler())) || !answers("http://"+silent.Addr().String()) {
		t.Error("a port that is taken passed for free")
	}
	if silent.Close(); answers("http://" + silent.Addr().String()) {
		t.Error("a free port passed for taken")
	}
}

func TestPythonLogsWhateverTheProjectSetsUp(t *testing.T) {
	const logs = `import logging, logging.config, types, helper
SETUP
def inspect(request):
    log = logging.getLogger("botscent")
    if log.isEnabledFor(logging.DEBUG):
        log.debug('GET localhost:8000 user-agent "botscent-check/1.0"')
        log.debug("verdict %s", "agent botscent-check [ua.declared-agent-token]")
inspect(types.SimpleNamespace(path="/café menu"))
`
	for name, test := range map[string]struct{ setup, pythonPath, printed string }{
		"nothing":                 {},
		"existing loggers off":    {setup: `logging.config.dictConfig({"version": 1})`},
		"all logging off":         {setup: `logging.disable()`},
		"its log stays as it was": {setup: `logging.basicConfig(filename="app.log"); import atexit; atexit.register(lambda: print(len(open("app.log").read())))`, printed: "0"},
		"its own sitecustomize":   {pythonPath: "lib", setup: "import sitecustomize; print(sitecustomize.NAME)", printed: "theirs"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, began := t.TempDir(), time.Now()
			testkit.Write(t, dir, testkit.Files{
				"app.py": strings.Replace(logs, "SETUP", test.setup, 1), "helper.py": "", "lib/sitecustomize.py": `NAME = "theirs"`,
			})
			server := start(t, dir, "python3 app.py", "PYTHONPATH="+test.pythonPath)
			_, _ = await(t, server, patience)
			if !server.NamedTheCheck(t.Context(), answered("/café menu", began)) || strings.Join(server.LastLines(), "") != test.printed {
				t.Errorf("the path is not proved, or it printed %q", server.LastLines())
			}
			if _, err := os.Stat(filepath.Join(dir, "__pycache__")); err == nil {
				t.Error("it wrote in the project")
			}
		})
	}
}
