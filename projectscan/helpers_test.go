package projectscan

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/projectscan/proxy"
)

// known has a framework of each kind.
var known = NewScanner([]Framework{
	{
		Name: proxy.Framework, NPM: []string{"next"}, Files: proxy.ConfigFiles, BuiltOn: []string{"React"}, Serves: true, Generated: []string{".next"},
		Program: Program{Names: []string{"next"}, Commands: []string{"dev"}},
		Survey:  func(f *Folder) Layout { return Layout{Hook: f.Source(f.Path("instrumentation-client"))} },
	},
	{Name: "React", NPM: []string{"react"}},
	{Name: "Express", NPM: []string{"express"}, Serves: true},
	{Name: "Flask", Python: []string{"flask"}, Serves: true},
	{Name: "Workers", Files: []string{"wrangler.toml"}, Serves: true},
	{Name: "Vercel", Files: []string{"vercel.json"}},
})

// tree maps paths to their text. The text gone deletes a file.
type tree map[string]string

const gone = "\x00gone"

const (
	nextManifest = `{"dependencies": {"next": "16.1.0", "react": "19.0.0", "botscent": "1.0.1"}}`
	load         = "import { withBotscent } from 'botscent/next'\n"
	gate         = `import { NextResponse } from 'next/server'
const SIGN_IN = '/sign-in'
function gate(req) {
  if (!req.cookies.get('session')) return NextResponse.redirect(new URL(SIGN_IN, req.url))
}
`
	own       = gate + "export const proxy = gate\n"
	wrapped   = load + gate + "export const proxy = withBotscent(gate)\n"
	readyMade = "export { proxy } from 'botscent/next'\n"
)

func (t tree) with(more tree) tree {
	both := maps.Clone(t)
	maps.Copy(both, more)
	return both
}

func nextApp(more tree) tree { return tree{"package.json": nextManifest}.with(more) }

func write(t testing.TB, dir string, content tree) string {
	t.Helper()
	for name, text := range content {
		file := filepath.Join(dir, name)
		if text == gone {
			testkit.Must(t, os.RemoveAll(file))
			continue
		}
		testkit.Must(t, os.MkdirAll(filepath.Dir(file), 0o755))
		testkit.Must(t, os.WriteFile(file, []byte(text), 0o644))
	}
	return dir
}

func commit(t testing.TB, dir string, content tree) {
	t.Helper()
	write(t, dir, content)
	testkit.Git(t, dir, "add", "-A")
	testkit.Git(t, dir, "commit", "-qm", "change")
}

func repository(t testing.TB, content tree, initFlags ...string) string {
	t.Helper()
	dir := t.TempDir()
	testkit.Git(t, dir, append([]string{"init", "-q"}, initFlags...)...)
	commit(t, dir, content)
	return dir
}

func scanned(t testing.TB, dir, base string) Result {
	t.Helper()
	project, err := known.Open(t.Context(), dir, base)
	testkit.Must(t, err)
	return project.Scan(t.Context())
}

// onlyProxy returns the zero Finding for a result without one.
func onlyProxy(t testing.TB, result Result) proxy.Finding {
	t.Helper()
	if len(result.Proxies) > 1 {
		t.Fatalf("want at most one proxy, got %+v", result.Proxies)
	}
	return append(result.Proxies, proxy.Finding{})[0]
}

func wantState(t testing.TB, result Result, want proxy.State) proxy.Finding {
	t.Helper()
	found := onlyProxy(t, result)
	if found.State != want {
		t.Errorf("got %q, want %q: %+v", found.State, want, found)
	}
	return found
}
