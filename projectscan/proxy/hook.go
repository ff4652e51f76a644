package proxy

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/modules"
)

// Hook is one version of a package's client hook. File is "" if there is none.
type Hook struct {
	File string
	// UsesLibrary and HasOwnCode are false for a file that cannot be parsed.
	UsesLibrary, HasOwnCode bool
	// Err says that the file, or its folder, could not be read at all.
	Err error
}

// ReadHook looks in src/ first, as Next.js does.
func ReadHook(ctx context.Context, tree files.Tree, dir, stem string) (hook Hook) {
	for _, place := range []string{path.Join(dir, "src"), dir} {
		if entries, err := tree.List(place); hook.File == "" && hook.Err == nil {
			hook.File, hook.Err = files.Source(place, entries, stem), err
		}
	}
	if hook.File == "" {
		return hook
	}
	graph := modules.NewGraph(ctx, tree, nil)
	module, err := graph.Load(hook.File)
	if err != nil {
		if unreadState(err) == HistoryUnread {
			hook.Err = err
		}
		return hook
	}
	hook.UsesLibrary = slices.ContainsFunc(module.Loads(), isLibrary)
	hook.HasOwnCode = slices.ContainsFunc(module.AST.List, func(statement js.IStmt) bool { return isOwnCode(graph, module, statement) })
	return hook
}

func isLibrary(specifier string) bool { return strings.HasPrefix(specifier+"/", "botscent/") }

func isOwnCode(graph *modules.Graph, module *script.Module, statement js.IStmt) bool {
	if specifier, loads := script.Specifier(statement); loads {
		return !isLibrary(script.Unquote(specifier))
	}
	if _, is := script.Directive(statement); is {
		return false
	}
	switch s := statement.(type) {
	case *js.EmptyStmt, *js.Comment, *js.ImportStmt:
		return false
	case *js.ExportStmt:
		return s.Decl != nil || len(s.List) > 0
	case *js.ExprStmt:
		expr := s.Value
		if call, ok := expr.(*js.CallExpr); ok {
			if _, loads := script.Loaded(call); !loads {
				expr = call.X
			}
		}
		value, _ := graph.Resolve(module, expr)
		return !isLibrary(value.Package)
	}
	return true
}
