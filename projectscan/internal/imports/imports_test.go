package imports

import (
	"fmt"
	"strings"
	"testing"

	"botscent/internal/base/limit"
)

var samples = []struct{ file, text, want string }{
	{"a.ts", "// é\ntype A = 1\n\nimport { unused } from \"botscent\"\nimport 'botscent/auto'", "botscent:4 botscent/auto:5"},
	{"a.mjs", "export { proxy } from 'botscent/next'\nexport * from 'botscent/server'", "botscent/next:1 botscent/server:2"},
	{"a.js", "const A = () => <p>it's</p>\nfunction f() {\n  import(`botscent/auto`)\n}", "botscent/auto:3"},
	{"a.cts", "import b = require('botscent/express')", "botscent/express:1"},
	{"a.ts", "import { type V, start } from 'botscent'\n@Component({}) class A { constructor(@Inject() b) {} }", "botscent:1"},
	{"a.ts", "import a from 'npm:botscent@1/workers'\nimport 'https://cdn.example/botscent@1.0.1/auto'", "botscent/workers:1 botscent/auto:2"},
	{"a.js", "// @flow\nimport type { V } from 'botscent'\nconst r = /'/\nimport 'botscent/auto'\nlet a: ?string", "botscent/auto:4"},
	{"a.ts", "import type { V } from 'botscent'\nimport { type W } from 'botscent'\nexport type { X } from 'botscent'\nexport { type Y } from 'botscent'\nlet v: import('botscent').V", ""},
	{"a.ts", "/* import 'botscent' */ f('botscent/auto', \"import 'botscent'\", require.resolve('botscent'))", ""},
	{"a.ts", "import './botscent'\nimport './botscent.js'\nimport 'botscent-extra'\nimport '@a/botscent'", ""},
	{"a.js", "const r = /日本語🙂🙂🙂🙂🙂🙂🙂🙂/\nimport 'botscent'\nf()\ng()", "botscent:2"},
	{"a.d.ts", "import 'botscent'", ""},

	{"layout.tsx", "export default () =>\n  <Script defer src=\"/botscent.min.js?v=1\" />", "botscent.min.js:2"},
	{"a.js", "tag.src = `${base}/botscent.js`", "botscent.js:1"},
	{"a.js", "res.send(`<html><head>${title}\n<script src=\"/botscent.js\"></script></head>`)", "botscent.js:2"},
	{"a.js", "const example = '<script src=\"/botscent.js\"></script>'", ""},
	{"A.vue", "<template><textarea/><title/></template>\n<script setup lang=\"ts\" generic=\"T extends A<B>\">\nimport { b } from 'botscent/vue'\n</script>", "botscent/vue:3"},
	{"A.svelte", "{#if a}<p/>{/if}<!-- <script>import 'botscent'</script> -->\n<script module>import 'botscent/auto'</script>", "botscent/auto:2"},
	{"a.astro", "---\nimport { inspect } from 'botscent/server'\nif (a) return Astro.redirect('/')\n---\n<script is:inline src=\"/a.js\" />\n<script>\nimport 'botscent/auto'</script>", "botscent/server:2 botscent/auto:7"},
	{"a.html", "<p>botscent.js</p>\n<SCRIPT SRC=/js/botscent.js></SCRIPT><script type=module>\nimport 'botscent/auto'</script>", "botscent.js:2 botscent/auto:3"},
	{"a.html", "<script src=\"{% static \"js/botscent.js\" %}\"></script>", "botscent.js:1"},
	{"a.html", "{# <script src=\"/botscent.js\"></script> #}<!-- <script src=\"/botscent.js\"></script> --><script src=\"/not-botscent.js\"></script>", ""},
	{"a.html", "<script type=\"importmap\">{\"imports\": {\"botscent\": \"/b.js\"}}</script><link href=\"/botscent.js\">", ""},
	{"a.tsx", "const SRC = '/botscent.js'\nexport default ({ src }) => <><img src={src} /><script src={SRC} /></>", "botscent.js:1"},
	{"A.svelte", "<script>try {/* a */ f() } catch {}\nimport 'botscent/auto'\nfunction g() {/* b */}</script>", "botscent/auto:2"},
	{"a.astro", "{/* <script src=\"/botscent.js\"></script> */}", ""},
	{"a.html", "{#\t<script src=/botscent.js></script> #}{%comment%}<script src=/botscent.js></script>{%endcomment%}", ""},
	{"a.liquid", "{%- comment %}<script src=/botscent.js></script>{% endcomment %}\n{{ 'botscent.js' | asset_url | script_tag }}", "botscent.js:2"},
	{"a.html.erb", "<head>\n<%= javascript_include_tag 'botscent.js', defer: true %>", "botscent.js:2"},
	{"webpack.common.js", "module.exports = { entry: ['botscent/auto'] }", "botscent/auto:1"},
	{"a.pug", "//\n  script(src='/botscent.js')\nhead\n  script(defer src='/botscent.js')", "botscent.js:4"},
	{"a.mdx", "```js\n\nimport 'botscent/auto'\n```\n\nimport { B } from 'botscent/react'", "botscent/react:6"},
	{"a.mdx", "---\ntitle: a\n---\nimport { B } from 'botscent/react'", "botscent/react:4"},
	{"a.tsx", "export default () => <Script src={`${base}/botscent.js?v=${version}`} />", "botscent.js:1"},
	{"a.php", "<?php f() ?>\n<script <?= nonce() ?> src=\"/botscent.js\"></script>", "botscent.js:2"},
	{"a.ejs", "<%# <script src=/botscent.js></script> %>\n<script <%= nonce %> src=\"/botscent.js\"></script>", "botscent.js:2"},
	{"a.pug", "script(\n  defer src='/botscent.js'\n)", "botscent.js:2"},
	{"README.md", "import 'botscent/auto'", ""},

	{"nuxt.config.ts", "export default { // 'botscent/vue'\n  modules: ['botscent/nuxt'] }", "botscent/nuxt:2"},
	{"next.config.js", "module.exports = { transpilePackages: ['botscent'] }", ""},
	{"angular.json", "{\n\t// build\n\t\"scripts\": [\"node_modules/botscent/dist/botscent.js\"]}", "botscent.js:3"},
	{"config/site.yaml", "# botscent/auto\nmodules:\n  - botscent/nuxt", "botscent/nuxt:3"},
	{"settings.toml", "[a]\nmiddleware = [\n'botscent.django.BotscentMiddleware']", "botscent.django:3"},
	{".nuxtrc", "modules[]=botscent/nuxt", "botscent/nuxt:1"},
	{"vite.config.ts", "const external = ['botscent/vue']\nexport default { optimizeDeps: { entries: ['botscent/auto'] }, ssr: { noExternal: ['botscent/react'] } }", ""},
	{"knip.config.json", `{"ignoreDependencies": ["botscent/auto"], "botscent/nuxt": 1}`, ""},
	{"nuxt.config.ts", "const extra = ['botscent/nuxt']\nexport default { modules: extra, build: { transpile: ['botscent/vue'] } }", "botscent/nuxt:1"},
	{"webpack.config.js", "config.entry.push('botscent/auto')\nconfig.externals.push('botscent/react')", "botscent/auto:1"},
	{"a.jsx", "export default () => <img src=\"/botscent.js\" />", ""},
	{"tsconfig.json", `{"types": ["botscent/auto"]}`, ""},

	{"app.py", "import os, botscent as b\nfrom botscent.flask import (\n  Botscent)\ntry: import botscent.asgi\nexcept: pass", "botscent:1 botscent.flask:2 botscent.asgi:4"},
	{"base.py", "MIDDLEWARE = [\n  # 'botscent.asgi.Middleware',\n  'botscent.django.BotscentMiddleware',\n]\nLOGGERS = ['botscent.django']", "botscent.django:3"},
	{"app.py", "m = importlib.import_module('botscent.flask')", "botscent.flask:1"},
	{"app.py", "'''\nimport botscent\n'''\nfrom .botscent import a\nfrom b import botscent\nimport botscent_x\nname = 'botscent'", ""},
	{"app.py", "if typing.TYPE_CHECKING:\n    from botscent import V\nimport botscent.asgi", "botscent.asgi:3"},
}

