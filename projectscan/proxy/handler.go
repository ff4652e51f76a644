package proxy

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/modules"
)

// The entries that provide a proxy.
const (
	NextEntry   = "botscent/next"
	VercelEntry = "botscent/vercel"
)

const (
	wrapper       = "withBotscent"
	defaultExport = "default"
	maxWraps      = 16 // ends a wrap that is defined by itself
)

// isEntry reports whether an import of specifier provides a proxy.
func isEntry(specifier string) bool { return specifier == NextEntry || specifier == VercelEntry }

func namesEntry(text string) bool {
	return strings.Contains(text, NextEntry) || strings.Contains(text, VercelEntry)
}

// handler is what one proxy file runs.
type handler struct {
	graph  *modules.Graph
	module *script.Module
	export *modules.Export // nil if the file exports no handler
	name   string          // of the export
	// misnamed marks an export that only the other file name would run.
	misnamed bool
	// wrappedBy is the entry whose withBotscent or ready-made proxy is outermost, if any.
	wrappedBy string
	wraps     int
	// unimported marks a wrap whose withBotscent is not defined.
	unimported bool
	// own is the project's code that runs, inside any wrap; nil if there is none.
	own     *modules.Value
	ownName string // what module calls it
	// ownShape follows own through the files, so it is only worked out when it is asked for.
	ownShape func() modules.Shape
	// options is what the outermost wrap is given beside a handler.
	options modules.Value
}

// readHandler finds the export that runs. Next.js prefers the one named like the file, Vercel the default.
func readHandler(graph *modules.Graph, file string, preferDefault bool) (*handler, error) {
	module, err := graph.Load(file)
	if err != nil {
		return nil, err
	}
	names := []string{script.Stem(file), defaultExport, otherStem(file)}
	if preferDefault {
		names[0], names[1] = names[1], names[0]
	}
	h := &handler{graph: graph, module: module}
	for _, name := range names {
		export, err := graph.Export(module, name)
		if err != nil {
			return nil, err
		}
		if export != nil && export.Assumed && isEntry(export.Package) {
			if export.Assumed = false; export.Package != NextEntry || name != "proxy" {
				continue
			}
		}
		if export != nil && (h.export == nil || h.export.Assumed && !export.Assumed && name != otherStem(file)) {
			h.export, h.name, h.misnamed = export, name, name == otherStem(file)
		}
		if h.export != nil && !h.export.Assumed {
			break
		}
	}
	if h.export == nil {
		return h, nil
	}
	return h, h.unwrap()
}

func otherStem(file string) string {
	if script.Stem(file) == "proxy" {
		return "middleware"
	}
	return "proxy"
}

// unwrap takes Botscent's layers off the export.
func (h *handler) unwrap() error {
	value, name := h.export.Value, h.export.Local
	h.options = h.optionsOf(value)
	for range maxWraps {
		if entry := h.readyMade(value, maxWraps); entry != "" {
			h.wrappedBy = entry
			return nil
		}
		entry, argument := h.wrapCall(value)
		if entry == "" {
			break
		}
		h.wrappedBy, h.wraps, name = entry, h.wraps+1, ""
		if variable, ok := argument.(*js.Var); ok && value.Module == h.module {
			name = string(variable.Data)
		}
		var err error
		if value, err = h.graph.Resolve(value.Module, argument); err != nil {
			return err
		}
	}
	h.own, h.ownName = &value, name
	h.ownShape = sync.OnceValue(func() modules.Shape { return h.graph.ShapeAcrossFiles(value) })
	return nil
}

func (h *handler) optionsOf(value modules.Value) modules.Value {
	if entry, first := h.wrapCall(value); entry != "" && first != nil {
		arguments := value.Expr.(*js.CallExpr).Args.List
		only, _ := h.graph.Resolve(value.Module, first)
		if _, isObject := only.Expr.(*js.ObjectExpr); only.Path == nil && isOptions(only.Expr) && (isObject || len(arguments) == 1) {
			return only
		}
		if len(arguments) > 1 {
			last, _ := h.graph.Resolve(value.Module, arguments[len(arguments)-1].Value)
			return last
		}
	}
	return modules.Value{}
}

// shownOptions writes out only switches and the transport, since a report gets published and a value may be a secret.
func (h *handler) shownOptions() string {
	const others = "/* the options that it has now */"
	object, ok := h.options.Expr.(*js.ObjectExpr)
	if !ok {
		if literal, _ := script.Literal(h.options.Expr); h.options.Module == nil && h.options.Package == "" || literal.TokenType == js.NullToken {
			return ""
		}
		return "{ " + others + " }"
	}
	var shown []string
	for _, property := range object.List {
		key, _ := script.Key(property.Name)
		literal, _ := script.Literal(property.Value)
		switch text, _ := script.String(property.Value); {
		case key == "transport" && slices.Contains([]string{"auto", "always", "never"}, text):
			shown = append(shown, "transport: '"+text+"'")
		case key != "" && (literal.TokenType == js.TrueToken || literal.TokenType == js.FalseToken):
			shown = append(shown, key+": "+string(literal.Data))
		default:
			return "{ " + others + " }"
		}
	}
	if shown == nil {
		return ""
	}
	return "{ " + strings.Join(shown, ", ") + " }"
}

