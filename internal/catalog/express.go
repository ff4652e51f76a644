package catalog

import (
	"path"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/catalog/hop"
	"botscent/projectscan"
)

const expressEntry = "botscent/express"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: "Express", NPM: []string{"express"}, Serves: true, Survey: surveyExpress},
	Layer:     Server,
	Headers:   []hop.Mark{{Header: "X-Powered-By", Contains: "express"}},
	Server:    "call app.use(botscent()), with { botscent } from botscent/express, before the routes and static files",
	Entries:   []Entry{middlewareEntry(expressEntry, "")},
})

func surveyExpress(f *projectscan.Folder) projectscan.Layout {
	return surveyApplication(f, applicationKind{
		entry: expressEntry, word: "express", static: expressStatic, serve: "express.static('public'))",
		makes: func(maker projectscan.Value, _ bool) bool {
			return strings.TrimPrefix(maker.Package, "npm:") == "express" && maker.Path == nil
		},
	})
}

// expressStatic reads express.static(folder), which serves the folder at the path that it is mounted on.
func expressStatic(f *projectscan.Folder, m *script.Module, call *js.CallExpr, mount string) (folder, urlPath string) {
	folder, _ = f.Graph.Setting(m, call.Args.List[0].Value).Path(f.Dir, ".")
	return folder, strings.TrimSuffix(path.Clean("/"+mount), "/")
}
