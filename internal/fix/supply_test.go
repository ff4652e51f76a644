//go:build unix

package fix

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/internal/checks"
	"botscent/report"
)

const (
	addsPackage = `echo '{"dependencies": {"next": "16.1.0", "botscent": "1"}}' > package.json; echo locked > package-lock.json`
	packs       = `mkdir -p package/dist; echo script > package/dist/botscent.js; tar czf botscent-1.tgz package`
)

var (
	bareNext  = testkit.Files{"package.json": `{"dependencies": {"next": "16.1.0"}}`, "app/page.tsx": ""}
	bareFlask = testkit.Files{
		"requirements.txt": "flask\n", "app.py": "from flask import Flask\napp = Flask(__name__)\n", "static/a.css": "",
		"templates/base.html": "<html><head></head><body>{% block a %}{% endblock %}</body></html>",
	}
	projectOnly = checks.Selection{Only: []report.ID{report.Adapters}}
)

// npmThat puts a script in npm's place.
func npmThat(t *testing.T, script string) {
	dir := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "npm"), []byte("#!/bin/sh\n"+script), 0o755))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

// install runs --fix without a site, and returns each repair's code and state, and all that they say.
func (w workshop) install(ctx context.Context, dry, consent bool) (states, says string) {
	run := w.run(dry)
	run.Install, run.MayRun = consent, func(string) bool { return consent }
	run.Mend(ctx, checks.Observations{Project: new(w.project.Scan(ctx))}, projectOnly)
	for _, repair := range run.Repairs() {
		states, says = states+string(repair.Code)+" "+string(repair.State)+"; ", says+repair.Reason+repair.Left.Text+string(repair.Diff)
	}
	return states, says
}

func TestInstall(t *testing.T) {
	for _, c := range []struct {
		name, npm    string
		more         testkit.Files
		dry, consent bool
		states, says string
	}{
		{"with consent", addsPackage, nil, false, true, "not-a-dependency applied; no-import applied; ", "botscent/auto"},
		{"for an import that is there", addsPackage, testkit.Files{"instrumentation-client.ts": "import 'botscent/auto'"}, false, true, "not-a-dependency applied; ", ""},
		{"without consent", addsPackage, nil, false, false, "no-import refused; ", "add --install, or run `npm install botscent`"},
		{"dry", addsPackage, nil, true, true, "not-a-dependency planned; no-import planned; ", "botscent/auto"},
		{"a manager that fails halfway", addsPackage + "; exit 3", nil, false, true, "no-import refused; ", "exit status 3"},
		{"a manager that does nothing", "true", nil, false, true, "no-import refused; ", "changed no manifest"},
		{"an edit that is refused all the same", addsPackage, testkit.Files{"instrumentation-client.ts": "const ="}, false, true, "no-import refused; ", "cannot be parsed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			npmThat(t, c.npm)
			w := newWorkshop(t, bareNext, c.more)
			before := w.files()
			states, says := w.install(t.Context(), c.dry, c.consent)
			rows, _ := w.ledger.Rows()
			if wrote := !maps.Equal(w.files(), before); states != c.states || !strings.Contains(says, c.says) || wrote != strings.Contains(states, "applied") || wrote != (rows != nil) {
				t.Errorf("got %s%s\nand %q", states, says, w.files())
			}
			if _, err := w.ledger.Undo(t.Context()); !maps.Equal(w.files(), before) {
				t.Errorf("undo left %q: %v", w.files(), err)
			}
		})
	}
}

func TestAnInterruptedInstallLosesNothing(t *testing.T) {
	npmThat(t, addsPackage+"; sleep 60")
	w := newWorkshop(t, bareNext, nil)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat(w.dir + "/package-lock.json"); err != nil && ctx.Err() == nil; _, err = os.Stat(w.dir + "/package-lock.json") {
			time.Sleep(5 * time.Millisecond)
		}
		interrupt()
	}()
	if w.install(ctx, false, true); !maps.Equal(w.files(), bareNext) {
		t.Errorf("got %q", w.files())
	}
}

func TestPythonGetsItsLineAndTheScript(t *testing.T) {
	npmThat(t, packs)
	w := newWorkshop(t, bareFlask, nil)
	if _, says := w.install(t.Context(), false, true); !strings.Contains(says, "The server half is left") || !strings.Contains(says, "only in the project's .venv") {
		t.Errorf("without an environment: %s", says)
	}
	testkit.Write(t, w.dir, testkit.Files{".venv/bin/python": "#!/bin/sh\n", ".venv/pyvenv.cfg": ""})
	testkit.Must(t, os.Chmod(w.dir+"/.venv/bin/python", 0o755))
	states, says := w.install(t.Context(), false, true)
	if got := w.files(); got["requirements.txt"] != "flask\nbotscent\n" || got["static/botscent.js"] != "script\n" || !strings.Contains(got["app.py"], "Botscent(app)") {
		t.Errorf("got %s%s\nand %q", states, says, got)
	}
}

func TestAnEditWhileAManagerFailsCanBeFound(t *testing.T) {
	npmThat(t, "echo edited > package.json; exit 1")
	w := newWorkshop(t, bareNext, nil)
	_, says := w.install(t.Context(), false, true)
	_, kept, _ := strings.Cut(says, " is in ")
	if content, err := os.ReadFile(kept); string(content) != "edited\n" || !maps.Equal(w.files(), bareNext) {
		t.Errorf("got %s: %v", says, err)
	}
}

func TestAnEditWhilePipRunsIsKept(t *testing.T) {
	for end, want := range map[string]string{"exit 0": "flask\ncelery\nbotscent\n", "exit 1": "flask\ncelery\n"} {
		npmThat(t, packs)
		w := newWorkshop(t, bareFlask, testkit.Files{".venv/bin/python": "#!/bin/sh\necho celery >> requirements.txt\n" + end, ".venv/pyvenv.cfg": ""})
		testkit.Must(t, os.Chmod(w.dir+"/.venv/bin/python", 0o755))
		if _, says := w.install(t.Context(), false, true); w.files()["requirements.txt"] != want {
			t.Errorf("%s: got %q and %s", end, w.files()["requirements.txt"], says)
		}
	}
}

func TestWithoutTheScriptOnlyTheServerHalfIsAdded(t *testing.T) {
	npmThat(t, packs)
	w := newWorkshop(t, bareFlask, testkit.Files{"requirements.txt": "flask\nbotscent\n"})
	states, says := w.install(t.Context(), false, false)
	if got := w.files(); states != "no-import applied; " || !strings.Contains(says, "The page half is left") || !strings.Contains(says, "npm pack botscent") || strings.Contains(got["templates/base.html"], "botscent") {
		t.Errorf("got %s%s\nand %q", states, says, got)
	}
	if states, says = w.install(t.Context(), false, true); !strings.Contains(w.files()["templates/base.html"], "botscent.js") {
		t.Errorf("--install then gave %s%s", states, says)
	}
}