// wrapCall recognises withBotscent(argument, …). The argument is nil if there is none.
func (h *handler) wrapCall(value modules.Value) (entry string, argument js.IExpr) {
	call, ok := value.Expr.(*js.CallExpr)
	if !ok || value.Path != nil {
		return "", nil
	}
	// A callee in a file that cannot be parsed is some other function, so the error is not needed.
	callee, _ := h.graph.Resolve(value.Module, call.X)
	if callee.IsUndefined() && callee.Name == wrapper {
		h.unimported, callee = true, modules.Value{Package: NextEntry, Path: []string{wrapper}}
	}
	switch {
	case !isEntry(callee.Package) || !slices.Equal(callee.Path, []string{wrapper}):
		return "", nil
	case len(call.Args.List) == 0:
		return callee.Package, nil
	case call.Args.List[0].Rest:
		return "", nil
	}
	return callee.Package, call.Args.List[0].Value
}

// readyMade returns the entry when value runs Botscent and nothing else.
func (h *handler) readyMade(value modules.Value, depth int) string {
	if isEntry(value.Package) {
		return value.Package
	}
	if entry, argument := h.wrapCall(value); entry != "" {
		if argument == nil {
			return entry
		}
		if inner, _ := h.graph.Resolve(value.Module, argument); inner.Path == nil && isOptions(inner.Expr) {
			return entry
		}
	}
	if callee := forwardedTo(value); callee != nil && depth > 0 {
		target, _ := h.graph.Resolve(value.Module, callee)
		return h.readyMade(target, depth-1)
	}
	return ""
}

// isOptions reports whether withBotscent's first argument is anything but a handler.
func isOptions(argument js.IExpr) bool {
	switch expr := script.Ungroup(argument).(type) {
	case *js.ObjectExpr:
		return true
	case *js.CallExpr:
		return script.IsMember(expr.X, "Object", "freeze") && len(expr.Args.List) == 1 && isOptions(expr.Args.List[0].Value)
	case *js.CondExpr:
		return isOptions(expr.X) && isOptions(expr.Y)
	default:
		return script.IsNothing(expr)
	}
}

// forwardedTo returns f for a function that does nothing but `return f(its, arguments)`.
func forwardedTo(value modules.Value) js.IExpr {
	_, body := script.Function(value.Expr)
	results := script.Returns(value.Expr)
	if value.Path != nil || len(results) != 1 || len(body.List) != 1 {
		return nil
	}
	_, onlyReturns := body.List[0].(*js.ReturnStmt)
	call, ok := script.Awaited(results[0]).(*js.CallExpr)
	if !onlyReturns || !ok || slices.ContainsFunc(call.Args.List, func(argument js.Arg) bool {
		variable, ok := argument.Value.(*js.Var)
		return !ok || script.Declaration(variable).Decl != js.ArgumentDecl
	}) {
		return nil
	}
	return call.X
}

// isHollow reports whether value is a function that does not look at its request, and so guards nothing.
func isHollow(value modules.Value) bool {
	params, body := script.Function(value.Expr)
	if isFunction := body != nil && value.Path == nil; !isFunction || len(params.List) == 0 {
		return isFunction && params.Rest == nil
	}
	request, named := params.List[0].Binding.(*js.Var)
	return named && request.Uses <= 1
}

// entryRun returns the entry that runs when the handler does, wrapped around it or called from it.
func (h *handler) entryRun() string {
	if h.wrappedBy != "" || h.own == nil {
		return h.wrappedBy
	}
	return h.entryCalled()
}

// entryCalled returns the entry that the project's own code leads to.
func (h *handler) entryCalled() string {
	return entryAmong(slices.Sorted(maps.Keys(h.ownShape().Packages)))
}

// hasEntry reports whether the file runs an entry, or at least imports one.
func (h *handler) hasEntry() bool { return h.entryRun() != "" || entryAmong(h.module.Loads()) != "" }

func entryAmong(specifiers []string) string {
	if at := slices.IndexFunc(specifiers, isEntry); at >= 0 {
		return specifiers[at]
	}
	return ""
}

// exportsWrapper reports whether the handler is withBotscent itself, which answers a request with a function.
func (h *handler) exportsWrapper() bool {
	return h.export != nil && isEntry(h.export.Package) && slices.Equal(h.export.Path, []string{wrapper})
}

// importsLibrary reports whether the file imports any part of Botscent, such as botscent/server.
func (h *handler) importsLibrary() bool {
	return slices.ContainsFunc(h.module.Loads(), isLibrary)
}

// runsSameCode reports whether both have code of their own, and it is the same.
func (h *handler) runsSameCode(old *handler) bool {
	if h.own == nil || old.own == nil {
		return false
	}
	if h.ownShape().Equal(old.ownShape()) {
		return true
	}
	// Helpers in other files may change, but one that Botscent has entered may have been overwritten.
	return h.entryCalled() == old.entryCalled() && h.graph.ShapeInFile(*h.own).Equal(old.graph.ShapeInFile(*old.own))
}
