package modules

import (
	"fmt"
	"strings"
	"testing"

	"botscent/projectscan/internal/files"
)

// graphOf takes names and texts by turns.
func graphOf(t *testing.T, content ...string) *Graph {
	t.Helper()
	tree := files.Overlay{Under: files.Disk(t.TempDir()), Changed: map[string][]byte{}}
	for i := 0; i < len(content); i += 2 {
		tree.Changed[content[i]] = []byte(content[i+1])
	}
	return NewGraph(t.Context(), tree, map[string]string{"@shop/config": "packages/config"})
}

// shown writes what is not known as "?".
func shown(value string, known bool) string {
	if !known {
		return "?"
	}
	return value
}

func TestSettingIsFollowedOrUnknown(t *testing.T) {
	others := []string{
		"base.mjs", "export const shared = { base: '/a' }\nexport default { base: '/b' }",
		"old.cjs", "module.exports = { base: '/c' }",
		"packages/config/package.json", `{"exports": "./index.ts"}`,
		"packages/config/index.ts", "export const extend = (own: object) => ({ base: '/d', ...own })",
	}
	for text, want := range map[string]string{
		"":                  "usual",
		"export default {}": "usual",
		"export default { base: '/x' } satisfies Config":                                "/x",
		"module.exports = { base: '/x' }":                                               "/x",
		"export default { other: { base: '/x' } }":                                      "usual",
		"export default { base: undefined }":                                            "usual",
		"const n = 'x', base = `/${n}` + 'y'\nexport default { base }":                  "/xy",
		"import { shared } from './base.mjs'\nexport default { ...shared }":             "/a",
		"import { shared } from './base.mjs'\nexport default { ...shared, base: '/x' }": "/x",
		"import * as all from './base.mjs'\nexport default { base: all.shared.base }":   "/a",
		"export { default } from './base.mjs'":                                          "/b",
		"import old from './old.cjs'\nexport default old":                               "/c",
		"module.exports = { ...require('./old.cjs') }":                                  "/c",
		"import { extend } from '@shop/config'\nexport default extend({})":              "/d",
		"import { extend } from '@shop/config'\nexport default extend({ base: '/x' })":  "/x",

		"export default defineConfig()":                                                        "usual",
		"export default withA(withB({ other: 1 })({ base: '/x' }), { base: '/no' })":           "/x",
		"export default async () => { const c = { base: '/x' }; return plugins.reduce(f, c) }": "/x",
		"export default mergeConfig({ base: '/no' }, { base: '/x' })":                          "/x",
		"let c = { base: '/x' }\nif (on) c = withA(c)\nexport default c":                       "/x",
		"const c = {}\nc.base = '/x'\nexport default c":                                        "/x",
		"export default { base: '/x', ...(on && { other: 1 }), ...(on ? { a: 1 } : {}) }":      "/x",
		"export default { hook(config) { config.base = '/no' } }":                              "usual",

		"export default { base: process.env.BASE }":                         "?",
		"export default { base: process.env.BASE || '/x' }":                 "?",
		"export default { base: on ? '/x' : '' }":                           "?",
		"export default { ...(on && { base: '/x' }) }":                      "?",
		"export default { base: '/x', [key]: 1 }":                           "?",
		"import far from 'far'\nexport default { base: '/x', ...far }":      "?",
		"import { load } from 'far'\nexport default load()":                 "?",
		"const c = {}\nif (on) c.base = '/x'\nexport default c":             "?",
		"const c = {}\nObject.assign(c, { base: '/x' })\nexport default c":  "?",
		"export default (p) => { if (p) return { base: '/x' }; return {} }": "?",
		"const a = b, b = a\nexport default a":                              "?",
		"const f = () => f()\nexport default { base: f() }":                 "?",
		"export default {": "?",

		"const { BASE = '/x' } = process.env\nexport default { base: BASE }":           "?",
		"let base\nif (on) base = '/x'\nexport default { base }":                       "?",
		"let base = '/x'\nbase += '/y'\nexport default { base }":                       "?",
		"const c = { base: '/x' }\nc.base += '/y'\nexport default c":                   "?",
		"var base = '/x'\nif (on) { var base = '/y' }\nexport default { base }":        "?",
		"let base = ''\nif (on) base = '/x'\nexport default { base: base || base }":    "?",
		"const f = ({ base = '/no' }) => ({ base })\nexport default f({ base: '/x' })": "?",
		"const f = (c) => { c = { base: '/x' }; return c }\nexport default f({})":      "?",

		"module.exports = {}\nif (on) module.exports = { base: '/x' }":             "?",
		"if (on) { module.exports = { base: '/x' } } else { module.exports = {} }": "?",
		"const c = {}\nObject.assign(c, {}, { base: '/x' })\nexport default c":     "?",
		"export default { base: ['', 'x'].join('/') }":                             "?",
		"export default { base: require.resolve('far') }":                          "?",
		"export default { base: new URL('/x', 'https://a.example').pathname }":     "?",

		"var path\npath = require('path')\nmodule.exports = { base: path.join('/', 'x') }":   "/x",
		"module.exports = {}\nmodule.exports.base = '/x'":                                    "/x",
		"module.exports = { base: '/x' }\nmodule.exports = withA(module.exports, {})":        "/x",
		"let base\nbase = '/x'\nexport default { base }":                                     "/x",
		"let more\nif (on) more = { a: 1 }\nexport default { base: '/x', ...more }":          "/x",
		"let c\nif (on) c = { base: '/x', a: 1 }; else c = { base: '/x' }\nexport default c": "/x",
		"let c = { base: '/x' }\nc = on ? withA(c) : c\nc = withB(c)\nexport default c":      "/x",
		"const f = (base = '/x') => ({ base })\nexport default f()":                          "/x",
		"export default () => { const { base } = { base: '/x' }; return { base } }":          "/x",
		"const a = 'é'\nexport default { base: `/ü${a}` + '😀' }":                             "/üé😀",
	} {
		if got := shown(graphOf(t, append(others, "config.ts", text)...).Config("config.ts").Get("base").Text("usual")); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSettingThatIsChangedAfterwards(t *testing.T) {
	const (
		helpers = "export function move(o) { o.base = '/x'; return o }\nexport const relay = (o) => { move(o) }"
		copies  = "function copy(to, from) { for (const k in from) to[k] = from[k] }\n"
		tries   = "let own\ntry { own = await import('%s') } catch {}\n" + copies + "copy(c, own)"
	)
	for change, want := range map[string]string{
		"function f(o) { o.base = '/x' }\nf(c)":                              "?",
		"const f = (o) => Object.assign(o, { base: '/x' })\nf(c)":            "?",
		"import { move } from './helpers.js'\nmove(c)":                       "?",
		"import * as h from './helpers.js'\non && h.relay(c)":                "?",
		"const set = (o, k) => { o[k] = '/x' }\nset(c, 'base'); set(c, 'a')": "?",
		"import merge from 'far'\nmerge(c, { base: '/x' })":                  "?",
		"c[process.env.KEY] = '/x'":                                          "?",
		"for (const [k, v] of Object.entries(more)) c[k] = v":                "?",
		copies + "copy(c, { base: '/x' })":                                   "?",
		fmt.Sprintf(tries, "./own.js"):                                       "?",
		fmt.Sprintf(tries, "./own.json"):                                     "?",
		fmt.Sprintf(tries, "far"):                                            "?",

		"function f(o) { o.other = 1; f(o) }\nf(c)":                                                    "usual",
		"import { move } from './helpers.js'\nmove({})":                                                "usual",
		"const to = (a, b) => ({ a, b })\nc.moves = [" + strings.Repeat("to('/a', '/b'),", 2000) + "]": "usual",
		"const k = 'other'\nc[k] = 1":                                                                  "usual",
		"c.env = {}\nc.env[name] = 1\nconsole.log(c)":                                                  "usual",
		"import merge from 'far'\nconst d = merge(c, { base: '/x' })":                                  "usual",
		copies + "copy(c, { other: 1 })":                                                               "usual",
		fmt.Sprintf(tries, "./missing.js"):                                                             "usual",
	} {
		g := graphOf(t, "helpers.js", helpers, "own.js", "export const base = '/x'", "own.json", `{"base": "/x"}`, "a.js", "const c = {}\n"+change+"\nexport default c")
		if got := shown(g.Config("a.js").Get("base").Text("usual")); got != want {
			t.Errorf("%q: got %q, want %q", change, got, want)
		}
	}
	for text, want := range map[string]string{
		"const w = (c) => ({ ...c, a: 1 })\nexport default w(w({ it: { base: '/x' } }))":      "?",
		"const w = (c) => withA(c)\nexport default w(w({ it: { base: '/x' } }))":              "?",
		"const w = (c) => ({ it: { ...c.it } })\nexport default w(w({ it: { base: '/x' } }))": "?",
		"import { move } from './helpers.js'\nexport default { it: move({}) }":                "?",
		"const c = { it: {} }, f = (o) => { o.it.base = '/x' }\nf(c)\nexport default c":       "?",
		"const w = (c) => c\nexport default w(w({ it: { base: '/x' } }))":                     "/x",
		"const make = () => ({}), it = make()\nit.base = '/x'\nexport default { it }":         "/x",
		"const c = { it: { base: '/x' } }\nc.it = { ...c.it, a: 1 }\nexport default c":        "/x",
	} {
		if got := shown(graphOf(t, "helpers.js", helpers, "a.js", text).Config("a.js").Get("it", "base").Text("usual")); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSettingIsTheSameEachTimeItIsRead(t *testing.T) {
	config := graphOf(t, "a.js", "let base = ''\nif (on) base = '/x'\nexport default { base }").Config("a.js")
	for range 2 {
		if got := shown(config.Get("base").Text("")); got != "?" {
			t.Errorf("got %q", got)
		}
	}
}

func TestSettingThatDoublesIsUnknown(t *testing.T) {
	for _, step := range []string{"on ? v%[1]d : v%[1]d", "v%[1]d + v%[1]d"} {
		text := "export default () => { const v0 = '" + strings.Repeat("x", 1000) + "'\n"
		for i := range 60 {
			text += fmt.Sprintf("const v%[2]d = "+step+"\n", i, i+1)
		}
		if _, known := graphOf(t, "a.js", text+"return { base: v60 } }").Config("a.js").Get("base").Text(""); known {
			t.Errorf("%s: it is known", step)
		}
	}
}

func TestListsAndPaths(t *testing.T) {
	const setUp = "import path, { resolve as at } from 'node:path'\nconst more = ['b']\n"
	read := func(before, value string) Setting {
		return graphOf(t, "web/config.js", setUp+before+"\nexport default { it: "+value+" }").Config("web/config.js").Get("it")
	}
	for _, c := range [][3]string{
		{"", "undefined", "usual"}, {"", "['a', ...more]", "a b"}, {"", "{ x: 'a', y: 'b' }", "a b"}, {"", "'a'", "a"},
		{"const add = (to) => to.push('c')\nadd(more)", "more", "?"}, {"more[1] = 'c'", "more", "?"},
		{"more.push('c')", "more", "?"}, {"", "more.map(f)", "?"}, {"", "on ? more : ['c']", "?"}, {"", "['a', ...(on ? more : [])]", "?"},
	} {
		texts, known := read(c[0], c[1]).Texts("usual")
		if got := shown(strings.Join(texts, " "), known); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[1], got, c[2])
		}
	}
	for value, want := range map[string]string{
		"undefined": "base/usual", "'./src'": "base/src", "at(__dirname, '..', 'src')": "src", "__dirname + '/src'": "web/src",
		"path.join(import.meta.dirname, 'a/b')": "web/a/b", "path.join(process.cwd(), 'src')": "base/src", "path.join(__dirname, '../../out')": "../out",
		"fileURLToPath(new URL('./src', import.meta.url))": "web/src", "new URL('src', import.meta.url).pathname": "web/src",
		"path.dirname(fileURLToPath(import.meta.url))": "web", "find('src')": "?",
	} {
		if got := shown(read("", value).Path("base", "usual")); got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
	for made, want := range map[string]string{"path.resolve()": "base/src", "path.dirname(fileURLToPath(import.meta.url))": "web/src"} {
		if got := shown(read("const __dirname = "+made, "path.join(__dirname, 'src')").Path("base", "")); got != want {
			t.Errorf("%s: got %q, want %q", made, got, want)
		}
	}
}

func TestDataFilesAndPluginOptions(t *testing.T) {
	g := graphOf(t,
		"a.jsonc", "\uFEFF// ours\n{\"assets\": {\"first\": true,},}", "a.toml", "[assets]\r\nfirst = true\r\n", "broken.toml", "[assets",
		"b.js", "import { kit as k } from 'kit'\nexport default { plugins: [other({ src: 'no' }), [k({ src: 'lib' })]] }")
	for file, want := range map[string]string{"a.jsonc": "true", "a.toml": "true", "broken.toml": "?", "missing.json": "?", "": "usual"} {
		if got := shown(g.Config(file).Get("assets", "first").Text("usual")); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
	if got := fmt.Sprint(g.Config("b.js").Get("plugins").Argument("kit").Get("src").Text("")); got != "libtrue" {
		t.Errorf("got %s", got)
	}
}

func TestLocate(t *testing.T) {
	g := graphOf(t,
		"web/package.json", `{"imports": {"#lib/*": "./lib/*.js"}}`, "web/tsconfig.json", "{\n// paths\n\"extends\": \"./base\"}",
		"web/base.json", `{"compilerOptions": {"paths": {"~lib/*": ["./lib/*"]}}}`, "web/lib/a.ts", "", "web/src/b/index.tsx", "",
		"packages/config/package.json", `{"exports": {".": {"types": "./a.d.ts", "import": "./main.js"}}}`, "packages/config/main.js", "")
	for specifier, want := range map[string]string{
		"./lib/a": "web/lib/a.ts", "./lib/a.js": "web/lib/a.ts", "#lib/a": "web/lib/a.ts", "~lib/a": "web/lib/a.ts",
		"@/b": "web/src/b/index.tsx", "@shop/config": "packages/config/main.js", "./lib/none": "", "react": "",
	} {
		if got := g.LocateFrom("web/entry.ts", specifier); got != want {
			t.Errorf("%s: got %q, want %q", specifier, got, want)
		}
	}
}
