package catalog

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/prefer"
	"botscent/internal/base/script"
	"botscent/internal/fix/javascript"
	"botscent/projectscan"
	"botscent/projectscan/templates"
)

// applicationKind is a framework whose application is an object that is given middleware with use().
type applicationKind struct {
	entry string
	// word is in every file that makes an application.
	word  string
	makes func(maker projectscan.Value, isNew bool) bool
	// static returns the folder that a middleware serves and its path in URLs, or "".
	static func(f *projectscan.Folder, m *script.Module, middleware *js.CallExpr, mount string) (folder, urlPath string)
	// serve is the middleware that serves the folder public.
	serve string
}

func middlewareEntry(name, onAt string) Entry {
	return Entry{
		Name: name, Exports: []string{"botscent"}, OnAt: onAt,
		TurnOn: "use botscent({ transport: 'always' })", Use: "call use(botscent()) on the application, before its routes and static files",
	}
}

func surveyApplication(f *projectscan.Folder, kind applicationKind) (layout projectscan.Layout) {
	if f.Server != nil && f.Page != nil { // another framework has both halves, and this one only runs it
		return layout
	}
	code := readServer(f, kind)
	app := code.served()
	if app == nil {
		return layout
	}
	file, call := app.module.Path, "call "+app.name
	if app.unnamed {
		call = "onto " + app.name + "(), chain "
	}
	layout.Server, layout.Sample, layout.Documents = []Step{code.useAdapter(app)}, file, code.documents()
	layout.Static, layout.StaticPath = code.staticFolder()
	layout.Unserved = "serve the folder public: in " + file + ", " + call + ".use(" + kind.serve + " before the routes"
	layout.WhyNoBrowser = onlyOnServer(func(other string) bool { return other == file })
	return layout
}

func (c *serverCode) useAdapter(app *holder) Step {
	file, line := app.module.Path, "import { botscent } from '%s'"
	if app.module.UsesRequire() {
		line = "const { botscent } = require('%s')"
	}
	place, note := file, ""
	if !typeScriptFindsEntries(c.Folder, app.module) {
		place, note = file+", below the comment `// @ts-ignore`", "@ts-ignore: this moduleResolution does not read a package's exports"
	}
	use, clause := (*javascript.Source).UseAdapter, "call `%s.use(botscent())` there before its routes and static files"
	if app.unnamed {
		use, clause = (*javascript.Source).ChainAdapter, "chain `.use(botscent())` directly onto %s() there"
	}
	name, adapter := app.name, javascript.Export{Name: "botscent", Entry: c.kind.entry}
	change := func(s *javascript.Source) ([]byte, error) { return use(s.NotingImports(note), name, adapter) }
	step := editScript(file, change, "add `"+line+"` to %s, and "+clause, adapter.Entry, place, name)
	if reason := whyRequireFails(c.Folder); reason != "" && runsAsCommonJS(c.Folder, app.module) {
		return Refusal{File(file), reason + nodeThatCan, Manual("move to Node.js 22.12 or later, since " + reason + "; then " + step.Advice().Text)}
	}
	return step
}

// documents returns the base templates of the application's views or, without any, the modules that write a head.
func (c *serverCode) documents() (files []string) {
	var views []string
	for _, call := range c.calls("set", "configure") {
		named := call.arguments[0].Value
		if key, _ := script.String(named); key == "views" && len(call.arguments) == 2 && call.method == "set" {
			named = call.last()
		} else if call.method == "set" || !script.IsName(call.object, "nunjucks") {
			continue
		}
		folders, _ := c.Graph.Setting(call.module, named).Items()
		for _, folder := range folders {
			if dir, known := folder.Path(c.Dir, "views"); known && c.HasDir(dir) && !c.IsGenerated(dir) {
				views = append(views, dir)
			}
		}
	}
	if views == nil {
		views = []string{c.Path("views"), c.Path("src/views"), c.Path("app/views")}
	}
	if files = templates.Bases(c.Folder, views...); files != nil {
		return files
	}
	for _, m := range c.modules {
		if text, _ := c.Read(m.Path); strings.Contains(text, "</head>") && slices.ContainsFunc(script.All[js.IExpr](m.AST), writesHead) && !strings.Contains(strings.ToLower(m.Path), "mail") {
			files = append(files, m.Path)
		}
	}
	return files
}

// writesHead accepts JSX and the html tag of templates. A plain string is as often a letter or an error page.
func writesHead(expr js.IExpr) bool {
	if template, ok := expr.(*js.TemplateExpr); ok {
		return script.IsName(template.Tag, "html") && strings.Contains(script.Code(template), "</head>")
	}
	kind, _, _ := script.Element(expr)
	element, _ := script.String(kind)
	return element == "head"
}

// staticFolder prefers one that is there, then one with a usual name, then one at the root. The script never goes among uploads or a build's output.
func (c *serverCode) staticFolder() (folder, urlPath string) {
	type mount struct{ folder, at string }
	exists := func(m mount) bool { return c.HasDir(m.folder) }
	isUsual := func(m mount) bool { return path.Base(m.folder) == "public" || path.Base(m.folder) == "static" }
	var mounts []mount
	for _, call := range c.calls("use", "get") {
		middleware, isCall := call.module.Value(call.last()).(*js.CallExpr)
		if !isCall || !strings.HasSuffix(strings.ToLower(script.Code(middleware.X)), "static") || len(middleware.Args.List) == 0 {
			continue
		}
		at, known := c.Graph.Setting(call.module, call.arguments[0].Value).Text("")
		// A router's paths start where it is mounted.
		if len(call.arguments) > 1 && !known || len(call.arguments) > 2 || script.IsName(call.object, "router") {
			continue
		}
		var m mount
		m.folder, m.at = c.kind.static(c.Folder, call.module, middleware, at)
		if m.folder != "" && !strings.HasPrefix(m.folder, "..") && !c.IsGenerated(m.folder) && !strings.Contains(m.folder+m.at, "upload") && (exists(m) || isUsual(m)) {
			mounts = append(mounts, m)
		}
	}
	best := append(prefer.Best(mounts, exists, isUsual, func(m mount) bool { return m.at == "" }), mount{})[0]
	return best.folder, best.at
}

// methodCall is one that has arguments.
type methodCall struct {
	module    *script.Module
	object    js.IExpr
	method    string
	arguments []js.Arg
}

func (c methodCall) last() js.IExpr { return c.arguments[len(c.arguments)-1].Value }

func (c *serverCode) calls(methods ...string) (found []methodCall) {
	for _, m := range c.modules {
		for _, call := range m.Calls {
			if object, method, arguments := script.MethodCall(call); len(arguments) > 0 && slices.Contains(methods, string(method)) {
				found = append(found, methodCall{m, object, string(method), arguments})
			}
		}
	}
	return found
}
