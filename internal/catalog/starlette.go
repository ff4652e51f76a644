package catalog

import (
	"path"
	"slices"
	"strings"

	"botscent/internal/base/htmltemplate"
	"botscent/internal/base/pycode"
	"botscent/projectscan"
	"botscent/projectscan/python"
)

const (
	starlette = "Starlette"
	asgiEntry = "botscent.asgi"

	asgiServer Manual = "add `from botscent.asgi import BotscentMiddleware`, and call `app.add_middleware(BotscentMiddleware)` after the application's other middleware"
	asgiPage   Manual = packedScript + "; then put it into a folder that the application serves, as `app.mount(\"/static\", StaticFiles(directory=\"static\"))` does, " +
		`and add <script defer src="/static/botscent.js"></script> to the head of the pages`
)

var (
	starletteClasses = []string{"starlette.applications.Starlette"}
	asgiEntries      = []Entry{{Name: asgiEntry, Exports: []string{"BotscentMiddleware"}, TurnOn: "write app.add_middleware(BotscentMiddleware, transport=True)",
		Use: "call `app.add_middleware(BotscentMiddleware)` after the application's other middleware"}}
)

var _ = register(Framework{
	Framework: projectscan.Framework{Name: starlette, Python: []string{"starlette"}, Serves: true, Survey: surveyASGI},
	Layer:     Server, Page: asgiPage, Server: asgiServer, Entries: asgiEntries,
})

func surveyASGI(f *projectscan.Folder) projectscan.Layout {
	return surveyPythonApp(f, slices.Concat(fastAPIClasses, starletteClasses), asgiServer, func(app pythonApp) (layout projectscan.Layout) {
		// The middleware that is added last runs first.
		layout.Server = app.addAdapter(pycode.Import{Module: asgiEntry, Name: "BotscentMiddleware"}, "%s.add_middleware(BotscentMiddleware)",
			asgiServer, "add_middleware", "middleware")
		app.uvicorn(&layout)
		app.asgiPageHalf(&layout)
		return layout
	})
}

// uvicorn runs in the package's folder, unless the application's relative paths lead somewhere only from its own.
func (app pythonApp) uvicorn(layout *projectscan.Layout) {
	if app.Name == "" {
		return
	}
	module, root := app.Import()
	layout.Dev = []string{"python", "-m", "uvicorn", module + ":" + app.Name}
	layout.DevPort, layout.DevDefaultPort = []string{"--port"}, 8000
	if app.Factory {
		layout.Dev = append(layout.Dev, "--factory")
	}
	layout.DevDir = app.Dir
	for _, files := range app.Parts(staticFilesClasses...) {
		if _, start, known := app.asgiFolder(files.Named["directory"]); known && start != "" {
			layout.DevDir = start
		}
	}
	if root != layout.DevDir {
		up := strings.Repeat("../", len(strings.FieldsFunc(app.inPackage(layout.DevDir), func(r rune) bool { return r == '/' || r == '.' })))
		layout.Dev = append(layout.Dev, "--app-dir", path.Join(up, app.inPackage(root)))
	}
}

var (
	staticFilesClasses = []string{"starlette.staticfiles.StaticFiles", "fastapi.staticfiles.StaticFiles"}
	templatesClasses   = []string{"starlette.templating.Jinja2Templates", "fastapi.templating.Jinja2Templates", "jinja2_fragments.fastapi.Jinja2Blocks"}
)

// asgiFolder reads a folder that is there. A relative one starts wherever the server is started, and start is the first such place that has it.
func (app pythonApp) asgiFolder(value python.Value) (dir, start string, known bool) {
	if dir, known = python.Path(value, ".."); known {
		return dir, "", app.HasDir(dir)
	}
	_, root := app.Import()
	for _, start := range []string{app.Dir, root, path.Dir(app.File)} {
		if dir, known = python.Path(value, start); known && app.HasDir(dir) {
			return dir, start, true
		}
	}
	return "", "", false
}

