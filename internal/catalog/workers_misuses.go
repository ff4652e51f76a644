package catalog

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/projectscan"
)

// workerMisuses finds a transport that is not off, and a withBotscent that is given an object or a method that needs one, or that stands in place of the object that main exports.
func workerMisuses(f *projectscan.Folder, main string) []projectscan.Misuse {
	found := transportMisuses(f, workersEntry)
	for _, use := range f.Imports {
		module, err := f.Graph.Load(use.File)
		if use.Entry != workersEntry || err != nil {
			continue
		}
		var exported js.IExpr
		if export, _ := f.Graph.Export(module, "default"); export != nil && use.File == main {
			exported = export.Expr
		}
		module.Inspect(func(node js.INode) {
			call, ok := node.(*js.CallExpr)
			if !ok || len(call.Args.List) == 0 {
				return
			}
			if callee, _ := f.Graph.Resolve(module, call.X); callee.Package != workersEntry || !slices.Equal(callee.Path, []string{"withBotscent"}) {
				return
			}
			if observed := wrapMistake(f, module, call, exported); observed != "" {
				mistake := misuse(WrapMisplaced, use, "%s %s", use.File, observed)
				mistake.Steps = []Step{Manual("in " + use.File + ", keep the object as the default export, and give it `fetch: withBotscent(handler)`; if the handler uses `this`, bind it to its object first")}
				found = append(found, mistake)
			}
		})
	}
	return found
}

func wrapMistake(f *projectscan.Folder, module *projectscan.Module, call *js.CallExpr, exported js.IExpr) string {
	given, _ := f.Graph.Resolve(module, call.Args.List[0].Value)
	switch _, isObject := given.Expr.(*js.ObjectExpr); {
	case given.Path == nil && (isObject || hasFetch(f, given, 0)):
		return "wraps the Worker's object, not its fetch"
	case exported == js.IExpr(call):
		return "exports the wrapped function, where a Worker exports an object with a fetch"
	case given.Path == nil && script.UsesThis(given.Expr):
		return "wraps a handler that uses `this`, which it no longer gets"
	default:
		return ""
	}
}
