package run

import (
	"net"
	"strconv"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/catalog"
)

func TestWhichCommandDevRuns(t *testing.T) {
	const (
		next  = `{"scripts": {"dev": "next dev", "start": "next start"}, "dependencies": {"next": "16.1.0"}}`
		vite  = `{"scripts": {"dev": "vite"}, "devDependencies": {"vite": "8.0.0"}}`
		flask = "from flask import Flask\napp = Flask(__name__)\n"
		runs  = "python -m flask --app app.py:app run --port 4100"
	)
	for name, c := range map[string]struct {
		files testkit.Files
		want  string
	}{
		"the dev script":            {testkit.Files{"package.json": next}, "npm run dev"},
		"the lockfile's manager":    {testkit.Files{"package.json": next, "pnpm-lock.yaml": ""}, "pnpm run dev"},
		"else the start script":     {testkit.Files{"package.json": `{"scripts": {"start": "node ."}}`}, "npm run start"},
		"a task of Deno":            {testkit.Files{"deno.json": `{"tasks": {"dev": "deno serve main.ts"}}`}, "deno task dev"},
		"the workspace's own":       {testkit.Files{"package.json": `{"scripts": {"dev": "turbo dev"}}`, "web/package.json": next}, "npm run dev"},
		"its one application":       {testkit.Files{"package.json": "{}", "web/package.json": next, "ui/package.json": `{"scripts": {"dev": "tsc -w"}}`}, "npm run dev, in web"},
		"two applications":          {testkit.Files{"package.json": "{}", "a/package.json": next, "b/package.json": next}, "could start both a and b: name one with --project"},
		"nothing":                   {testkit.Files{"package.json": "{}"}, "found no dev or start script, and no Python application that it can start: add one"},
		"Python's .venv":            {testkit.Files{"requirements.txt": "flask", "app.py": flask, ".venv/bin/python": ""}, ".venv/bin/" + runs},
		"uv":                        {testkit.Files{"requirements.txt": "flask", "app.py": flask, "uv.lock": ""}, "uv run " + runs},
		"Python before a bundler":   {testkit.Files{"requirements.txt": "flask", "app.py": flask, "poetry.lock": "", "package.json": vite}, "poetry run " + runs},
		"a web framework before it": {testkit.Files{"requirements.txt": "flask", "app.py": flask, "package.json": next}, "npm run dev"},
		"a .venv further up":        {testkit.Files{"api/requirements.txt": "flask", "api/app.py": flask, ".venv/bin/python": ""}, "../.venv/bin/" + runs + ", in api"},
	} {
		dir := t.TempDir()
		testkit.Write(t, dir, c.files)
		project, err := catalog.Scanner().Open(t.Context(), dir, "")
		testkit.Must(t, err)
		command, err := FindDevCommand(new(project.Scan(t.Context())), dir, "4100")
		got := command.String()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAPortThatIsTakenIsLeftAlone(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	taken := listener.Addr().(*net.TCPAddr).Port
	other := freePort(taken)
	testkit.Must(t, listener.Close())
	if other == strconv.Itoa(taken) || freePort(taken) != strconv.Itoa(taken) {
		t.Errorf("with %d taken got %s, and then %s", taken, other, freePort(taken))
	}
}