var known = Finder{Components: map[string]bool{".vue": false, ".svelte": false, ".astro": true}, KeyValueFiles: []string{".nuxtrc"}}

func TestFind(t *testing.T) {
	for _, c := range samples {
		uses, err := known.Find(t.Context(), c.file, c.text)
		var got []string
		for _, use := range uses {
			got = append(got, fmt.Sprintf("%s:%d", use.Entry, use.Line))
		}
		if strings.Join(got, " ") != c.want || err != nil {
			t.Errorf("%s %q: got %q, %v; want %q", c.file, c.text, got, err, c.want)
		}
	}
}

func TestWhatAFileDoesWithAnImport(t *testing.T) {
	const imported = "import { botscent } from 'botscent/express'\n"
	for text, want := range map[string]string{
		imported + "app.use(botscent())": "botscent",
		imported:                         "botscent unused",
		imported + "const f = (botscent) => botscent":                                                "botscent unused",
		imported + "export { botscent }":                                                             "botscent",
		imported + "app.use(botscent)":                                                               "botscent uncalled",
		imported + "const made = { botscent: botscent() }\napp.use(made.botscent)":                   "botscent",
		imported + "function mount(botscent) { app.use(botscent) }\nmount(botscent())":               "botscent",
		imported + "app.use(json())\napp.get('/a', f)\napp.use(botscent())":                          "botscent after:3",
		imported + "app.use(botscent())\napp.get('/a', f)\napp.use('/b', botscent())":                "botscent",
		"import 'botscent/express'\nconst =":                                                         "bare",
		imported + "const =":                                                                         "*",
		"import 'botscent/express'":                                                                  "bare",
		"'use client'\nimport b, * as all from 'botscent'\nb()":                                      "default * client",
		"const { botscent: b, ...more } = require('botscent/express')":                               "botscent * unused",
		"export const { botscent } = require('botscent/express')":                                    "botscent",
		"function f() { const { botscent: b } = require('botscent/express'); app.use(b) }":           "botscent uncalled",
		"const lib = require('botscent/express')\napp.use(lib.botscent)":                             "* uncalled",
		"app.use(require('botscent/express').botscent)":                                              "botscent uncalled",
		imported + "botscent({ transport: 'always' })":                                               "botscent always",
		imported + "botscent({ transport: 'Off' })":                                                  "botscent meant off",
		imported + "botscent({ transport: true })":                                                   "botscent true",
		imported + "botscent({ transport: 'never' })\nlogger({ transport: on ? { a } : undefined })": "botscent never",
		imported + "botscent({ transport: mode })":                                                   "botscent computed",
		imported + "botscent({ transport: 'auto' })":                                                 "botscent",
	} {
		uses, _ := known.Find(t.Context(), "a.js", text)
		use := uses[0]
		got := use.Names
		for word, holds := range map[string]bool{"bare": use.Bare, "unused": use.Unused, "uncalled": use.Uncalled, "client": use.Client} {
			if holds {
				got = append(got, word)
			}
		}
		for _, route := range use.After {
			got = append(got, fmt.Sprint("after:", route.Line))
		}
		if shown := strings.TrimSpace(strings.Join(got, " ") + " " + string(use.Transport)); shown != want {
			t.Errorf("%q: got %q, want %q", text, shown, want)
		}
	}
}

func TestDeepNestingIsRefusedOrRead(t *testing.T) {
	for unit, counts := range map[string][]int{
		"[": {390, 190_000}, "(": {390, 190_000}, "{": {390, 190_000}, "`${": {390, 60_000}, "[']',": {5_000},
		"!": {190_000}, "a=": {95_000}, "a.": {39_000, 95_000}, "new a(": {390, 30_000}, "if(a)": {20_000},
	} {
		for _, count := range counts {
			text := "import 'botscent'\n" + strings.Repeat(unit, count) + "a"
			if uses, err := known.Find(t.Context(), "a.tsx", text); len(uses) != 1 && !limit.Is(err) {
				t.Errorf("%d × %q: got %v, %v", count, unit, uses, err)
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, c := range samples {
		f.Add(c.file, c.text)
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		uses, _ := known.Find(t.Context(), file, text)
		for _, use := range uses {
			if !strings.HasPrefix(use.Entry, Library) || use.Line < 1 {
				t.Errorf("got %+v", use)
			}
		}
	})
}
