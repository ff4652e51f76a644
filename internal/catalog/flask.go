package catalog

import (
	"path"
	"slices"
	"strings"

	"botscent/internal/base/pycode"
	"botscent/projectscan"
	"botscent/projectscan/python"
)

const (
	flask       = "Flask"
	flaskEntry  = "botscent.flask"
	flaskSource = "{{ url_for('static', filename='" + scriptName + "') }}"

	flaskServer Manual = "add `from botscent.flask import Botscent`, and call `Botscent(app)` right after the application is made"
	flaskPage   Manual = packedScript + "; then put it into the application's static folder, and add <script defer src=\"" + flaskSource + "\"></script> to the head of the base template"
)

// flaskClasses has Flask's own, and the subclasses that its extensions bring.
var flaskClasses = []string{"flask.Flask", "flask.app.Flask", "apiflask.APIFlask", "flask_openapi3.OpenAPI"}

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: flask, Serves: true,
		Python: []string{"flask", "apiflask", "flask-openapi3", "flask-sqlalchemy", "flask-wtf", "flask-login"},
		Survey: func(f *projectscan.Folder) projectscan.Layout {
			return surveyPythonApp(f, flaskClasses, flaskServer, surveyFlask)
		},
	},
	Layer: Server, Page: flaskPage, Server: flaskServer,
	Entries: []Entry{{Name: flaskEntry, Exports: []string{"Botscent"}, TurnOn: "write Botscent(app, transport=True)",
		Use: "call `Botscent(app)`, or the extension's `init_app(app)`, right after the application is made"}},
})

func surveyFlask(app pythonApp) (layout projectscan.Layout) {
	// Hooks run in the order in which they were added, and one that answers keeps the later ones from running.
	layout.Server = app.addAdapter(pycode.Import{Module: flaskEntry, Name: "Botscent"}, "Botscent(%s)", flaskServer)
	app.noteExtensionWithoutApp()
	file, name := app.File, app.Name
	if app.Wrapped { // which flask run does not take
		file, name, _ = app.Variable()
	}
	if target := app.inPackage(strings.TrimSuffix(file, "/__init__.py")) + ":" + name; name != "" {
		layout.Dev = []string{"python", "-m", "flask", "--app", target, "run"}
		layout.DevPort, layout.DevDefaultPort = []string{"--port"}, 5000
	}
	static, staticKnown := app.flaskFolder(app.Object, 2, "static_folder", "static")
	views, viewsKnown := app.flaskFolder(app.Object, 6, "template_folder", "templates")
	switch {
	case !staticKnown:
		layout.Page = unreadable(app.Made().File, "static_folder", flaskPage)
	case !viewsKnown:
		layout.Page = unreadable(app.Made().File, "template_folder", flaskPage)
	case static != "" && !app.isBuildOutput(static):
		given, isGiven := app.Get(1, "static_url_path")
		if urlPath, known := given.(python.Text); known {
			layout.Static, layout.StaticPath = static, strings.TrimRight(string(urlPath), "/")
		} else if !isGiven || given == python.None {
			layout.Static, layout.StaticPath = static, "/"+path.Base(static)
		}
		layout.Page = app.tagTemplates(app.flaskTemplates(views), static, func(string) string { return flaskSource })
	}
	return layout
}

// flaskFolder reads a folder of the application or of a blueprint. It is "" if there is none.
func (app pythonApp) flaskFolder(owner *python.Object, position int, name, usual string) (dir string, known bool) {
	value, given := owner.Attribute(name)
	if !given {
		value, given = owner.Get(position, name)
	}
	if !given {
		value = python.Text(usual)
	}
	if value == python.None || value == python.Text("") && !given {
		return "", true
	}
	root, rootKnown := app.flaskRoot(owner)
	if !rootKnown {
		root = ".." // which no relative path comes back from
	}
	return python.Path(value, root)
}

// flaskRoot returns the folder of the module that the application or blueprint is named after.
func (app pythonApp) flaskRoot(owner *python.Object) (string, bool) {
	if root, given := owner.Named["root_path"]; given {
		return python.Path(root, app.Dir)
	}
	given, _ := owner.Get(0, "import_name")
	if owner != app.Object { // a blueprint's own name comes first
		given, _ = owner.Get(1, "import_name")
	}
	name, known := given.(python.Text)
	if file := app.program.FileOf(string(name), owner.Made().File); file != "" {
		return path.Dir(file), known
	}
	return app.Dir, known // for a name of no module, Flask takes the working directory
}

// flaskTemplates loads the blueprints only if the application's own folder has no base.
func (app pythonApp) flaskTemplates(own string) (bases []string) {
	if own != "" {
		bases = app.pageTemplates(own)
	}
	if bases != nil || HasPageHalf(app.Imports) {
		return bases
	}
	var dirs []string
	for _, call := range app.Calls {
		if call.Method != "register_blueprint" {
			continue
		}
		given, _ := call.Get(0, "blueprint")
		if blueprint, isKnown := given.(*python.Object); isKnown {
			if dir, known := app.flaskFolder(blueprint, 4, "template_folder", ""); known && dir != "" {
				dirs = append(dirs, dir)
			}
		}
	}
	return app.pageTemplates(dirs...)
}

// noteExtensionWithoutApp marks as unused an import whose Botscent() is never given an application.
func (app pythonApp) noteExtensionWithoutApp() {
	for _, use := range app.Imports {
		if use.Entry != flaskEntry || app.program.Run(use.File) == nil {
			continue
		}
		made := slices.DeleteFunc(app.program.Objects(flaskEntry+".Botscent"), func(o *python.Object) bool { return o.Made().File != use.File })
		if len(made) > 0 && !slices.ContainsFunc(made, app.mayBeAttached) {
			use.Unused = true
			app.Amend(use)
		}
	}
}

// mayBeAttached counts any use of the extension's name, since the scan does not follow all code: a
// module of extensions may be loaded by its name in the configuration.
func (app pythonApp) mayBeAttached(extension *python.Object) bool {
	if _, given := extension.Get(0, "app"); given || len(extension.Calls) > 0 {
		return true
	}
	made := extension.Made().Statement
	isName := func(token pycode.Token) bool { return token.Text == made.Keyword() }
	for module := range app.program.Search(made.Keyword()) {
		for statement := range pycode.Walk(module.Statements()) {
			if statement != made && statement.Imports() == nil && slices.ContainsFunc(statement.Tokens, isName) {
				return true
			}
		}
	}
	return false
}
