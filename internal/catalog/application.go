package catalog

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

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
	static func(f *projectscan.Folder, m *projectscan.Module, middleware *js.CallExpr, mount string) (folder, urlPath string)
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
	file, adapter := app.module.Path, javascript.Export{Name: "botscent", Entry: kind.entry}
	line := "import { botscent } from '" + kind.entry + "'"
	if app.module.UsesRequire() {
		line = "const { botscent } = require('" + kind.entry + "')"
	}
	note, noted := "", ""
	if !typeScriptFindsEntries(f, app.module) {
		note = "@ts-ignore: this moduleResolution does not read a package's exports"
		noted = ", below the comment `// @ts-ignore`"
	}
	change := func(s *javascript.Source) ([]byte, error) { return s.NotingImports(note).UseAdapter(app.name, adapter) }
	layout.Server = []Step{editScript(file, change, "add `%s` to %s, and call `%s.use(botscent())` there before its routes and static files", line, file+noted, app.name)}
	call := "call " + app.name
	if app.unnamed {
		call = "onto " + app.name + "(), chain "
		change = func(s *javascript.Source) ([]byte, error) {
			return s.NotingImports(note).ChainAdapter(app.name, adapter)
		}
		layout.Server = []Step{editScript(file, change, "add `%s` to %s, and chain `.use(botscent())` directly onto %s() there", line, file+noted, app.name)}
	}
	if reason := whyRequireFails(f); reason != "" && runsAsCommonJS(f, app.module) {
		layout.Server = []Step{Refusal{File(file), reason, "move to Node.js 22.12 or later, since " + Manual(strings.TrimSuffix(reason, nodeThatCan)+"; then "+layout.Server[0].Advice().Text)}}
	}
	layout.Sample = file
	layout.Static, layout.StaticPath = code.staticFolder()
	layout.Documents = code.documents()
	layout.Unserved = "serve the folder public: in " + file + ", " + call + ".use(" + kind.serve + " before the routes"
	layout.WhyNoBrowser = func(use projectscan.Import) string {
		if use.File == file {
			return runsOnServer
		}
		return ""
	}
	return layout
}

// documents returns the base templates of the application's views or, without any, the modules that write a head.
func (c *serverCode) documents() (files []string) {
	var views []string
	c.calls(func(m *projectscan.Module, object js.IExpr, method string, arguments []js.Arg) {
		var named js.IExpr
		switch name, _ := script.String(arguments[0].Value); {
		case method == "set" && name == "views" && len(arguments) == 2:
			named = arguments[1].Value
		case method == "configure" && script.IsName(object, "nunjucks"):
			named = arguments[0].Value
		default:
			return
		}
		folders, _ := c.Graph.Setting(m, named).Items()
		for _, folder := range folders {
			if dir, known := folder.Path(c.Dir, "views"); known && c.HasDir(dir) && !c.IsGenerated(dir) {
				views = append(views, dir)
			}
		}
	})
	if views == nil {
		views = []string{c.Path("views"), c.Path("src/views"), c.Path("app/views")}
	}
	if files = templates.Bases(c.Folder, views...); files != nil {
		return files
	}
	for _, m := range c.modules {
		if text, _ := c.Read(m.Path); strings.Contains(text, "</head>") && writesHead(m) && !strings.Contains(strings.ToLower(m.Path), "mail") {
			files = append(files, m.Path)
		}
	}
	return files
}

// writesHead accepts JSX and the html tag of templates. A plain string is as often a letter or an error page.
func writesHead(m *projectscan.Module) (writes bool) {
	m.Inspect(func(node js.INode) {
		if template, ok := node.(*js.TemplateExpr); ok && script.IsName(template.Tag, "html") {
			writes = writes || strings.Contains(script.Code(template), "</head>")
		}
		if _, method, arguments := script.MethodCall(node); string(method) == "createElement" && len(arguments) > 0 {
			element, _ := script.String(arguments[0].Value)
			writes = writes || element == "head"
		}
	})
	return writes
}

// staticFolder prefers one that is there, then one with a usual name, then one at the root. The script never goes among uploads or a build's output.
func (c *serverCode) staticFolder() (folder, urlPath string) {
	best := 0
	c.calls(func(m *projectscan.Module, object js.IExpr, method string, arguments []js.Arg) {
		middleware, isCall := c.constants[m].Value(arguments[len(arguments)-1].Value).(*js.CallExpr)
		if method != "use" && method != "get" || !isCall || !strings.HasSuffix(strings.ToLower(script.Code(middleware.X)), "static") || len(middleware.Args.List) == 0 {
			return
		}
		mount, mountKnown := c.Graph.Setting(m, arguments[0].Value).Text("")
		// A router's paths start where it is mounted.
		if len(arguments) > 1 && !mountKnown || len(arguments) > 2 || script.IsName(object, "router") {
			return
		}
		found, at := c.kind.static(c.Folder, m, middleware, mount)
		if found == "" || strings.HasPrefix(found, "..") || c.IsGenerated(found) || strings.Contains(found+at, "upload") {
			return
		}
		isUsual := slices.Contains([]string{"public", "static"}, path.Base(found))
		rank := 0
		for _, isGood := range []bool{c.HasDir(found), isUsual, at == ""} {
			if rank *= 2; isGood {
				rank++
			}
		}
		if rank > best && (isUsual || c.HasDir(found)) {
			best, folder, urlPath = rank, found, at
		}
	})
	return folder, urlPath
}

// calls visits the calls of methods that have arguments.
func (c *serverCode) calls(visit func(m *projectscan.Module, object js.IExpr, method string, arguments []js.Arg)) {
	for _, m := range c.modules {
		m.Inspect(func(node js.INode) {
			if object, method, arguments := script.MethodCall(node); len(arguments) > 0 {
				visit(m, object, string(method), arguments)
			}
		})
	}
}
