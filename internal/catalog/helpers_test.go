package catalog

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
)

// files maps paths to their text.
type files map[string]string

const auto = "import 'botscent/auto'\n"

func (f files) with(more files) files {
	both := maps.Clone(f)
	maps.Copy(both, more)
	return both
}

// depending returns a project whose package.json lists the library and these packages, each as name or name=version.
func depending(on ...string) files {
	list := []string{`"botscent": "1"`}
	for _, dependency := range on {
		name, version, _ := strings.Cut(dependency, "=")
		list = append(list, `"`+name+`": "`+version+`"`)
	}
	return files{"package.json": `{"dependencies": {` + strings.Join(list, ", ") + `}}`}
}

// running gives the project a dev script.
func (f files) running(script string) files {
	return f.with(files{"package.json": `{"scripts": {"dev": "` + script + `"}, ` + f["package.json"][1:]})
}

// surveyed scans a project of these files.
func surveyed(t *testing.T, content files) Site {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		testkit.Must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755))
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	project, err := Scanner().Open(t.Context(), dir, "")
	testkit.Must(t, err)
	return Site{Project: new(project.Scan(t.Context()))}
}

// wantPlan compares the files that a plan writes, in order of name, and a part of its advice. A refused file starts with "!".
func wantPlan(t *testing.T, plan Plan, written, says string) {
	t.Helper()
	var got []string
	if remedy := plan.Remedy(); remedy != nil {
		got = remedy.Files
	}
	if got != nil && !plan.writes() {
		got[0] = "!" + got[0]
	}
	if advice := plan.Advice("").String(); strings.Join(got, " ") != written || !strings.Contains(advice, says) {
		t.Errorf("got %q and %q\nwant %q and %q", got, advice, written, says)
	}
}

// installs are projects by name, with what installing both halves writes and says.
type installs map[string]struct {
	project       files
	written, says string
}

func (cases installs) run(t *testing.T) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { wantPlan(t, surveyed(t, c.project).BothHalves(), c.written, c.says) })
	}
}