// mount is a folder that the application itself serves.
type mount struct{ dir, urlPath, name string }

// mounts leaves out the folders of uploads and of a bundler. It also reports whether it could read all of them.
func (app pythonApp) mounts() (found []mount, allKnown bool) {
	allKnown = true
	for _, given := range app.mountArguments() {
		at, _ := given.Get(0, "path")
		inner, _ := given.Get(1, "app")
		files, isObject := inner.(*python.Object)
		if !isObject || !slices.Contains(staticFilesClasses, files.Class) {
			continue
		}
		urlPath, pathKnown := at.(python.Text)
		dir, _, dirKnown := app.asgiFolder(files.Named["directory"])
		name, _ := python.Follow(given.Named["name"]).(python.Text)
		allKnown = allKnown && pathKnown && dirKnown
		if pathKnown && dirKnown && !app.isBuildOutput(dir) && !slices.Contains([]string{"media", "uploads", "upload", "data", "tmp"}, path.Base(dir)) {
			found = append(found, mount{dir, strings.TrimRight(string(urlPath), "/"), string(name)})
		}
	}
	slices.SortStableFunc(found, func(a, b mount) int { return b.fit() - a.fit() })
	return found, allKnown
}

func (m mount) fit() int {
	return slices.Index([]string{"assets", "js", "public", "static"}, path.Base(m.dir))
}

// mountArguments returns those of each app.mount(), and of each Mount among the application's own routes.
func (app pythonApp) mountArguments() (all []*python.Arguments) {
	for _, call := range app.Calls {
		if call.Method == "mount" {
			all = append(all, call.Arguments)
		}
	}
	for _, route := range python.Items(app.Named["routes"]) {
		if made, isObject := route.(*python.Object); isObject && strings.HasSuffix(made.Class, ".Mount") {
			all = append(all, made.Arguments)
		}
	}
	return all
}

func (app pythonApp) asgiPageHalf(layout *projectscan.Layout) {
	mounts, allKnown := app.mounts()
	bases := app.pageTemplates(app.asgiTemplateFolders()...)
	if len(mounts) == 0 {
		if bases != nil && !allKnown {
			layout.Page = unreadable(app.Made().File, "the directory of StaticFiles", asgiPage)
		}
		return
	}
	served := mounts[0]
	layout.Static, layout.StaticPath = served.dir, served.urlPath
	layout.Page = app.tagTemplates(bases, served.dir, func(template string) string {
		// url_for writes the scheme that the server saw, which behind a proxy can be wrong: it is safe only where it is used already.
		if strings.Contains(strings.ReplaceAll(app.program.Read(template).Text, `"`, "'"), "url_for('"+served.name+"'") {
			return "{{ url_for('" + served.name + "', path='" + scriptName + "') }}"
		}
		return served.urlPath + "/" + scriptName
	})
}

// asgiTemplateFolders looks in every module, since the application itself holds no reference to its templates.
func (app pythonApp) asgiTemplateFolders() (dirs []string) {
	if HasPageHalf(app.Imports) || !slices.ContainsFunc(app.Files(), htmltemplate.Is) {
		return nil
	}
	for module := range app.program.Search("Jinja2Templates(", "Jinja2Blocks(") {
		app.program.Run(module.File)
	}
	for _, made := range app.program.Objects(templatesClasses...) {
		folders, _ := made.Get(0, "directory")
		if environment, isGiven := python.Follow(made.Named["env"]).(*python.Object); isGiven {
			if loader, isKnown := python.Follow(environment.Named["loader"]).(*python.Object); isKnown && loader.Class == "jinja2.FileSystemLoader" {
				folders, _ = loader.Get(0, "searchpath")
			}
		}
		for _, folder := range append(python.Items(folders), folders) {
			if dir, _, known := app.asgiFolder(folder); known && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}
