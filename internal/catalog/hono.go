package catalog

import (
	"path"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/catalog/hop"
	"botscent/projectscan"
)

const honoEntry = "botscent/hono"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: "Hono", NPM: []string{"hono", "@hono/hono"}, Serves: true, Survey: surveyHono},
	Layer:     Server,
	Headers:   []hop.Mark{{Header: "X-Powered-By", Contains: "hono"}},
	Server:    "call app.use(botscent()), with { botscent } from botscent/hono, before the routes and static files",
	Entries:   []Entry{middlewareEntry(honoEntry, workers)},
})

func surveyHono(f *projectscan.Folder) projectscan.Layout {
	layout := surveyApplication(f, applicationKind{
		entry: honoEntry, word: "Hono", static: honoStatic, makes: makesHono,
		serve: "'/*', serveStatic({ root: './public' })), with the serveStatic of your runtime, such as that of @hono/node-server/serve-static,",
	})
	if layout.Static == "" && layout.Documents != nil && f.Uses(vite) { // its plugins for Hono serve and ship Vite's static folder
		_, config := viteCommand(f)
		layout.Static, layout.StaticPath = served(f.Graph.Config(config).Get("publicDir"), f.Dir, "public", projectscan.Setting{})
	}
	if f.Uses(workers) { // which has no disk to serve from
		layout.Unserved = `serve the folder public: set assets.directory to "./public" in the Wrangler configuration`
		if layout.Server != nil && workerAnswersItself(f) { // the application sees only some requests, so the Worker is wrapped
			layout.Server = nil
		}
	}
	return layout
}

// makesHono accepts Hono and the classes that extend it, such as OpenAPIHono, and the factory of hono/factory.
func makesHono(maker projectscan.Value, isNew bool) bool {
	if len(maker.Path) != 1 {
		return false
	}
	return isNew && maker.Package != "" && strings.HasSuffix(maker.Path[0], "Hono") || maker.Package == "hono/factory" && maker.Path[0] == "createFactory"
}

// honoStatic reads serveStatic({ root }). The path that it is mounted on chooses the requests, and is not taken off them.
func honoStatic(f *projectscan.Folder, m *script.Module, call *js.CallExpr, mount string) (folder, urlPath string) {
	options := f.Graph.Setting(m, call.Args.List[0].Value)
	if !script.IsName(call.X, "serveStatic") || options.Get("path").IsSet() || options.Get("rewriteRequestPath").IsSet() || mount != "" && !strings.HasSuffix(mount, "*") {
		return "", ""
	}
	base, baseKnown := f.Dir, true
	if f.Uses(workers) { // Workers Sites uploads one folder, and root starts there
		wrangler := readWrangler(f)
		base, baseKnown = wrangler.Get("site", "bucket").Path(wrangler.home, ".")
	}
	root, known := options.Get("root").Path(base, ".")
	if urlPath = strings.TrimRight(mount, "/*"); !known || !baseKnown {
		return "", ""
	}
	return path.Join(root, urlPath), urlPath
}
