//go:build apps

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/projectscan/proxy"
)

const (
	readyMade = "export { proxy } from 'botscent/next';\n"
	autoLine  = "import 'botscent/auto';\n"
)

func TestNext(t *testing.T) {
	const next = "node_modules/next/dist/bin/next"
	bare := newApp(t, "next", []string{"node", next, "build"}, []string{"node", next, "start", "--hostname", "127.0.0.1"})
	guarded := func(a app) run { return a.check(a.deploy(), "--guarded", "/account") }
	working := func(a app) run {
		return guarded(a).want(0, "adapters=pass", "page-script=pass").shows("it leads to /login")
	}

	t.Run("from bare to proved with one command, and back", func(t *testing.T) {
		a := bare.in(t)
		a.prove("--dev", "--fix", "--install", "--guarded", "/account").shows("npm run dev", "it leads to /login")
		a.prove("--start", "npm run build && npm start")
		a.undoToBare()
	})
	bare.in(t).dependOnLibrary()
	t.Run("--fix installs both halves, and a crawl finds what the matcher skips", func(t *testing.T) {
		a := bare.in(t)
		a.run("check", "--json", "--fix").want(0, "adapters=pass")
		a.follow(working(a).want(0, "server-half=no-entry-transport-off").result().line("server-half").Fix)
		site := a.deploy()
		a.check(site, "--require", "server-half,no-store,transport,probes,adapters").want(0)
		crawled := a.run("crawl", site, "--json").exits(0).result()
		if first := crawled.Problems[0]; first.Code != "no-entry-matcher" || first.Where != "/docs/*" || len(first.Pages) != 150 {
			t.Errorf("got %s at %s", first.Code, first.Where)
		}
		if summary := crawled.Summary; summary.Total != 302 || summary.Opened > 5 {
			t.Errorf("got %+v", summary)
		}
	})
	t.Run("the printed install", func(t *testing.T) {
		a := bare.in(t)
		a.follow(a.run("check", "--json", "--only", "adapters").want(1, "adapters=no-import").result().line("adapters").Fix)
		working(a)
	})
	t.Run("a replaced guard", func(t *testing.T) {
		a := bare.in(t)
		a.write("proxy.ts", readyMade)
		a.write("instrumentation-client.ts", autoLine)
		a.commit()
		oldBuild := a.deploy()
		broken := a.check(oldBuild, "--guarded", "/account").want(1, "adapters=proxy-replaced").shows("guard-open")
		a.check(oldBuild, "--guarded", "/account", "--fix", "--yes").want(1, "adapters=guard-open").shows(`"state": "applied"`, "rebuild or deploy")
		working(a)
		a.run("undo").exits(0)
		a.follow(broken.result().line("adapters").Fix)
		working(a)
	})
	t.Run("files that Next.js does not run", func(t *testing.T) {
		a := bare.in(t)
		a.must("rm", "proxy.ts")
		a.commit()
		a.write("app/proxy.ts", "export { middleware } from 'botscent/next';\n")
		a.replace("app/layout.tsx", "import", autoLine+"import")
		for _, code := range []string{"export-missing", "proxy-not-loaded"} {
			line := a.run("check", "--json", "--only", "adapters").result().line("adapters")
			if a.follow(line.Fix); line.Code != code {
				t.Fatalf("got %+v, want %s", line, code)
			}
		}
		a.follow(a.check(a.deploy()).want(1, "page-script=page-half-absent").shows("server component").result().line("page-script").Fix)
		a.check(a.deploy()).want(0, "page-script=pass", "adapters=pass")
	})
	t.Run("the matcher agrees with Next.js", func(t *testing.T) { matchersAgree(bare.in(t)) })
}

// matchersAgree gives Next.js's own compiler each path as its router would: with the base path and a locale.
func matchersAgree(a app) {
	sources := []string{"/", "/about", "/:path*", "/shop/:id", "/shop/:path+", "/(a|shop)/:rest*", "/((?!api|_next).*)", `/((?!.*\.png$).*)`, `/:id(\d+){-:slug}?`}
	paths := []string{"", "/index", "/about", "/about/us", "/shop", "/shop/1", "/shop/1/2", "/api/a", "/a.png", "/12-hat"}
	for config, routing := range map[string]proxy.Routing{
		"{}":                        {},
		"{basePath: '/docs'}":       {BasePath: "/docs"},
		"{i18n: {locales: ['en']}}": {Localized: true, Locales: []string{"en"}},
		"{basePath: '/docs', i18n: {locales: ['en']}}": {BasePath: "/docs", Localized: true, Locales: []string{"en"}},
	} {
		given, _ := json.Marshal([][]string{sources, paths})
		var theirs [][]bool
		testkit.Must(a.t, json.Unmarshal([]byte(a.must("node", "-e", `
			const { getMiddlewareMatchers } = require('next/dist/build/analysis/get-page-static-info');
			const [sources, paths] = `+string(given)+`, config = `+config+`;
			const routed = (path) => (config.basePath ?? '') + (config.i18n ? '/en' : '') + path || '/';
			console.log(JSON.stringify(sources.map((source) => paths.map((path) => new RegExp(getMiddlewareMatchers(source, config)[0].regexp).test(routed(path))))));
		`)), &theirs))
		for i, source := range sources {
			for j, path := range paths {
				asked := "/" + strings.TrimPrefix(routing.BasePath+path, "/")
				if proxy.NewMatcher(routing, proxy.Source{Pattern: source}).Skips(asked) == theirs[i][j] {
					a.t.Errorf("%s under %s: Next.js runs it for %s: %t", source, config, asked, theirs[i][j])
				}
			}
		}
	}
}
