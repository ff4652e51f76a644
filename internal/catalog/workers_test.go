package catalog

import (
	"strings"
	"testing"

	"botscent/report"
)

func worker(code string) files {
	return depending("wrangler").with(files{"wrangler.jsonc": "{\n// ours\n\"main\": \"src/index.ts\",\n}", "src/index.ts": code})
}

func TestWorkerInstall(t *testing.T) {
	const main, plain = "src/index.ts", "export default { fetch() {} }"
	installs{
		"an object":             {worker(plain), main, "fetch: withBotscent(handler)"},
		"a router":              {worker("import { AutoRouter } from 'itty-router'\nexport default AutoRouter().get('/', f)"), main, ""},
		"a router's copy":       {worker("import { Router } from 'itty-router'\nconst router = Router()\nexport default { ...router }"), main, ""},
		"a frozen object":       {worker("export { default } from './app'").with(files{"src/app.ts": "export default Object.freeze({ fetch() {} })"}), "!" + main, ""},
		"another file's":        {worker("export { default } from './app'").with(files{"src/app.ts": plain}), main, ""},
		"inside a wrapper":      {worker("import { watch } from 'watch'\nexport default watch(() => ({}), { fetch() {} })"), main, ""},
		"what only a run shows": {worker("import { make } from 'make'\nexport default make()"), "!" + main, ""},
		"a queue alone":         {worker("export default { queue() {} }"), "", ""},
		"a class":               {worker("export default class extends Entry { fetch() {} }"), "", "#fetch"},
		"a listener":            {worker("addEventListener('fetch', f)"), "", "a default export"},
		"the script's config":   {worker(plain).running("wrangler dev -c site.toml").with(files{"site.toml": "main = 'site.js'", "site.js": plain}), "site.js", ""},
		"a config in a folder":  {depending("wrangler").running("wrangler dev -c w/wrangler.toml").with(files{"w/wrangler.toml": "main = 'a.js'", "w/a.js": plain}), "w/a.js", ""},
		"after cd":              {depending("wrangler").running("cd w && wrangler dev").with(files{"w/wrangler.toml": "main = 'a.js'", "w/a.js": plain}), "w/a.js", ""},
		"the script's file":     {worker(plain).running("wrangler dev site.js").with(files{"site.js": plain}), "site.js", ""},
		"a build's output":      {worker("").with(files{"wrangler.jsonc": `{"main": "dist/index.js"}`, "dist/index.js": plain}), "", ""},
		"a package's entry":     {worker("").with(files{"wrangler.jsonc": `{"main": "@a/b/server-entry"}`}), "", "import handler from '@a/b/server-entry'"},
		"Pages":                 {worker("").with(files{"wrangler.jsonc": `{"pages_build_output_dir": "dist"}`}), "", "functions/_middleware.js"},
		"static assets": {
			worker(plain).with(files{"wrangler.jsonc": `{"main": "src/index.ts", "assets": {"directory": "./site"}}`, "site/index.html": "<head></head>"}),
			"site/botscent.js site/index.html " + main, "",
		},
	}.run(t)
}

func TestWorkerMisuses(t *testing.T) {
	for code, want := range map[string]string{
		"export default { fetch: wrap(() => 1, { transport: 'never' }) }":                              "",
		"const a = { fetch() { this.b() } }; a.fetch = wrap(a.fetch.bind(a)); export default a":        "",
		"export default { fetch: wrap(function () { return class { a() { this.b } } }) }":              "",
		"export default wrap({ fetch() {} })":                                                          "wrap-misplaced src/index.ts wraps the Worker's object",
		"import { Hono } from 'hono'; const app = new Hono(); export default wrap(app)":                "wrap-misplaced src/index.ts wraps the Worker's object",
		"export default wrap(() => 1)":                                                                 "wrap-misplaced src/index.ts exports the wrapped function",
		"export default { fetch: wrap(function () { return this.a() }) }":                              "wrap-misplaced src/index.ts wraps a handler that uses `this`",
		"export default { fetch: wrap(() => 1, { transport: false }) }":                                "transport-value",
		"const options = { ...env, transport: 0 }; export default { fetch: wrap(app.fetch, options) }": "transport-value",
		"const log = pino({ transport: false }); export default { fetch: wrap(log.fetch) }":            "",
		"export default { fetch: wrap(() => 1, { transport: 'Never' }) }":                              "transport-value",
	} {
		got := ""
		for _, found := range surveyed(t, worker("import { withBotscent as wrap } from 'botscent/workers'\n"+code)).Project.Packages[0].Misuses {
			got += string(found.Code) + " " + found.Observed
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q", code, got)
		}
	}
}

func TestStaticAssetsAnswerFirst(t *testing.T) {
	for settings, want := range map[string]string{
		``:                           "/ /docs/a",
		`, "run_worker_first": true`: "",
		`, "run_worker_first": ["/*", "!/docs/*"]`:                                          "/docs/a",
		`, "run_worker_first": ["/api/*"], "not_found_handling": "single-page-application"`: "/ /docs/a /other",
	} {
		project := worker("").with(files{"wrangler.jsonc": `{"assets": {"directory": "site"` + settings + `}}`, "site/index.html": "", "site/docs/a.html": ""})
		bypass := surveyed(t, project).Project.Packages[0].Bypass
		var got []string
		for _, page := range []string{"/", "/docs/a", "/api/b/c", "/other"} {
			if bypass != nil && bypass.Covers(page) {
				got = append(got, page)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", settings, got)
		}
	}
}

func TestVercelAndNetlifyInstall(t *testing.T) {
	onVercel := depending().with(files{"vercel.json": "{}"})
	installs{
		"a middleware":                    {onVercel.with(files{"middleware.ts": "export default function guard() {}"}), "middleware.ts", "withBotscent(guard)"},
		"no middleware":                   {onVercel, "", "create middleware.js with the line `export { default } from 'botscent/vercel'`"},
		"settings among the static files": {depending().with(files{"public/vercel.json": "{}"}), "", "create middleware.ts"},
		"Netlify":                         {depending().with(files{"netlify.toml": "[build]\nedge_functions = 'edge'"}), "", "edge/agents.js"},
		"a published folder": {
			depending().with(files{"netlify.toml": "[build]\npublish = 'site'", "site/index.html": "<head></head>"}), "site/botscent.js site/index.html", "path: '/*'",
		},
	}.run(t)
}

func TestMisusesOfAnEntryNeedNoSignOfItsPlatform(t *testing.T) {
	for text, want := range map[string]report.Code{
		"import { withBotscent } from 'botscent/vercel'\nexport default withBotscent({ transport: false })":           TransportValue,
		"import { withBotscent } from 'npm:botscent@1/workers'\nexport default withBotscent(f, { transport: 'off' })": TransportValue,
		"import { withBotscent } from 'botscent/workers'\nexport default withBotscent({ fetch() {} })":                WrapMisplaced,
	} {
		if got := surveyed(t, depending().with(files{"middleware.ts": text})).Project.Packages[0].Misuses; len(got) != 1 || got[0].Code != want {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}
