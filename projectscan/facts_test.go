package projectscan

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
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
		want   Version
	}{
		{"^15.0.0", nil, Version{15, 0, false}},
		{"~15.2.4", nil, Version{15, 2, true}},
		{"15", nil, Version{15, 0, false}},
		{">=14 <17", nil, Version{}},
		{"15.6.0-canary.3", nil, Version{}},
		{"^15.0.0", tree{"node_modules/next/package.json": `{"version": "15.5.2"}`}, Version{15, 5, true}},
		{"catalog:", tree{"pnpm-workspace.yaml": catalogs}, Version{15, 2, true}},
		{"catalog:old", tree{"pnpm-workspace.yaml": catalogs}, Version{14, 1, false}},
		{"catalog:", tree{"package.json": `{"workspaces": {"packages": ["web"], "catalog": {"next": "16.0.1"}}}`}, Version{16, 0, true}},
	} {
		dir := write(t, t.TempDir(), tree{"web/package.json": next(c.wanted)}.with(c.around))
		if got := scanned(t, filepath.Join(dir, "web"), "").Packages[0].Version; got != c.want {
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

func TestPlaces(t *testing.T) {
	const body = "export default () => <html><body /></html>"
	for name, c := range map[string]struct {
		content tree
		want    Places
	}{
		"Next.js": {
			nextApp(tree{"src/app/layout.tsx": "export default (p) => p.children", "src/app/[lang]/layout.tsx": body, "src/pages/api/a.ts": ""}),
			Places{Layouts: []string{"src/app/[lang]/layout.tsx"}, Static: "public", Sample: "src/app/[lang]/layout.tsx"},
		},
		"Astro on a server": {
			depending("astro").with(tree{"astro.config.ts": "export default { output: 'server' }"}),
			Places{Config: "astro.config.ts", Static: "public", Sample: "astro.config.ts"},
		},
		"Vite": {
			depending("vite").with(tree{"index.html": `<script type="module" src="https://cdn.example/a.js"></script><script type=module src="./src/boot.jsx">`, "src/boot.jsx": ""}),
			Places{HTML: "index.html", Entry: "src/boot.jsx", Static: "public", Sample: "src/boot.jsx"},
		},
		"Express behind its entry": {
			depending("express").with(tree{
				"index.js": "require('./lib/web').listen()", "www/index.html": "",
				"lib/web.js": "const site = require('express')()\nsite.use('/files', express.static(path.join(__dirname, '..', 'www')))",
			}),
			Places{HTML: "www/index.html", Server: Server{"lib/web.js", "site", "express", "www", "/files"}, Static: "www", StaticPath: "/files", Sample: "lib/web.js"},
		},
		"Hono in a chain": {
			depending("hono").with(tree{"src/index.ts": "import { Hono } from 'hono'\nexport const app = new Hono<E>().get('/', f)"}),
			Places{Server: Server{File: "src/index.ts", App: "app", Maker: "hono"}, Sample: "src/index.ts"},
		},
	} {
		if got := scanOf(t, c.content).Packages[0].Places; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, c.want)
		}
	}
}

func TestImportsThatCannotWork(t *testing.T) {
	const bare = `{"dependencies": {"next": "16"}}`
	for name, c := range map[string]struct {
		content tree
		want    []Flaw
	}{
		"no such entry":        {nextApp(tree{"a.ts": "import 'botscent/nextjs'\nimport 'botscent/dist/botscent.js'"}), []Flaw{NoSuchEntry, NoSuchEntry}},
		"a newer copy has it":  {nextApp(tree{"a.ts": "import 'botscent/solid'", "node_modules/botscent/package.json": `{"exports": {"./solid": ""}}`}), nil},
		"only in a test":       {nextApp(tree{"a.test.ts": "import 'botscent/nope'", "examples/a.ts": "import 'botscent/nope'"}), nil},
		"no such export":       {nextApp(tree{"a.ts": "import w from 'botscent/next'\nw()", "b.js": "exports.a = require('botscent/next').middleware"}), []Flaw{NoSuchExport, NoSuchExport}},
		"no dependency":        {tree{"package.json": bare, "a.ts": auto, "b.ts": auto}, []Flaw{NoDependency}},
		"the workspace's":      {depending("turbo").with(tree{"web/package.json": bare, "web/a.ts": auto}), nil},
		"a sibling's":          {tree{"a/package.json": nextManifest, "b/package.json": bare, "b/a.ts": auto}, []Flaw{Undeclared}},
		"Deno's own prefix":    {tree{"package.json": bare, "a.ts": "import 'npm:botscent/auto'"}, nil},
		"a copied script":      {tree{"package.json": bare, "index.html": "<script src=/botscent.js></script>"}, nil},
		"Python, not required": {tree{"requirements.txt": "fastapi", "a.py": "import botscent.fastapi"}, []Flaw{NoRequirement, NoSuchModule}},
	} {
		var got []Flaw
		for _, bad := range scanOf(t, c.content).BadImports {
			got = append(got, bad.Flaw)
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestPageImportWhereNoBrowserRunsIt(t *testing.T) {
	for _, c := range []struct{ file, text, idle string }{
		{"instrumentation-client.ts", auto, ""},
		{"app/layout.tsx", "'use client'\n" + auto, ""},
		{"app/start.tsx", auto, ""},
		{"app/layout.tsx", "import { Botscent } from 'botscent/react'\nexport default () => <Botscent />", ""},
		{"app/layout.tsx", auto, "server component"},
		{"app/instrumentation-client.ts", auto, "not where"},
		{"instrumentation.ts", auto, "server only"},
		{"pages/_document.tsx", auto, "server only"},
		{"src/hooks.server.ts", auto, "server only"},
		{"src/Page.astro", "---\n" + auto + "---", "front matter"},
		{"app/layout.tsx", "import { Botscent } from 'botscent/react'", "uses nothing"},
		{"app/a.tsx", "import { useBotscent } from 'botscent/react'\nuseBotscent()", "uses nothing"},
	} {
		got := scanOf(t, nextApp(tree{"app/page.tsx": "", c.file: c.text})).PageImports()[0].Idle
		if !strings.Contains(got, c.idle) || (got == "") != (c.idle == "") {
			t.Errorf("%s %q: got %q", c.file, c.text, got)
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
