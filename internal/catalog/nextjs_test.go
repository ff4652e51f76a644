package catalog

import (
	"strings"
	"testing"

	"botscent/projectscan/proxy"
)

func next(version string, more files) files {
	return depending("next=" + version).with(files{"app/layout.jsx": "export default () => <html><body /></html>"}).with(more)
}

func TestNextInstall(t *testing.T) {
	const computed = "export default { pageExtensions: process.env.E.split(',') }"
	app := func(dir string) files {
		return files{dir + "/package.json": `{"dependencies": {"next": "16.0.0"}}`, dir + "/app/page.js": ""}
	}
	installs{
		"16":                    {next("16.0.0", nil), "instrumentation-client.js proxy.js", "export { proxy } from"},
		"15.3":                  {next("15.3.0", nil), "instrumentation-client.js middleware.js", "proxy as middleware"},
		"a minor that may be 2": {next("^15.0.0", nil), "app/layout.jsx middleware.js", "<Botscent />"},
		"an unknown version":    {next("latest", nil), "app/layout.jsx middleware.js", "<Botscent />"},
		"a middleware is there": {next("16.0.0", files{"middleware.ts": "export function middleware() {}"}), "instrumentation-client.ts middleware.ts", "export const middleware ="},
		"pages without _app":    {depending("next=14.2.0").with(files{"pages/index.js": ""}), "middleware.js pages/_app.jsx", "<Component"},
		"a layout further in": {
			depending("next=14.2.0").with(files{"src/app/layout.tsx": "export default (p) => p.children", "src/app/[lang]/layout.tsx": "export default () => <body />"}),
			"src/app/[lang]/layout.tsx src/middleware.ts", "",
		},
		"pageExtensions from another file": {
			next("16.0.0", files{"tsconfig.json": "{}", "next.config.mjs": "import { e } from './e.mjs'\nexport default withMDX({ pageExtensions: e })", "e.mjs": "export const e = ['page.tsx']"}),
			"instrumentation-client.ts proxy.page.tsx", "",
		},
		"computed pageExtensions":   {next("16.0.0", files{"next.config.mjs": computed}), "instrumentation-client.js", "with one of the pageExtensions"},
		"and no hook":               {next("14.0.0", files{"next.config.mjs": computed}), "!next.config.mjs", ""},
		"a static export":           {next("16.0.0", files{"next.config.js": "module.exports = { output: 'export' }"}), "instrumentation-client.js", "static export"},
		"the folder that dev names": {depending("next=16.0.0").running("next dev --turbo web -p 3001").with(files{"web/app/page.js": ""}), "web/instrumentation-client.js web/proxy.js", ""},
		"and that has a config":     {depending("next=16.0.0").running("next dev web").with(files{"web/app/page.js": "", "web/next.config.js": "module.exports = {}"}), "web/instrumentation-client.js web/proxy.js", ""},
		"a folder in a variable":    {next("16.0.0", nil).running("next dev $SITE"), "!package.json", ""},
		"no dependency":             {app("web").with(files{"pnpm-lock.yaml": ""}), "web/instrumentation-client.js web/proxy.js", "Run `pnpm add botscent` in web"},
		"listed by the manifest above": {
			files{"package.json": `{"dependencies": {"next": "16.0.0"}}`, "web/next.config.js": "", "web/app/page.js": ""},
			"web/instrumentation-client.js web/proxy.js", "Run `npm install botscent`; then",
		},
		"two applications":           {app("a").with(app("b")), "", "before Next.js 15.3"},
		"an application and library": {app("a").with(files{"ui/package.json": `{"dependencies": {"next": "16.0.0"}}`}), "a/instrumentation-client.js a/proxy.js", ""},
	}.run(t)
}

func TestPageImportWhereNoBrowserRunsIt(t *testing.T) {
	const inject = "export default { instrumentationClientInject: ['botscent/auto'] }"
	for _, c := range []struct{ version, file, text, idle string }{
		{"16.1.0", "instrumentation-client.ts", auto, ""},
		{"15.2.0", "instrumentation-client.ts", auto, "new in 15.3"},
		{"16.5.0", "next.config.mjs", inject, ""},
		{"16.1.0", "next.config.mjs", inject, "new in 16.5"},
		{"16.1.0", "app/layout.tsx", "'use client'\n" + auto, ""},
		{"16.1.0", "app/start.tsx", auto, ""},
		{"16.1.0", "app/layout.tsx", "import { Botscent } from 'botscent/react'\nexport default () => <Botscent />", ""},
		{"16.1.0", "app/layout.tsx", auto, "server component"},
		{"16.1.0", "app/instrumentation-client.ts", auto, "not where"},
		{"16.1.0", "instrumentation.ts", auto, "server only"},
		{"16.1.0", "pages/_document.tsx", auto, "server only"},
		{"16.1.0", "src/hooks.server.ts", auto, "server only"},
		{"16.1.0", "src/Page.astro", "---\n" + auto + "---", "front matter"},
		{"16.1.0", "app/layout.tsx", "import { Botscent } from 'botscent/react'", "uses nothing"},
	} {
		use, found := surveyed(t, next(c.version, files{c.file: c.text})).PageImport()
		if !found || !strings.Contains(use.Idle, c.idle) || (use.Idle == "") != (c.idle == "") {
			t.Errorf("%s in %s: got %t and %q, want %q", c.file, c.version, found, use.Idle, c.idle)
		}
	}
}

func TestTransportAdviceSuitsTheProxy(t *testing.T) {
	for text, want := range map[string]string{
		"export { proxy as middleware } from 'botscent/next'":                                    "`export const middleware = withBotscent({ transport: 'always' })`",
		"import { withBotscent } from 'botscent/next'\nexport const middleware = withBotscent()": "to withBotscent",
	} {
		if adapter, _ := surveyed(t, next("15.0.0", files{"middleware.ts": text})).Adapter(); !strings.Contains(adapter.TurnOn, want) {
			t.Errorf("got %q, want %q", adapter.TurnOn, want)
		}
	}
}

func TestNextIsJudgedByItsOwnVersion(t *testing.T) {
	project := depending("gatsby=5.14.0", "next=16.0.0").with(files{"app/page.js": "", "proxy.ts": "export { proxy } from 'botscent/next'"})
	if found := surveyed(t, project).Project.Proxies; len(found) != 1 || found[0].State != proxy.NotCompared {
		t.Errorf("got %+v", found)
	}
	installs{
		"beside a later major of another framework": {
			depending("@angular/core=19.0.0", "next=14.2.0").with(files{"app/layout.jsx": "export default () => <body />"}), "app/layout.jsx middleware.js", "",
		},
	}.run(t)
}

func TestStaticExportGoesAroundTheProxy(t *testing.T) {
	for settings, want := range map[string]bool{"{ output: 'export' }": true, "{ output: 'standalone' }": false, "{ output: process.env.OUTPUT }": false} {
		site := surveyed(t, next("16.0.0", files{"next.config.mjs": "export default " + settings}))
		if got := site.Project.Packages[0].Bypass != nil; got != want {
			t.Errorf("%s: got %t", settings, got)
		}
	}
}
