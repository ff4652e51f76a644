package catalog

import (
	"net/http"
	"strings"
	"testing"
)

func TestSeenIn(t *testing.T) {
	for _, c := range []struct {
		header       http.Header
		markup, want string
	}{
		{http.Header{"Server": {"nginx/1.22"}, "Cf-Ray": {"1"}}, "/_next/a.css", "Next.js Cloudflare nginx"},
		{http.Header{"X-Powered-By": {"Express"}}, "window.__NUXT__", "Nuxt Express"},
		{http.Header{"Server": {"Unknown"}}, "", ""},
	} {
		if got := SeenIn(c.header, func(mark string) bool { return strings.Contains(c.markup, mark) }); strings.Join(got, " ") != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAdviceWithoutAProjectFollowsTheServer(t *testing.T) {
	for seen, want := range map[string][2]string{
		"Werkzeug": {"Botscent(app)", "transport=True"}, "WSGIServer": {"MIDDLEWARE", "BOTSCENT_TRANSPORT = True"},
		"Express": {"botscent/express", "'always'"}, "nginx": {"in front of the site", "'always'"},
	} {
		site := Site{Seen: []string{seen}}
		if wantPlan(t, site.ServerHalf(), "", want[0]); !strings.Contains(site.TurnOn(), want[1]) {
			t.Errorf("%s: got %q", seen, site.TurnOn())
		}
	}
}

func TestSiteWithoutAServer(t *testing.T) {
	installs{
		"its pages":  {depending().with(files{"index.html": "", "about.html": "<head></head>", "part.html": "<nav>"}), "about.html botscent.js index.html", ""},
		"in public":  {depending().with(files{"public/index.html": ""}), "public/botscent.js public/index.html", ""},
		"no page":    {depending(), "", "to the pages"},
		"Yarn's PnP": {depending().with(files{"index.html": "", ".pnp.cjs": "require('botscent/auto')", "yarn.lock": ""}), "botscent.js index.html", "npm pack botscent"},
	}.run(t)
}

func TestManualsPackageIsNotTheSite(t *testing.T) {
	site := func(dir string) files {
		return files{dir + "/package.json": depending("nuxt")["package.json"], dir + "/nuxt.config.ts": "export default {}"}
	}
	wantPlan(t, surveyed(t, site("apps/docs").with(site("apps/shop"))).PageHalf(), "apps/shop/nuxt.config.ts", "")
}

func TestScriptIsCopiedOnlyIntoTheServedFolder(t *testing.T) {
	site := surveyed(t, next("16.0.0", files{"next.config.js": "module.exports = { basePath: '/docs' }"}))
	for path, want := range map[string]string{"/docs/js/botscent.js": "public/js/botscent.js", "/botscent.js": "", "/docs/../../botscent.js": "", "/docs/.git/botscent.js": ""} {
		var got string
		if remedy := site.ServeScript(path).Remedy(); remedy != nil {
			got = remedy.Files[0]
		}
		if got != want {
			t.Errorf("%s: got %q", path, got)
		}
	}
	site = surveyed(t, next("16.0.0", files{"next.config.js": "module.exports = { basePath: process.env.BASE }", "public/a.css": ""}))
	if plan := site.ServeScript("/docs/botscent.js"); plan.Tasks != nil {
		t.Errorf("got %v under a base path that is not known", plan.Remedy())
	}
}

func TestTitleNamesOnlyTheHalvesThatAreEdited(t *testing.T) {
	const app = "const app = require('express')()\napp.use(express.static('public'))"
	for title, content := range map[string]files{
		"Add the server half": {"app.js": app},
		"Add the page half":   {"public/index.html": ""},
		"Add both halves":     {"app.js": app, "public/index.html": ""},
	} {
		if got := surveyed(t, depending("express").with(content)).BothHalves().Title; got != title {
			t.Errorf("got %q, want %q", got, title)
		}
	}
}

func TestAdapterOutsideTheWorkspaceStillCounts(t *testing.T) {
	site := surveyed(t, files{
		"package.json": `{"workspaces": ["web"]}`, "web/package.json": depending("vite")["package.json"], "web/main.js": auto,
		"server/package.json": depending("express")["package.json"], "server/app.js": "app.use(require('botscent/express').botscent())",
	})
	if _, found := site.Adapter(); !found {
		t.Error("no adapter")
	}
}

func TestImportsOfATestSayNothingOfTheSite(t *testing.T) {
	const load = "import { botscent } from 'botscent/express'\n"
	site := surveyed(t, depending("express").with(files{
		"__tests__/a.js": auto + load + "app.use(botscent({ transport: 'always' }))", "server.js": load + "app.use(botscent())",
	}))
	adapter, _ := site.Adapter()
	if use, found := site.PageImport(); found || adapter.Import.File != "server.js" {
		t.Errorf("got %+v and %+v", use, adapter.Import)
	}
}

func TestOnlyWhatMayBeTheSiteCountsAsItsImport(t *testing.T) {
	const python = "import botscent"
	for file, counts := range map[string]bool{
		"src/a.test.ts": false, "e2e/a.spec.js": false, "a.stories.tsx": false, "src/__tests__/a.js": false, "tests/test_a.py": false, "conftest.py": false,
		"examples/a.js": true, "test/a.js": true, "test.py": true, "test_app.py": true, "docs/views.py": true, "tests/views.py": true,
	} {
		text := auto
		if strings.HasSuffix(file, ".py") {
			text = python
		}
		site := surveyed(t, depending("express").with(files{file: text}))
		if len(site.Project.Imports) != 1 || (len(site.Imports()) == 1) != counts {
			t.Errorf("%s: of %v, %v count", file, site.Project.Imports, site.Imports())
		}
	}
}
