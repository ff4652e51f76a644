//go:build apps

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
)

// pythonApp is a real application from testdata/apps with its own .venv, committed without Botscent.
type pythonApp struct {
	app
	// file holds the server half. The transport goes on when off, in that file, becomes on.
	file, off, on string
}

func TestDjango(t *testing.T) {
	pythonApp{newPythonApp(t, "django", "manage.py runserver --noreload $PORT"), "shop/settings/base.py", "STATIC_URL", "BOTSCENT_TRANSPORT = True\nSTATIC_URL"}.test(t)
}

func TestFlask(t *testing.T) {
	pythonApp{newPythonApp(t, "flask", "-m flask --app shop run --port $PORT"), "shop/__init__.py", "Botscent(app)", "Botscent(app, transport=True)"}.test(t)
}

func TestFastAPI(t *testing.T) {
	pythonApp{newPythonApp(t, "fastapi", "-m uvicorn app.main:app --port $PORT"), "app/main.py", "(BotscentMiddleware)", "(BotscentMiddleware, transport=True)"}.test(t)
}

func newPythonApp(t *testing.T, name, arguments string) app {
	constraints, err := filepath.Abs("../testdata/apps/python-constraints.txt")
	testkit.Must(t, err)
	t.Setenv("PIP_CONSTRAINT", constraints)
	t.Setenv("npm_config_registry", libraryRegistry(t))
	t.Setenv("npm_config_cache", t.TempDir())
	a := app{shell: newShell(t), start: []string{"sh", "-c", "exec .venv/bin/python " + arguments}}
	testkit.Must(t, os.CopyFS(a.dir, os.DirFS("../testdata/apps/"+name)))
	a.write(".gitignore", ".venv\n__pycache__\n")
	a.must("python3", "-m", "venv", ".venv")
	a.must(".venv/bin/pip", "install", "-r", "requirements.txt")
	testkit.Git(t, a.dir, "init", "-q")
	a.commit()
	testkit.Git(t, a.dir, "tag", "bare")
	return a
}

func (bare pythonApp) test(t *testing.T) {
	const everything = "server-half,page-script,transport,script,adapters"
	// This comes first, while the environment does not have the library.
	t.Run("from bare to proved with one command, and back", func(t *testing.T) {
		a := bare.in(t)
		a.prove("--dev", "--fix", "--install").want(0, "script=pass")
		a.undoToBare()
	})
	t.Run("--fix, the transport off and on, and a cache that leaks", func(t *testing.T) {
		a := bare.in(t)
		a.check(a.deploy()).want(1, "adapters=no-import", "page-script=page-half-absent")
		a.run("check", "--fix", "--install", "--json").want(0, "adapters=pass")
		a.check(a.deploy()).want(0, "server-half=no-entry-transport-off", "page-script=pass", "script=pass")

		a.replace(bare.file, bare.off, bare.on)
		site := a.deploy()
		a.check(site, "--require", everything).want(0)
		a.check(nginx(t, site, nginxCaches), "--origin", site).want(0, "server-half=pass", "cache=pass")
		a.check(nginx(t, site, nginxLeaks)).want(1, "person=person-got-stored-entry", "cache=cache-leak").shows("proxy_ignore_headers")
		a.replace(bare.file, bare.on, bare.off)
		a.undoToBare()
	})
	t.Run("the printed install, and a transport that says off", func(t *testing.T) {
		a := bare.in(t)
		a.followInPython(a.check(a.deploy(), "--no-browser").want(1, "adapters=no-import").result().line("adapters").Fix)
		a.replace(bare.file, bare.off, strings.Replace(bare.on, "True", `"never"`, 1))
		a.check(a.deploy()).want(1, "adapters=transport-value", "server-half=pass", "page-script=pass")
		a.run("check", "--fix", "--yes", "--json").want(0, "adapters=pass")
		a.check(a.deploy(), "--no-browser").want(2, "server-half=no-entry-transport-off")
	})
}

// followInPython does what a printed install says, word for word.
func (a app) followInPython(fix string) {
	a.t.Helper()
	folder := a.t.TempDir()
	insertAfter := func(file, number, line string) {
		lines := strings.Split(testkit.Read(a.t, a.dir, file), "\n")
		var at int
		_, _ = fmt.Sscan(number, &at)
		indent := lines[at-1][:len(lines[at-1])-len(strings.TrimLeft(lines[at-1], " "))]
		a.write(file, strings.Join(slices.Insert(lines, at, indent+line), "\n"))
	}
	a.followClauses(fix, map[string]func(words []string){
		"run `(pip install .*)`, and add (\\w+) to the Python requirements": func(w []string) {
			a.must("sh", "-c", ".venv/bin/"+w[1]+" && echo "+w[2]+" >> requirements.txt")
		},
		"run `(npm pack .*)` in a temporary folder, and unpack":                  func(w []string) { a.must("env", "-C", folder, "sh", "-c", w[1]+" && tar xf *.tgz") },
		`copy its (\S+) to (\S+\w)`:                                              func(w []string) { a.must("cp", filepath.Join(folder, w[1]), w[2]) },
		`add (.*</script>) to the head of (\S+\w)`:                               func(w []string) { a.replace(w[2], "</head>", w[1]+"</head>") },
		`add (".*") to the MIDDLEWARE on line (\d+) of (\S+), as its first item`: func(w []string) { insertAfter(w[3], w[2], w[1]+",") },
		"in (\\S+), add `(.*)` after the statement that starts on line (\\d+), and `(.*)` to the imports": func(w []string) {
			insertAfter(w[1], w[3], w[2])
			a.write(w[1], w[4]+"\n"+testkit.Read(a.t, a.dir, w[1]))
		},
	})
}
