//go:build apps

package e2e

import (
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
)

// madeByFrameworks are the files that a build or a development server writes by itself.
const madeByFrameworks = "node_modules\n.next\nnext-env.d.ts\n*.tsbuildinfo\nAGENTS.md\n.react-router\nbuild\n"

// app is a real application from testdata/apps, installed from npm and committed without Botscent.
type app struct {
	*shell
	// build and start are commands; start gets its port from PORT.
	build, start []string
}

func newApp(t *testing.T, name string, build, start []string) app {
	t.Setenv("NEXT_TELEMETRY_DISABLED", "1")
	t.Setenv("NODE_DISABLE_COMPILE_CACHE", "1") // from Node.js 22, npm would leave one in TMPDIR
	// The command's npm knows only the stand-in, which is enough once all else is installed.
	a := app{newShell(t, "npm_config_registry="+libraryRegistry(t), "npm_config_cache="+t.TempDir(), "PORT="+freePort(t)), build, start}
	testkit.Must(t, os.CopyFS(a.dir, os.DirFS("../testdata/apps/"+name)))
	a.write(".gitignore", madeByFrameworks)
	a.must("npm", "ci", "--prefer-offline")
	testkit.Git(t, a.dir, "init", "-q")
	a.commit()
	testkit.Git(t, a.dir, "tag", "bare")
	return a
}

// dependOnLibrary makes the package a dependency, for this test and all later subtests.
func (a app) dependOnLibrary() {
	a.t.Helper()
	a.must(slices.Concat([]string{"env"}, a.env, []string{"npm", "install", "botscent"})...)
	a.commit()
	testkit.Git(a.t, a.dir, "tag", "-f", "bare")
}

func freePort(t *testing.T) string {
	_, port, _ := net.SplitHostPort(freeAddress(t))
	return port
}

// in returns the application as it was committed first, for a subtest.
func (a app) in(t *testing.T) app {
	own := *a.shell
	own.t, a.shell = t, &own
	testkit.Git(t, a.dir, "reset", "-q", "--hard", "bare")
	testkit.Git(t, a.dir, "clean", "-qfd")
	return a
}

func (a app) must(line ...string) string {
	a.t.Helper()
	command := exec.Command(line[0], line[1:]...)
	command.Dir = a.dir
	output, err := command.CombinedOutput()
	if err != nil {
		a.t.Fatalf("%s: %v\n%s", strings.Join(line, " "), err, output)
	}
	return string(output)
}

func (a app) commit() {
	testkit.Git(a.t, a.dir, "add", "-A")
	testkit.Git(a.t, a.dir, "commit", "-qm", "change")
}

// deploy builds the application as it is now, and serves it until the test ends.
func (a app) deploy() string {
	a.t.Helper()
	if a.build != nil {
		a.must(a.build...)
	}
	port := freePort(a.t)
	return daemon(a.t, "127.0.0.1:"+port, "env", append([]string{"-C", a.dir, "PORT=" + port}, a.start...)...)
}

func (a app) replace(file, old, text string) {
	a.t.Helper()
	before := testkit.Read(a.t, a.dir, file)
	if !strings.Contains(before, old) {
		a.t.Fatalf("%s lacks %q:\n%s", file, old, before)
	}
	a.write(file, strings.Replace(before, old, text, 1))
}

// follow does what a printed fix says, word for word, as a person would who knows nothing else.
func (a app) follow(fix string) {
	a.t.Helper()
	text, snippet, _ := strings.Cut(fix, "\n")
	lines := strings.Split(snippet, "\n")
	add := func(file, line string) { a.write(file, testkit.Read(a.t, a.dir, file)+line+"\n") }
	a.followClauses(text, map[string]func(words []string){
		"create (\\S+) with the line `(.*)`": func(w []string) { a.write(w[1], w[2]+"\n") },
		`put the old code, which the git command shows, back in (\S+\w)`: func(w []string) {
			a.write(w[1], a.must("sh", "-c", lines[0]))
			lines = lines[1:]
		},
		`in (\S+), name the handler (\w+) and do not export that, and add the lines below`: func(w []string) {
			a.replace(w[1], "export function proxy", "function "+w[2])
			add(w[1], strings.Join(lines, "\n"))
		},
		"in (\\S+), take `(.*)` from botscent/next in place of `(.*)`": func(w []string) { a.replace(w[1], "{ "+w[3]+" }", "{ "+w[2]+" }") },
		`move (\S+) to (\S+\w)`:                   func(w []string) { a.must("mv", w[1], w[2]) },
		`pass (\{.*\}) to withBotscent`:           func(w []string) { a.replace("proxy.ts", "(appProxy)", "(appProxy, "+w[1]+")") },
		`use (botscent\(\{.*\}\))`:                func(w []string) { a.replace("server.js", "botscent()", w[1]) },
		`add (<script.*>) to the head of (\S+\w)`: func(w []string) { a.replace(w[2], "</head>", w[1]+"</head>") },
		`copy (\S+) to (\S+\w)`:                   func(w []string) { a.must("cp", w[1], w[2]) },
		"add `(import .*)` to (\\S+), and call `(.*)` there before its routes and static files": func(w []string) {
			a.replace(w[2], "app.use(express.static", w[1]+";\n"+w[3]+";\napp.use(express.static")
		},
	})
}

func (a app) followClauses(text string, steps map[string]func(words []string)) {
	a.t.Helper()
clauses:
	for clause := range strings.SplitSeq(text, "; then ") {
		for pattern, step := range steps {
			if words := regexp.MustCompile("(?i)" + pattern).FindStringSubmatch(clause); words != nil {
				step(words)
				continue clauses
			}
		}
		a.t.Fatalf("cannot follow %q", clause)
	}
}

// prove lets the command start the site, and requires both halves, with the server's log as the evidence.
func (a app) prove(flags ...string) run {
	a.t.Helper()
	proved := a.run(append([]string{"check", "--json"}, flags...)...).want(0, "server-half=pass", "entry=skipped", "page-script=pass", "adapters=pass")
	if line := proved.result().line("server-half"); !strings.Contains(line.Observed, "log") {
		a.t.Errorf("the library's log is not the evidence: %+v", line)
	}
	if left := a.startedProcesses(); len(left) > 0 {
		a.t.Errorf("still running: %q", left)
	}
	return proved.hides(`"state": "applied"`, `"state": "refused"`, "transport: 'always'")
}

// startedProcesses are those that have the shell's TMPDIR: Next.js renames its server, so the command line does not tell.
func (a app) startedProcesses() (found []string) {
	for line := range strings.Lines(a.must("ps", "axeww", "-o", "args=")) {
		if slices.Contains(strings.Fields(line), "TMPDIR="+a.temp) {
			found = append(found, strings.Fields(line)[0])
		}
	}
	return found
}

func (a app) undoToBare() {
	a.t.Helper()
	a.run("undo").exits(0)
	if left := testkit.Git(a.t, a.dir, "status", "--porcelain"); left != "" {
		a.t.Errorf("after undo:\n%s%s", left, testkit.Git(a.t, a.dir, "diff"))
	}
}
