package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/fix/javascript"
	"botscent/projectscan"
)

// applicationKind is a framework whose application is an object that is given middleware with use().
type applicationKind struct {
	entry string
	// word is in every file that makes an application.
	word  string
	makes func(maker projectscan.Value, isNew bool) bool
	// static returns the folder that a middleware serves and its path in URLs, or "".
	static func(f *projectscan.Folder, m *projectscan.Module, middleware *js.CallExpr, mount string) (folder, urlPath string)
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
	change := func(s *javascript.Source) ([]byte, error) { return s.UseAdapter(app.name, adapter) }
	layout.Server = []Step{editScript(file, change, "add `%s` to %s, and call `%s.use(botscent())` there before its routes and static files", line, file, app.name)}
	if reason := whyRequireFails(f); reason != "" && runsAsCommonJS(f, app.module) {
		layout.Server = []Step{Refusal{File(file), reason, "move to Node.js 22.12 or later, since " + Manual(strings.TrimSuffix(reason, nodeThatCan)+"; then "+layout.Server[0].Advice().Text)}}
	}
	layout.Sample = file
	layout.Static, layout.StaticPath = code.staticFolder()
	layout.WhyNoBrowser = func(use projectscan.Import) string {
		if use.File == file {
			return runsOnServer
		}
		return ""
	}
	return layout
}

// staticFolder prefers one that is there and has a usual name. The script never goes among uploads or a build's output.
func (c *serverCode) staticFolder() (folder, urlPath string) {
	best := 0
	c.calls(func(m *projectscan.Module, method string, arguments []js.Arg) {
		if method != "use" && method != "get" {
			return
		}
		mount, mountKnown := c.Graph.Setting(m, arguments[0].Value).Text("")
		middleware, isCall := c.constants[m].Value(arguments[len(arguments)-1].Value).(*js.CallExpr)
		if !isCall || len(middleware.Args.List) == 0 || len(arguments) > 1 && !mountKnown || len(arguments) > 2 {
			return
		}
		found, at := c.kind.static(c.Folder, m, middleware, mount)
		if found == "" || strings.HasPrefix(found, "..") || c.IsGenerated(found) || strings.Contains(found+at, "upload") {
			return
		}
		rank := 0
		for _, isGood := range []bool{c.HasDir(found), slices.Contains([]string{"public", "static"}, path.Base(found))} {
			if isGood {
				rank += 2 + cmp.Compare(1, len(at)+1)
			}
		}
		if rank > best {
			best, folder, urlPath = rank, found, at
		}
	})
	return folder, urlPath
}

// calls visits the calls of methods that have arguments.
func (c *serverCode) calls(visit func(m *projectscan.Module, method string, arguments []js.Arg)) {
	for _, m := range c.modules {
		m.Inspect(func(node js.INode) {
			if _, method, arguments := script.MethodCall(node); len(arguments) > 0 {
				visit(m, string(method), arguments)
			}
		})
	}
}
