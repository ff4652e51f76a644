package projectscan

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/versions"
)

func scanOf(t *testing.T, content tree) Result {
	t.Helper()
	return scanned(t, write(t, t.TempDir(), content), "")
}

func depending(on ...string) tree {
	return tree{"package.json": `{"dependencies": {"botscent": "1", "` + strings.Join(on, `": "1", "`) + `": "1"}}`}
}

func TestVersionIsTheInstalledOneOrTheCatalogsOrTheManifests(t *testing.T) {
	next := func(version string) string { return `{"dependencies": {"next": "` + version + `"}}` }
	const catalogs = "packages: [web]\ncatalog: {next: 15.2.1}\ncatalogs: {old: {next: ^14.1.0}}"
	for _, c := range []struct {
		wanted string
		around tree
		want   string
	}{
		{"^15.0.0", nil, "15"},
		{"~15.2.4", nil, "15.2"},
		{"15", nil, "15"},
		{">=14 <17", nil, "14 - 16"},
		{"15.6.0-canary.3", nil, "*"},
		{"^15.0.0", tree{"node_modules/next/package.json": `{"version": "15.5.2"}`}, "15.5"},
		{"catalog:", tree{"pnpm-workspace.yaml": catalogs}, "15.2"},
		{"catalog:old", tree{"pnpm-workspace.yaml": catalogs}, "^14.1"},
		{"catalog:", tree{"package.json": `{"workspaces": {"packages": ["web"], "catalog": {"next": "16.0.1"}}}`}, "16.0"},
	} {
		dir := write(t, t.TempDir(), tree{"web/package.json": next(c.wanted)}.with(c.around))
		got := scanned(t, filepath.Join(dir, "web"), "").Packages[0].Proxy.Version
		if !slices.Equal(got, versions.Parse(c.want)) && (c.want != "*" || got != nil) {
			t.Errorf("%s with %v: got %+v", c.wanted, c.around, got)
		}
	}
}

func TestManagerIsKnownByItsLockfile(t *testing.T) {
	for file, want := range map[string]Manager{"pnpm-lock.yaml": PNPM, "yarn.lock": Yarn, "bun.lock": Bun, "other": NPM} {
		if got := scanOf(t, tree{file: "", "web/package.json": nextManifest}).PackageOf("web/a.ts").Manager; got != want {
			t.Errorf("%s: got %s", file, got)
		}
	}
}

func TestImportsOfAPackageThatIsNotListed(t *testing.T) {
	const bare = `{"dependencies": {"next": "16"}}`
	for name, c := range map[string]struct {
		content tree
		want    string
	}{
		"only in a test":       {tree{"package.json": bare, "a.test.ts": auto, "examples/a.ts": auto}, ""},
		"no dependency":        {tree{"package.json": bare, "a.ts": auto, "b.ts": auto}, "a.ts false"},
		"the workspace's":      {depending("turbo").with(tree{"web/package.json": bare, "web/a.ts": auto}), ""},
		"a sibling's":          {tree{"a/package.json": nextManifest, "b/package.json": bare, "b/a.ts": auto}, "b/a.ts true"},
		"Deno's own prefix":    {tree{"package.json": bare, "a.ts": "import 'npm:botscent/auto'"}, ""},
		"Deno's import map":    {tree{"package.json": "{}", "deno.jsonc": `{"imports": {"botscent": "npm:botscent@1"}}`, "a.ts": auto}, ""},
		"a copied script":      {tree{"package.json": bare, "index.html": "<script src=/botscent.js></script>"}, ""},
		"Python, not required": {tree{"requirements.txt": "flask", "a.py": "import botscent.flask"}, "a.py false"},
	} {
		var got string
		for _, use := range scanOf(t, c.content).Undeclared {
			got += fmt.Sprint(use.File, " ", use.Incidental)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWiringOfAnAdapter(t *testing.T) {
	const start = "import { botscent } from 'botscent/express'\nconst app = express()\n"
	for code, want := range map[string]string{
		"app.use(cors())\napp.use(botscent())\napp.get('/', f)": "false false []",
		"app.listen()":      "true false []",
		"app.use(botscent)": "false true []",
		"app.get('/up', f)\napp.use(express.static('a'))\napp.use(botscent())":         "false false [{3 /up false} {4  true}]",
		"const b = botscent()\napp.get('/blog/:id', f).use(b)":                         "false false [{4 /blog/ true}]",
		"other.get('/', f)\nfunction later() { app.get('/', f) }\napp.use(botscent())": "false false []",
	} {
		use := scanOf(t, depending("express").with(tree{"server.js": start + code})).Imports[0]
		if got := fmt.Sprint(use.Unused, use.Uncalled, use.After); got != want {
			t.Errorf("%q: got %s, want %s", code, got, want)
		}
	}
}
