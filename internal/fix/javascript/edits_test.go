package javascript

import (
	"strings"
	"testing"

	"github.com/tdewolff/parse/v2/js"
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
		"":                                "import 'm'\n",
		"import 'm'\n":                    "import 'm'\n",
		"\uFEFFimport a from \"a\";\r\n":  "\uFEFFimport a from \"a\";\r\nimport \"m\";\r\n",
		"'use client'\nrun()\n":           "'use client'\n\nimport 'm'\nrun()\n",
		"#!/bin/node\n// Runs.\nrun()\n":  "#!/bin/node\nimport 'm'\n\n// Runs.\nrun()\n",
		"const a = require('a') // why\n": "const a = require('a') // why\nrequire('m')\n",
		"const = 1":                       "! cannot be parsed",
		"\xff\xfea\x00":                   "! not UTF-8",
	}.check(t, "a.js", func(s *Source) ([]byte, error) { return s.AddImport("m") })
}

func TestAddToList(t *testing.T) {
	edits{
		"export default {}":                                 "export default { list: ['m'] }",
		"export default define({ list: [a] })":              "export default define({ list: ['m', a] })",
		"export default {\n\tlist: [\n\t\ta, // b\n\t],\n}": "export default {\n\tlist: [\n\t\t'm',\n\t\ta, // b\n\t],\n}",
		"const list = []\nexport default { list }":          "const list = ['m']\nexport default { list }",
		"module.exports = { a: { list: [] } }":              "module.exports = { list: ['m'], a: { list: [] } }",
		"export default { list: [], ...more }":              "! from another object",
		"export default load()":                             "! written out",
	}.check(t, "a.ts", func(s *Source) ([]byte, error) { return s.AddToList("list", ListItem{Entry: "m"}) })
	edits{
		"const lib = 1\nexport default { list: [] }": "import lib2 from 'lib/m'\n\nconst lib = 1\nexport default { list: [lib2()] }",
	}.check(t, "a.ts", func(s *Source) ([]byte, error) { return s.AddToList("list", ListItem{"lib/m", true}) })
}

func TestUseAdapter(t *testing.T) {
	const imported = "import { use } from 'm'\n"
	edits{
		imported + "const app = make()\napp.get()\n":            imported + "const app = make()\napp.use(use())\napp.get()\n",
		imported + "const app = new App()\n  .get()\n":          imported + "const app = new App()\n  .use(use())\n  .get()\n",
		imported + "function f() {\n\tlet app = make();\n}\n":   imported + "function f() {\n\tlet app = make();\n\tapp.use(use());\n}\n",
		imported + "{ let app = make() }\n{ let app = make() }": "! in one place",
	}.check(t, "a.js", func(s *Source) ([]byte, error) { return s.UseAdapter("app", Export{"use", "m"}) })
}

func TestRender(t *testing.T) {
	const start = "import { C } from 'm'\nexport default () => "
	edits{
		start + "<body>{a}</body>": start + "<body>{a}<C /></body>",
		start + "<main />":         "! no </body>",
	}.check(t, "a.tsx", func(s *Source) ([]byte, error) { return s.RenderInBody(Export{"C", "m"}) })
	edits{
		start + "<P><Page /></P>": start + "<><C /><P><Page /></P></>",
		start + "<><Page /></>":   start + "<><C /><Page /></>",
		start + "<main />":        "! no <Page />",
	}.check(t, "a.tsx", func(s *Source) ([]byte, error) { return s.RenderBeside(Export{"C", "m"}, "Page") })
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
		"import a from 'x' // 'x'\nf('x')": "import a from 'y' // 'x'\nf('x')",
		"f('x')":                           "! would not keep",
	}.check(t, "a.js", func(s *Source) ([]byte, error) { return s.ReplaceSpecifier("x", "y") })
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
		return s.changed(insert(0, "x."), insert(4, "x."))
	})
	edits{"a(b)\n": "! would not keep"}.check(t, "a.js", func(s *Source) ([]byte, error) {
		return s.added(1, func(*js.AST) bool { return true }, splice{2, 3, "c"})
	})
}
