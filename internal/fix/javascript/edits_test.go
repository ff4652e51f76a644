package javascript

import (
	"strings"
	"testing"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

// edits maps a file to what it becomes, or to "! " and words of the refusal.
type edits map[string]string

func (cases edits) check(t *testing.T, name string, edit func(*Source) ([]byte, error)) {
	t.Helper()
	for before, want := range cases {
		source, err := Open(t.Context(), name, []byte(before), Style{})
		var got []byte
		if err == nil {
			got, err = edit(source)
		}
		reason, refused := strings.CutPrefix(want, "! ")
		if refused && (err == nil || !strings.Contains(err.Error(), reason)) || !refused && string(got) != want {
			t.Errorf("%q\n got %q, %v\nwant %q", before, got, err, want)
		}
	}
}

func TestAddImport(t *testing.T) {
	edits{
		"":                                    "import 'm'\n",
		"import 'm'\n":                        "import 'm'\n",
		"\uFEFFimport a from \"a\";\r\n":      "\uFEFFimport a from \"a\";\r\nimport \"m\";\r\n",
		"'use client'\nrun()\n":               "'use client'\n\nimport 'm'\nrun()\n",
		"#!/bin/node\n// Runs.\nrun()\n":      "#!/bin/node\nimport 'm'\n\n// Runs.\nrun()\n",
		"const a = require('a') // why\n":     "const a = require('a') // why\nrequire('m')\n",
		"const a = require('a')\n;[a].map(f)": "const a = require('a')\nrequire('m')\n;[a].map(f)",
		"const = 1":                           "! cannot be parsed",
		"\xff\xfea\x00":                       "! not UTF-8",
	}.check(t, "a.js", func(s *Source) ([]byte, error) { return s.AddImport("m") })
}

func TestAddToList(t *testing.T) {
	edits{
		"export default {}":                                            "export default { list: ['m'] }",
		"export default define({ list: [a] })":                         "export default define({ list: ['m', a] })",
		"export default {\n\tlist: [\n\t\ta, // b\n\t],\n}":            "export default {\n\tlist: [\n\t\t'm',\n\t\ta, // b\n\t],\n}",
		"const list = []\nexport default { list }":                     "const list = ['m']\nexport default { list }",
		"module.exports = { a: { list: [] } }":                         "module.exports = { list: ['m'], a: { list: [] } }",
		"export default { list: [], ...more }":                         "! from another object",
		"export default define()":                                      "export default define({ list: ['m'] })",
		"const c: C = define({}) satisfies C\nexport { c as default }": "const c: C = define({ list: ['m'] }) satisfies C\nexport { c as default }",
		"export default define(async ({ mode }) => ({ mode }))":        "export default define(async ({ mode }) => ({ list: ['m'], mode }))",
		"export default define(() => { f({}); return {} })":            "export default define(() => { f({}); return { list: ['m'] } })",
		"export default plugin({ a })(define({}))":                     "export default plugin({ a })(define({ list: ['m'] }))",
		"export default { list: [a].filter(Boolean) }":                 "export default { list: ['m', a].filter(Boolean) }",
		"export default { list: ['a'].map(load) }":                     "export default { list: ['m', ...['a'].map(load)] }",
		"export default { list: on ? [a] : [] }":                       "export default { list: ['m', ...on ? [a] : []] }",
		"import { list } from 'l'\nexport default { list }":            "import { list } from 'l'\nexport default { list: ['m', ...list] }",
		"export default { ...(on ? { a } : {}) }":                      "export default { list: ['m'], ...(on ? { a } : {}) }",
		"const b = { a }\nexport default { ...b }":                     "const b = { a }\nexport default { list: ['m'], ...b }",
		"export default { ...(on && { list }) }":                       "! from another object",
		"export default { list: on ? [a] : undefined }":                "! does not write out",
		"export default { list: on ? [a] : null }":                     "! does not write out",
		"export default { list: (on ? [a] : null) }":                   "! does not write out",
		"export default { list: load({ a: null }) }":                   "export default { list: ['m', ...load({ a: null })] }",
		"export default { list: a === null ? [] : [b && c] }":          "export default { list: ['m', ...a === null ? [] : [b && c]] }",
		"export default { list: ['a'].flatMap(load) }":                 "export default { list: ['m', ...['a'].flatMap(load)] }",
		"export default plugin({ a }, config)":                         "! written out",
		"export default () => { if (a) return {}; return {} }":         "! written out",
		"export default load()":                                        "! written out",
	}.check(t, "a.ts", func(s *Source) ([]byte, error) { return s.AddToList("list", ListItem{Entry: "m"}) })
	edits{
		"const lib = 1\nexport default { list: [] }": "import lib2 from 'lib/m'\n\nconst lib = 1\nexport default { list: [lib2()] }",
	}.check(t, "a.ts", func(s *Source) ([]byte, error) { return s.AddToList("list", ListItem{"lib/m", true}) })
}

func TestUseAdapter(t *testing.T) {
	const imported = "import { use } from 'm'\n"
	edits{
		imported + "const app = make()\napp.get()\n":                                imported + "const app = make()\napp.use(use())\napp.get()\n",
		imported + "const app = new App()\n  .get()\n":                              imported + "const app = new App()\n  .use(use())\n  .get()\n",
		imported + "function f() {\n\tlet app = make();\n}\n":                       imported + "function f() {\n\tlet app = make();\n\tapp.use(use());\n}\n",
		imported + "switch (a) {\ncase 1:\n  const app = make()\n}":                 imported + "switch (a) {\ncase 1:\n  const app = make()\n  app.use(use())\n}",
		imported + "let app: App\napp = make()\n":                                   imported + "let app: App\napp = make()\napp.use(use())\n",
		imported + "export const app: App<{ a: 1 }> = make()\n":                     imported + "export const app: App<{ a: 1 }> = make()\napp.use(use())\n",
		imported + "var a = 1,\n  app = make();\n":                                  imported + "var a = 1,\n  app = make();\napp.use(use());\n",
		imported + "const app = new Sub().basePath('/a')\n":                         imported + "const app = new Sub().basePath('/a')\napp.use(use())\n",
		imported + "const app = new Hono().basePath('/a')\n":                        imported + "const app = new Hono().use(use()).basePath('/a')\n",
		imported + "class A extends B {\n  app = make()\n}\nconst app = make()\n":   imported + "class A extends B {\n  app = make()\n}\nconst app = make()\napp.use(use())\n",
		imported + "const app = make()\n;(async () => {})()\n":                      imported + "const app = make()\napp.use(use())\n;(async () => {})()\n",
		imported + "f()\nconst app = make();\n[1].map(f)\n":                         imported + "f()\nconst app = make();\napp.use(use());\n[1].map(f)\n",
		imported + "var app = make(), s = serve(app).listen()\n":                    imported + "var app = make(), s = serve(app).listen()\napp.use(use())\n",
		imported + "const app = new App<A, B>().get()\n":                            imported + "const app = new App<A, B>().use(use()).get()\n",
		imported + "const app = (make as any).default()\n":                          imported + "const app = (make as any).default()\napp.use(use())\n",
		imported + "const app = factory().createApp().get()\n":                      imported + "const app = factory().createApp().use(use()).get()\n",
		imported + "const app = make() as App<A>\napp.get()\n":                      imported + "const app = make() as App<A>\napp.use(use())\napp.get()\n",
		imported + "const app = make()!\napp.get()\n":                               imported + "const app = make()!\napp.use(use())\napp.get()\n",
		imported + "const app = make()\n{ app.get() }\n":                            "! would not keep",
		imported + "let app\nif (a)\n  app = make()\n":                              "! would not keep",
		"var a = require('a'), b = require('b')\nvar app = a(), c = require('c')\n": "var a = require('a'), b = require('b')\nconst { use } = require('m')\nvar app = a(), c = require('c')\napp.use(use())\n",
		imported + "{ let app = make() }\n{ let app = make() }":                     "! in one place",
	}.check(t, "a.ts", func(s *Source) ([]byte, error) { return s.UseAdapter("app", Export{"use", "m"}) })
	edits{
		imported + "function S() {\n  this.app = make()\n}": imported + "function S() {\n  this.app = make()\n  this.app.use(use())\n}",
	}.check(t, "a.js", func(s *Source) ([]byte, error) { return s.UseAdapter("this.app", Export{"use", "m"}) })
}

func TestChainAdapter(t *testing.T) {
	const imported = "import { use } from 'm'\n"
	edits{
		imported + "App()\n  .get()\n":                                imported + "App()\n  .use(use())\n  .get()\n",
		imported + "class S {\n  app: App = App();\n}":                imported + "class S {\n  app: App = App().use(use());\n}",
		imported + "export default new App<{ f: () => 1 }>({}).get()": imported + "export default new App<{ f: () => 1 }>({}).use(use()).get()",
		imported + "App().get()\nApp().get()":                         "! in one place",
	}.check(t, "a.ts", func(s *Source) ([]byte, error) { return s.ChainAdapter("App", Export{"use", "m"}) })
}

func TestUseAdapterInOption(t *testing.T) {
	const imported = "import { use } from 'm'\n"
	edits{
		imported + "const app = make()":        imported + "const app = make({ init: (app) => { app.use(use()) } })",
		imported + "const app = make(options)": "! in one place",
	}.check(t, "a.ts", func(s *Source) ([]byte, error) { return s.UseAdapterInOption("make", "init", Export{"use", "m"}) })
}

func TestNotingImports(t *testing.T) {
	edits{
		"import a from 'a'\nconst app = a()\n": "import a from 'a'\n// why\nimport { use } from 'm'\nconst app = a()\napp.use(use())\n",
	}.check(t, "a.ts", func(s *Source) ([]byte, error) { return s.NotingImports("why").UseAdapter("app", Export{"use", "m"}) })
}

func TestRender(t *testing.T) {
	const start = "import { C } from 'm'\nexport default () => "
	edits{
		start + "<body>{a}</body>":                 start + "<body>{a}<C /></body>",
		start + "<body>http://a.example</body>":    start + "<body>http://a.example<C /></body>",
		start + "<body>a's</body> // b's":          start + "<body>a's<C /></body> // b's",
		start + "<body>\n  src/*\n</body> /* a */": start + "<body>\n  src/*\n  <C />\n</body> /* a */",
		start + "<main />":                         "! no </body>",
	}.check(t, "a.tsx", func(s *Source) ([]byte, error) { return s.RenderInBody(Export{"C", "m"}) })
	edits{
		start + "(<P>1) see //a <Page /></P>)":                         start + "(<><C /><P>1) see //a <Page /></P></>)",
		start + "<P><Page /></P>":                                      start + "<><C /><P><Page /></P></>",
		start + "{\nif (a) return <Page />\nreturn <P><Page /></P>\n}": start + "{\nif (a) return <><C /><Page /></>\nreturn <><C /><P><Page /></P></>\n}",
		start + "<><Page /></>":                                        start + "<><C /><Page /></>",
		start + "<main />":                                             "! no <Page />",
	}.check(t, "a.tsx", func(s *Source) ([]byte, error) { return s.RenderBeside(Export{"C", "m"}, "Page") })
}

func TestWrapProperty(t *testing.T) {
	const imported, bound = "import { w } from 'm'\n", "\n\nworker.f = w(worker.f.bind(worker))\nexport default worker"
	cases := edits{}
	for before, want := range (edits{
		"export default { async f(q): Promise<R> {}, g() { this.a } } satisfies H": "export default { f: w(async function (q): Promise<R> {}), g() { this.a } } satisfies H",
		"export default { f: (q) => q }":                                           "export default { f: w((q) => q) }",
		"export default { f: app.f, g }":                                           "export default { f: w(app.f), g }",
		"function f() {}\nexport default { f }":                                    "function f() {}\nexport default { f: w(f) }",
		"const h: H = { f() {} }\nexport { h as default }":                         "const h: H = { f: w(function () {}) }\nexport { h as default }",
		"export default { f() { this.g() } }":                                      "const worker = { f() { this.g() } }" + bound,
		"export default { f: imported }":                                           "const worker = { f: imported }" + bound,
		"export default { f() {}, ...more }":                                       "const worker = { f() {}, ...more }" + bound,
		"const h = { f() { this.g() } }\nexport default h":                         "const h = { f() { this.g() } }\nexport default h\n\nh.f = w(h.f.bind(h))",
		"export default { f(): P<A, B> {} }":                                       "const worker = { f(): P<A, B> {} }" + bound,
		"const a = {} as const\nexport default { f: imported }":                    "const a = {} as const\nconst worker = { f: imported }" + bound,
		"export default new App()":                                                 "const worker = new App()\n\nworker.f = w(worker.f!.bind(worker))\nexport default worker",
		"export { app as default } from './a'":                                     "import { app as worker } from './a'\nworker.f = w(worker.f!.bind(worker))\nexport default worker",
		"export { default, Room } from './a'":                                      "import worker from './a'\nexport { Room } from './a'\n\nworker.f = w(worker.f!.bind(worker))\nexport default worker",
	}) {
		cases[imported+before] = imported + want
	}
	cases["export default Object.freeze({ f() {} })"], cases["listen()"] = "! another value", "! no default export"
	cases["export default { f() { this.a } } as const"] = "! another value"
	cases.check(t, "a.ts", func(s *Source) ([]byte, error) { return s.WrapProperty(Export{"w", "m"}, "f") })
}

func TestRenames(t *testing.T) {
	edits{
		"export function a() {}":     "export function b() {}",
		"export { c as a } from 'm'": "export { c as b } from 'm'",
		"export const { a } = c":     "export const { a: b } = c",
		"export const a = () => a":   "export const a = () => a\nexport { a as b }",
		"export const c = 1":         "! no export",
	}.check(t, "a.js", func(s *Source) ([]byte, error) { return s.RenameExport("a", "b") })
	edits{
		"import a from 'x' // 'x'\nf('x')":       "import a from 'y' // 'x'\nf('x')",
		"import type { A } from 'x'":             "import type { A } from 'y'",
		"import type { A } from 'x'\nimport 'x'": "import type { A } from 'y'\nimport 'y'",
		"f('x')":                                 "! would not keep",
	}.check(t, "a.ts", func(s *Source) ([]byte, error) { return s.ReplaceSpecifier("x", "y") })
	edits{
		"export { a } from 'm'":      "export { b as c } from 'm'",
		"import { a as d } from 'm'": "import { b as d } from 'm'",
	}.check(t, "a.js", func(s *Source) ([]byte, error) { return s.ReplaceImportedName("m", "a", "b", "c") })
}

func TestWrapOptions(t *testing.T) {
	const imported = "import { withBotscent } from 'm'\n"
	edits{
		imported + "withBotscent(f, { a: process.env.A })":        "{ a: process.env.A }",
		imported + "const o = { a: 1 } as const\nwithBotscent(o)": "{ a: 1 }",
		imported + "withBotscent(f, { a: local })":                "! depend on its other code",
	}.check(t, "a.ts", func(s *Source) ([]byte, error) {
		options, err := s.WrapOptions("m")
		return []byte(options), err
	})
}

func TestAnEditThatChangesOtherCodeIsNotProved(t *testing.T) {
	edits{"a()\nb()\n": "! would not keep"}.check(t, "a.js", func(s *Source) ([]byte, error) {
		return s.changed(textfile.Insert(0, "x."), textfile.Insert(4, "x."))
	})
	edits{"a(b)\n": "! would not keep"}.check(t, "a.js", func(s *Source) ([]byte, error) {
		return s.added(1, func(*script.Module) bool { return true }, splice{Start: 2, End: 3, Text: "c"})
	})
}

// Tokens can misread what parses, so no edit may count on finding one.
func FuzzEdits(f *testing.F) {
	for _, text := range []string{
		"import a, { w } from 'm'\nconst app = make().get(), o = { a: 1 }\nexport default define(() => ({ list: [a], ...o }))",
		"const a = require('m')\nmodule.exports = { async f() {}, list }\nexports.f = withBotscent(a, {})",
		"export function f() {\n  return (\n    <body>it's <Page /></body>\n  )\n}\nexport { f as default }",
		"export * from 'm'\nexport const { f } = a\nexport { default, b } from 'm'\nclass A { app = html`</head>` }",
	} {
		f.Add(text)
	}
	entry := Export{"w", "m"}
	f.Fuzz(func(t *testing.T, text string) {
		opened, err := Open(t.Context(), "a.tsx", []byte(text), Style{})
		if err != nil {
			return
		}
		for _, edit := range []func(*Source) ([]byte, error){
			func(s *Source) ([]byte, error) { return s.AddImport("n") },
			func(s *Source) ([]byte, error) { return s.AddToList("list", ListItem{"n", true}) },
			func(s *Source) ([]byte, error) { return s.AddScriptTag("/n.js") },
			func(s *Source) ([]byte, error) { return s.UseAdapter("app", entry) },
			func(s *Source) ([]byte, error) { return s.ChainAdapter("make", entry) },
			func(s *Source) ([]byte, error) { return s.RenderInBody(entry) },
			func(s *Source) ([]byte, error) { return s.RenderBeside(Export{"C", "m"}, "Page") },
			func(s *Source) ([]byte, error) { return s.WrapProperty(entry, "f") },
			func(s *Source) ([]byte, error) { return s.RenameExport("f", "g") },
			func(s *Source) ([]byte, error) { return s.ReplaceSpecifier("m", "n") },
			func(s *Source) ([]byte, error) { return s.ReplaceImportedName("m", "default", "g", "h") },
			func(s *Source) ([]byte, error) { return s.TakeExport(entry) },
			func(s *Source) ([]byte, error) {
				options, _ := s.WrapOptions("m")
				return s.SetOptions("m", options)
			},
			func(s *Source) ([]byte, error) { return lastWay(s.Wrap(Wrapping{"m", "f", "proxy", ""})) },
			func(s *Source) ([]byte, error) { return lastWay(s.Wrap(Wrapping{"m", "default", "proxy", ""})) },
		} {
			source := *opened
			if edited, err := edit(&source); err == nil {
				if _, err := script.Parse(t.Context(), "a.tsx", string(edited)); err != nil {
					t.Errorf("%q became %q: %v", text, edited, err)
				}
			}
		}
	})
}

func lastWay(ways [][]byte, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return ways[len(ways)-1], nil
}
