package projectscan

import (
	"strconv"
	"testing"

	"botscent/projectscan/proxy"
)

func TestFolderThatAScriptStartsTheProgramIn(t *testing.T) {
	for script, want := range map[string]string{
		"next dev":                                                  ".",
		"next dev -p ${PORT:-3000} web":                             "web",
		"next dev --port $(get-port)":                               ".",
		"next lint web":                                             ".",
		"cd web && next dev":                                        "web",
		"cd api && make && cd - && next dev":                        ".",
		"cd .next/standalone && next dev":                           ".",
		"cd web; next dev":                                          "web",
		"cd web & next dev":                                         "web",
		"cd 'web' && npm i 2>&1 && next dev >log":                   "web",
		"cd api && npm i && cd .. && next dev":                      ".",
		"(cd api && make) && next dev":                              ".",
		"cd api && make run & next dev":                             ".",
		"cd web && (next dev & make run)":                           "web",
		`concurrently "cd api && uvicorn main:app" "next dev"`:      ".",
		`concurrently 'cd api && make' 'cd web && next dev'`:        "web",
		`cd web && concurrently -k "make run" "sh -c \"next dev\""`: "web",
		`next dev "web"`:                                            "web",
		`next dev web # it's ) here`:                                "web",
	} {
		manifest := `{"scripts": {"dev": ` + strconv.Quote(script) + `}, ` + nextManifest[1:]
		if got := scanOf(t, tree{"package.json": manifest, "web/a.js": "", "api/a.py": "", ".next/standalone/a.js": ""}).Packages[0].Proxy.Dir; got != want {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}

func TestReplacementIsSeenBesideAServerInAnotherFolder(t *testing.T) {
	manifest := `{"scripts": {"dev": "concurrently 'cd api && flask run' 'next dev'"}, ` + nextManifest[1:]
	dir := repository(t, tree{"package.json": manifest, "api/app.py": "", "proxy.ts": own})
	wantState(t, scanned(t, write(t, dir, tree{"proxy.ts": readyMade}), ""), proxy.Replaced)
}

func TestRoutesShowWhereTheApplicationIs(t *testing.T) {
	running := func(script string) tree {
		return tree{"package.json": `{"scripts": {"dev": "` + script + `"}, ` + nextManifest[1:]}
	}
	wantState(t, scanOf(t, running("wait-on next public && next dev").with(tree{"public/a.css": "", "app/page.js": "", "proxy.ts": readyMade})), proxy.NotCompared)
	wantState(t, scanOf(t, running("node server.js").with(tree{"client/app/page.js": "", "client/proxy.ts": readyMade})), proxy.NotCompared)
	wantState(t, scanOf(t, running("tsc").with(tree{"lib/next/middleware.ts": readyMade})), "")
}
