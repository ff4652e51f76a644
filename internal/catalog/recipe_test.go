package catalog

import (
	"slices"
	"strings"
	"testing"

	"botscent/internal/tech"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
)

func next(version string, edits ...func(*projectscan.Package)) projectscan.Package {
	p := projectscan.Package{
		Dir: ".", Frameworks: []tech.Name{tech.NextJS}, Version: projectscan.ParseVersion(version), Library: projectscan.Library{Declared: true},
		Next: proxy.Site{Home: ".", HasRoutes: true, Extensions: []string{"tsx", "ts", "jsx", "js"}}, Places: projectscan.Places{Layouts: []string{"app/layout.jsx"}},
	}
	for _, edit := range edits {
		edit(&p)
	}
	return p
}

func siteOf(packages ...projectscan.Package) Site {
	return Site{Project: &projectscan.Result{Packages: packages, Frameworks: packages[0].Frameworks}}
}

func TestInstallFollowsThePackage(t *testing.T) {
	type pkg = projectscan.Package
	typedInSrc := func(p *pkg) { p.TypeScript, p.Next.Home, p.Next.Extensions = true, "src", []string{"page.tsx"} }
	under := func(dir string) func(*pkg) { return func(p *pkg) { p.Dir, p.Next.Home = dir, dir } }
	for name, c := range map[string]struct {
		site  Site
		files string
		says  string
	}{
		"Next.js 16":            {siteOf(next("16.0.0")), "instrumentation-client.js proxy.js", "export { proxy } from"},
		"Next.js 15.3":          {siteOf(next("15.3.0")), "instrumentation-client.js middleware.js", "proxy as middleware"},
		"a minor that may be 2": {siteOf(next("^15.0.0")), "app/layout.jsx middleware.js", "<Botscent />"},
		"an unknown version":    {siteOf(next("latest")), "app/layout.jsx middleware.js", "<Botscent />"},
		"pageExtensions":        {siteOf(next("16.0.0", typedInSrc)), "src/instrumentation-client.ts src/proxy.page.tsx", ""},
		"a middleware is there": {siteOf(next("16.0.0", func(p *pkg) { p.Next.File = "middleware.ts" })), "instrumentation-client.js middleware.ts", "export const middleware ="},
		"pages without _app":    {siteOf(next("14.2.0", func(p *pkg) { p.Layouts, p.HasPages = nil, true })), "middleware.js pages/_app.jsx", "<Component"},
		"no dependency":         {siteOf(next("16.0.0", under("web"), func(p *pkg) { p.Library.Declared, p.Manager = false, projectscan.PNPM })), "web/instrumentation-client.js web/proxy.js", "Run `pnpm add botscent` in web"},
		"two applications":      {siteOf(next("16.0.0", under("a")), next("16.0.0", under("b"))), "", "before Next.js 15.3"},
		"and a library":         {siteOf(next("16.0.0", under("a")), next("16.0.0", func(p *pkg) { p.Next.HasRoutes = false })), "a/instrumentation-client.js a/proxy.js", ""},
		"Astro has one line":    {siteOf(pkg{Dir: ".", Frameworks: []tech.Name{tech.Astro}, Places: projectscan.Places{Config: "astro.config.ts"}}), "astro.config.ts", "its integrations."},
		"SvelteKit":             {siteOf(pkg{Dir: ".", Frameworks: []tech.Name{tech.SvelteKit}, Places: projectscan.Places{HookStem: "src/hooks.client"}}), "src/hooks.client.js", "botscent/server"},
		"no project":            {Site{Seen: []tech.Name{tech.Werkzeug}}, "", "Botscent(app)"},
	} {
		plan := c.site.BothHalves()
		var files []string
		if remedy := plan.Remedy(); remedy != nil {
			files = remedy.Files
		}
		if advice := plan.Advice("").String(); strings.Join(files, " ") != c.files || !strings.Contains(advice, c.says) {
			t.Errorf("%s: got %q and %q", name, files, advice)
		}
	}
}

func TestRestoreKeepsNamesOptionsAndModuleSystem(t *testing.T) {
	const show, load = "git show HEAD:proxy.ts", "import { withBotscent } from 'botscent/next'"
	for says, c := range map[string]struct {
		shape   proxy.Shape
		options string
		want    []string
	}{
		"in place of its handler's export": {proxy.Shape{Export: "proxy", Handler: "guard"}, "{ transport: 'always' }", []string{show, load, "export const proxy = withBotscent(guard, { transport: 'always' })"}},
		"name the handler appProxy":        {proxy.Shape{Export: "proxy", Handler: "proxy", Declared: true}, "", []string{show, load, "export const proxy = withBotscent(appProxy)"}},
		"keep guard but do not export it":  {proxy.Shape{Export: "default", Handler: "guard", Declared: true}, "", []string{show, load, "export default withBotscent(guard)"}},
		"put the lines below":              {proxy.Shape{Export: "proxy", ImportedAs: "auth", From: "@/auth"}, "", []string{show, load, "import { auth } from '@/auth'", "export const proxy = withBotscent(auth)"}},
		"lines below in place":             {proxy.Shape{Export: "proxy", Handler: "guard", Clashes: true}, "", []string{show, load, "const wrapped = withBotscent(guard)", "export { wrapped as proxy }"}},
		"to the end of":                    {proxy.Shape{Export: "proxy", Handler: "proxy", CommonJS: true}, "", []string{show, "const { withBotscent } = require('botscent/next')", "module.exports.proxy = withBotscent(proxy)"}},
		"back in proxy.ts.":                {proxy.Shape{Export: "proxy", Wrapped: true}, "", []string{show}},
	} {
		c.shape.Spare = "appProxy"
		found := proxy.Finding{File: "proxy.ts", Entry: proxy.NextEntry, Options: c.options, Old: proxy.Old{Here: "proxy.ts", Object: "HEAD:proxy.ts", Shape: c.shape}}
		if got := RestoreProxy(next("16.0.0"), found).Advice(""); !strings.Contains(got.Text, says) || !slices.Equal(got.Snippet(), c.want) {
			t.Errorf("%s: got %q", says, got)
		}
	}
	if got := ShowOld(proxy.Old{Repository: "my site", Object: "HEAD:a.ts"}); got != "git -C 'my site' show HEAD:a.ts" {
		t.Errorf("got %s", got)
	}
}

func TestScriptIsCopiedOnlyIntoTheServedFolder(t *testing.T) {
	site := siteOf(projectscan.Package{Dir: ".", Serves: true, Places: projectscan.Places{Static: "public", StaticPath: "/docs"}})
	for path, want := range map[string]string{"/docs/js/botscent.js": "public/js/botscent.js", "/botscent.js": "", "/docs/../../botscent.js": "", "/docs/.git/botscent.js": ""} {
		var got string
		if remedy := site.ServeScript(path).Remedy(); remedy != nil {
			got = remedy.Files[0]
		}
		if got != want {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestTitleNamesOnlyTheHalvesThatAreEdited(t *testing.T) {
	server := projectscan.Server{File: "app.js", App: "app", Maker: "express"}
	for title, places := range map[string]projectscan.Places{
		"Add the server half": {Server: server},
		"Add the page half":   {HTML: "public/index.html", Static: "public"},
		"Add both halves":     {Server: server, HTML: "public/index.html", Static: "public"},
	} {
		if got := siteOf(projectscan.Package{Dir: ".", Frameworks: []tech.Name{tech.Express}, Places: places}).BothHalves().Title; got != title {
			t.Errorf("got %q, want %q", got, title)
		}
	}
}
