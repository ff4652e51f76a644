//go:build apps

package e2e

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
)

// app is a real application from testdata/apps, installed from npm and committed without Botscent.
type app struct {
	*shell
	// build and start are commands; start gets its port from PORT.
	build, start []string
}

func newApp(t *testing.T, name string, build, start []string) app {
	t.Setenv("NEXT_TELEMETRY_DISABLED", "1")
	a := app{newShell(t), build, start}
	testkit.Must(t, os.CopyFS(a.dir, os.DirFS("../testdata/apps")))
	script := testkit.Read(t, "../internal/cli/samplesite/botscent.js")
	testkit.Write(t, a.dir, testkit.Files{
		"library/dist/botscent.js": script,
		"library/dist/start.js":    "export function start() {\nif (typeof window === 'undefined') return;\n" + script + "}\n",
		name + "/.gitignore":       "node_modules\n.next\nnext-env.d.ts\n*.tsbuildinfo\n",
	})
	a.dir = filepath.Join(a.dir, name)
	a.must("npm", "ci")
	testkit.Git(t, a.dir, "init", "-q")
	a.commit()
	testkit.Git(t, a.dir, "tag", "bare")
	return a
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
	address := freeAddress(a.t)
	_, port, _ := net.SplitHostPort(address)
	return daemon(a.t, address, "env", append([]string{"-C", a.dir, "PORT=" + port}, a.start...)...)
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
	steps := map[string]func(words []string){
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
		"call `(.*)`, with (.*) from (\\S+), in (\\S+) before its routes and static files": func(w []string) {
			a.replace(w[4], "app.use(express.static", "import "+w[2]+" from '"+w[3]+"';\n"+w[1]+";\napp.use(express.static")
		},
	}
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

func TestExpress(t *testing.T) {
	bare := newApp(t, "express", nil, []string{"node", "server.js"})
	const everything = "server-half,page-script,transport,script,adapters"
	t.Run("the printed install", func(t *testing.T) {
		a := bare.in(t)
		a.follow(a.check(a.deploy()).want(1, "adapters=no-import", "page-script=page-half-absent").result().line("adapters").Fix)
		a.follow(a.check(a.deploy()).want(0, "server-half=no-entry-transport-off", "page-script=pass").result().line("server-half").Fix)
		a.check(a.deploy(), "--require", everything).want(0)
	})
	t.Run("--fix, and an adapter that comes too late", func(t *testing.T) {
		a := bare.in(t)
		a.check(a.deploy(), "--fix").want(0, "adapters=pass", "page-script=pass")
		a.replace("server.js", "app.use(botscent());\n", "")
		a.replace("server.js", "app.listen", "app.use(botscent({ transport: 'always' }));\napp.listen")
		a.check(a.deploy()).want(0, "server-half=no-entry-adapter-not-run", "adapters=adapter-not-run").shows("before line 5")
		lines := strings.Split(testkit.Read(t, a.dir, "server.js"), "\n")
		lines[4], lines[5] = lines[5], lines[4]
		a.write("server.js", strings.Join(lines, "\n"))
		a.check(a.deploy(), "--require", everything).want(0)
	})
}
