package projectscan

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/manifest"
	"botscent/projectscan/internal/modules"
)

// maxServerFiles bounds the search for an application; its file is the entry, or close to it.
const maxServerFiles = 30

// maxServerSearch bounds the files that are read when those have none.
const maxServerSearch = 200

// Server is where an Express or Hono application is made.
type Server struct {
	// App is its name in File, and Maker the package that makes it: "express" or "hono".
	File, App, Maker   string
	Static, StaticPath string
}

// server starts at the manifest's entries and the usual names, and follows their imports.
func (f finder) server(entries []string) Server {
	var queue []string
	for _, word := range entries {
		file := path.Join(f.dir, word)
		if script.IsSource(word) && !files.IsGenerated(strings.Split(path.Clean(word), "/")[0], true) {
			queue = append(queue, file)
		}
	}
	for _, dir := range []string{".", "src", "server", "src/server", "api"} {
		for _, stem := range []string{"app", "server", "index", "main"} {
			if file := f.source(path.Join(f.dir, dir), stem); file != "" {
				queue = append(queue, file)
			}
		}
	}
	for i := 0; i < min(len(queue), maxServerFiles); i++ {
		module, err := f.graph.Load(queue[i])
		if err != nil {
			continue
		}
		if found := f.serverIn(module); found.App != "" {
			return found
		}
		for _, specifier := range module.Loads() {
			if file := f.graph.Locate(module, specifier); file != "" && !slices.Contains(queue, file) {
				queue = append(queue, file)
			}
		}
	}
	return f.onlyServer()
}

// onlyServer looks through the package's upper folders for the one file that makes an application.
func (f finder) onlyServer() (only Server) {
	dirs, read := []string{f.dir}, 0
	for i := 0; i < len(dirs); i++ {
		entries, _ := f.tree.List(dirs[i])
		for _, entry := range entries {
			name := path.Join(dirs[i], entry.Name)
			switch {
			case read == maxServerSearch:
				return Server{}
			case entry.Name[0] == '.' || files.IsGenerated(entry.Name, true) || slices.Contains(sampleDirs, entry.Name) || isTestFile(name):
			case entry.Dir && (i == 0 || path.Dir(dirs[i]) == f.dir) && !f.has(name, files.Entry{Name: manifest.PackageJSON}):
				dirs = append(dirs, name)
			case !entry.Dir && script.IsSource(name):
				read++
				switch found := f.serverAt(name); {
				case found.App != "" && only.App != "":
					return Server{}
				case found.App != "":
					only = found
				}
			}
		}
	}
	return only
}

// serverAt parses only a file that may make an application.
func (f finder) serverAt(file string) Server {
	if text, _ := f.tree.Read(file); !strings.Contains(text, "express()") && !strings.Contains(text, "new Hono") {
		return Server{}
	}
	module, err := f.graph.Load(file)
	if err != nil {
		return Server{}
	}
	return f.serverIn(module)
}

func (f finder) serverIn(module *modules.Module) Server {
	found := Server{File: module.Path}
	var apps []string
	module.Inspect(func(node js.INode) {
		if element, ok := node.(*js.BindingElement); ok && element.Binding != nil {
			if maker := f.makerOf(module, element.Default); maker != "" {
				apps, found.Maker = append(apps, script.Code(element.Binding)), maker
			}
		}
		if _, method, arguments := script.MethodCall(node); string(method) == "use" && len(arguments) > 0 && found.Static == "" {
			if found.Static = f.staticFolder(module, arguments[len(arguments)-1].Value); found.Static != "" {
				mount, _ := script.String(arguments[0].Value)
				found.StaticPath = strings.TrimRight(mount, "/*")
				if found.Maker == "hono" { // its path chooses the requests, and is not taken off them
					found.StaticPath = ""
				}
			}
		}
	})
	if len(apps) == 1 {
		found.App = apps[0]
	} else if slices.Contains(apps, "app") { // the others are mounted in it
		found.App = "app"
	}
	return found
}

// makerOf recognises express() and new Hono(), also at the start of a chain.
func (f finder) makerOf(module *modules.Module, expr js.IExpr) string {
	if assignment, ok := expr.(*js.BinaryExpr); ok && assignment.Op == js.EqToken { // app = module.exports = express()
		expr = assignment.Y
	}
	for {
		receiver, method, _ := script.MethodCall(expr)
		if _, isName := receiver.(*js.Var); method == nil || isName {
			break
		}
		expr = receiver
	}
	switch made := expr.(type) {
	case *js.CallExpr:
		if maker, _ := f.graph.Resolve(module, made.X); maker.Package == "express" && maker.Path == nil {
			return "express"
		}
	case *js.NewExpr:
		if maker, _ := f.graph.Resolve(module, made.X); maker.Package != "" && len(maker.Path) == 1 && strings.HasSuffix(maker.Path[0], "Hono") {
			return "hono"
		}
	}
	return ""
}

// staticFolder reads express.static(folder) and serveStatic({ root: folder }), if the folder exists.
func (f finder) staticFolder(module *modules.Module, expr js.IExpr) string {
	call, ok := expr.(*js.CallExpr)
	if !ok || len(call.Args.List) == 0 || !strings.HasSuffix(strings.ToLower(script.Code(call.X)), "static") {
		return ""
	}
	argument, _ := f.graph.Resolve(module, call.Args.List[0].Value)
	if object, ok := argument.Expr.(*js.ObjectExpr); ok {
		argument.Expr, _ = script.Property(object, "root")
	}
	if argument.Expr == nil {
		return ""
	}
	folder := f.dir
	if code := script.Code(argument.Expr); strings.Contains(code, "dirname") || strings.Contains(code, "import.meta") {
		folder = path.Dir(module.Path)
	}
	start := folder
	for _, token := range script.Tokens(script.Code(argument.Expr)) {
		if token.Kind == js.StringToken {
			folder = path.Join(folder, script.Unquote([]byte(token.Text)))
		}
	}
	if folder == start || files.IsGenerated(path.Base(folder), true) || !f.has(path.Dir(folder), files.Entry{Name: path.Base(folder), Dir: true}) {
		return ""
	}
	return folder
}
