package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// Past these limits a setting is unknown.
const (
	// maxReads are the expressions that are looked at for one configuration.
	maxReads = 5000
	// maxValues and maxText stop a chain of names that doubles a setting at each step.
	maxValues = 64
	maxText   = 4096
)

var unknown = Setting{unknown: true}

// reader works out the values of a configuration's expressions.
type reader struct {
	graph *Graph
	// top is the configuration's own file, which may change an object that it imports.
	top *script.Module
	// given has the arguments of the project's functions that have been called.
	given map[*js.Var]Setting
	// open are the expressions that are being read, so that none leads back to itself.
	open map[js.IExpr]bool
	// first has the first value of each variable that is being read.
	first map[*js.Var]Setting
	// lastCall is that of each function. recalls counts the times that another took its place,
	// and openedAt has that count from when an object was opened.
	lastCall map[js.IExpr]*js.CallExpr
	openedAt map[js.IExpr]int
	recalls  int
	// helpers is nil outside a configuration: an application calls too many functions to follow them all.
	helpers map[*script.Module][]scope
	reads   int
}

func newReader(g *Graph, top *script.Module) *reader {
	return &reader{
		graph: g, top: top, given: map[*js.Var]Setting{}, open: map[js.IExpr]bool{}, first: map[*js.Var]Setting{},
		lastCall: map[js.IExpr]*js.CallExpr{}, openedAt: map[js.IExpr]int{},
	}
}

func (r *reader) just(value Value) Setting { return Setting{reader: r, values: []Value{value}} }

func (r *reader) exportOf(m *script.Module, name string) Setting {
	if _, isNamed := m.Exports[name]; !isNamed && m.Variable(&m.ModuleExports).Assignments != nil {
		whole := r.variable(m, &m.ModuleExports)
		if name == "default" {
			return whole
		}
		return whole.Get(name)
	}
	export, err := r.graph.Export(m, name)
	if err != nil || export == nil {
		return unknown
	}
	return r.follow(export.Value)
}

func (r *reader) read(m *script.Module, expr js.IExpr) Setting {
	if script.IsMember(expr, "module", "exports") {
		return r.variable(m, &m.ModuleExports)
	}
	if object, name, ok := script.Member(script.Ungroup(expr)); ok {
		if owner := r.read(m, object); name == "pathname" { // of a file's URL
			return owner
		} else if !owner.unknown {
			return owner.Get(name)
		}
	}
	value, err := r.graph.Resolve(m, expr)
	if err != nil {
		return unknown
	}
	if strings.HasPrefix(value.Package, "./") && isOptionalLoad(m, expr) {
		// Names are not followed into JSON, so such a file may still be there.
		if file := path.Join(path.Dir(m.Path), value.Package); !r.graph.isFile(file) && !r.graph.isFile(file+".json") {
			return Setting{}
		}
	}
	return r.follow(value)
}

// isOptionalLoad reports whether expr is a require or an import() in a try, for a file that need not be there.
func isOptionalLoad(m *script.Module, expr js.IExpr) bool {
	call, _ := script.Awaited(expr).(*js.CallExpr)
	if _, loads := script.Loaded(script.Awaited(expr)); !loads {
		return false
	}
	return slices.ContainsFunc(script.All[*js.TryStmt](m.AST), func(try *js.TryStmt) bool {
		return slices.Contains(script.All[*js.CallExpr](try.Body), call)
	})
}

// follow goes on where following the names of modules ends.
func (r *reader) follow(value Value) Setting {
	r.reads++
	switch {
	case r.reads > maxReads || value.Module == nil || value.Expr == nil && value.Path == nil:
		return unknown
	case value.Expr == nil:
		return r.exportOf(value.Module, value.Path[0]).Get(value.Path[1:]...)
	case value.Path != nil:
		return r.follow(Value{Module: value.Module, Expr: value.Expr}).Get(value.Path...)
	}
	m := value.Module
	switch e := value.Expr.(type) {
	case *js.Var:
		return r.variable(m, script.Declaration(e))
	case *js.CondExpr:
		return r.read(m, e.X).join(r.read(m, e.Y))
	case *js.UnaryExpr:
		if e.Op == js.AwaitToken {
			return r.read(m, e.X)
		}
	case *js.BinaryExpr:
		if e.Op == js.AndToken {
			return r.read(m, e.Y).join(Setting{})
		}
		if e.Op == js.OrToken || e.Op == js.NullishToken {
			first := r.read(m, e.X)
			first.mayBeUnset = first.mayBeUnset || first.unknown
			return first.Or(r.read(m, e.Y))
		}
	}
	if script.IsNothing(value.Expr) {
		return Setting{}
	}
	return r.just(value)
}

// variable reads a parameter, a local name, or one that is assigned more than once.
// An assignment that mentions its own variable, as in config = withPlugin(config), builds on the first value.
func (r *reader) variable(m *script.Module, name *js.Var) Setting {
	if first, isOpen := r.first[name]; isOpen {
		return first
	}
	r.first[name] = unknown
	defer delete(r.first, name)
	first, later := r.firstValue(m, name)
	r.first[name] = first
	all := first
	for _, assignment := range later {
		all = all.join(r.read(m, script.Assigned(assignment)))
	}
	if slices.ContainsFunc(all.values, func(value Value) bool { return r.open[value.Expr] }) {
		return first
	}
	return all
}

func (r *reader) firstValue(m *script.Module, name *js.Var) (first Setting, later []*js.BinaryExpr) {
	variable := m.Variable(name)
	later = variable.Assignments
	switch given, isGiven := r.given[name]; {
	case isGiven:
		return given, later
	case variable.IsPlain():
		return r.read(m, variable.Expr).Get(variable.Path...), later
	case name.Decl == js.NoDecl && later == nil:
		return r.ownPath(m, string(name.Data)), nil
	case later == nil || variable.Pattern != nil || name.Decl == js.ArgumentDecl:
		return unknown, later
	case len(later) == 1 && !alwaysRuns(m, later[0]):
		return Setting{}, later
	default: // several are most often the branches of one condition
		return r.read(m, script.Assigned(later[0])), later[1:]
	}
}

func alwaysRuns(m *script.Module, assignment *js.BinaryExpr) bool {
	return slices.ContainsFunc(m.AST.List, func(statement js.IStmt) bool { return script.AssignmentOf(statement) == assignment })
}

// get reads one key of an object, of what a function returns, or of what a wrapper is given.
func (r *reader) get(value Value, key string) Setting {
	if r.open[value.Expr] && r.openedAt[value.Expr] != r.recalls {
		return unknown // with other arguments, as in wrap(wrap(config))
	} else if r.open[value.Expr] {
		return Setting{} // it adds nothing to itself
	}
	r.open[value.Expr], r.openedAt[value.Expr] = true, r.recalls
	defer delete(r.open, value.Expr)
	switch e := value.Expr.(type) {
	case *js.ObjectExpr:
		return r.assigned(value, key, r.property(value.Module, e, key))
	case *js.FuncDecl, *js.ArrowFunc:
		return r.returned(value).Get(key)
	case *js.CallExpr:
		if result, isOwn := r.call(value.Module, e); isOwn {
			return r.assigned(value, key, result.Get(key))
		}
		return r.assigned(value, key, r.wrapped(value.Module, e, key))
	case *js.ImportMetaExpr:
		return r.ownPath(value.Module, "import.meta."+key)
	}
	if literal, _ := script.Literal(value.Expr); literal.TokenType == js.FalseToken {
		return Setting{}
	}
	return unknown
}

func (r *reader) property(m *script.Module, object *js.ObjectExpr, key string) (found Setting) {
	for _, property := range object.List {
		switch written, isWritten := script.KeyOf(property); {
		case property.Spread:
			found = r.read(m, property.Value).Get(key).Or(found)
		case !isWritten:
			found = unknown
		case written == key:
			found = r.read(m, property.Value)
		}
	}
	return found
}

// call returns the result of one of the project's own functions.
func (r *reader) call(m *script.Module, call *js.CallExpr) (result Setting, isOwn bool) {
	function, isOwn := r.function(m, call)
	if !isOwn || slices.ContainsFunc(call.Args.List, func(argument js.Arg) bool { return argument.Rest }) {
		return unknown, isOwn
	}
	if last := r.lastCall[function.Expr]; last != nil && last != call {
		r.recalls++
	}
	r.lastCall[function.Expr] = call
	r.pass(m, call, function)
	return r.returned(function), true
}

func (r *reader) function(m *script.Module, call *js.CallExpr) (function Value, isOwn bool) {
	callee := r.read(m, call.X)
	if len(callee.values) != 1 || callee.unknown {
		return Value{}, false
	}
	_, body := script.Function(callee.values[0].Expr)
	return callee.values[0], body != nil
}

// pass gives a function's parameters the arguments of a call.
func (r *reader) pass(m *script.Module, call *js.CallExpr, function Value) {
	parameters, _ := script.Function(function.Expr)
	for i, parameter := range parameters.List {
		var given Setting
		if i < len(call.Args.List) {
			given = r.read(m, call.Args.List[i].Value)
		}
		if parameter.Default != nil {
			given = given.Or(r.read(function.Module, parameter.Default))
		}
		if variable, ok := parameter.Binding.(*js.Var); ok {
			r.given[script.Declaration(variable)] = given
		}
	}
}

func (r *reader) returned(function Value) Setting {
	var results Setting
	for _, result := range script.Returns(function.Expr) {
		results.values = append(results.values, Value{Module: function.Module, Expr: result})
	}
	if results.values == nil {
		return unknown
	}
	return results.each(func(value Value) Setting { return r.read(value.Module, value.Expr) })
}

// wrapped takes a package's function for one that passes a configuration on, as defineConfig and plugins do.
func (r *reader) wrapped(m *script.Module, call *js.CallExpr, key string) Setting {
	name, arguments := r.calleeOf(m, call), call.Args.List
	at := func(i int) Setting { return r.read(m, arguments[i].Value) }
	switch {
	case len(arguments) == 0 && (strings.HasPrefix(name, "define") || strings.HasPrefix(name, "with")):
		return Setting{}
	case len(arguments) == 0:
		return unknown
	case name == "reduce" || name == "withPlugins": // the plugins come first
		return at(len(arguments) - 1).Get(key)
	case name == "assign" || strings.Contains(strings.ToLower(name), "merge"):
		return r.merged(m, arguments, key)
	}
	return at(0).Get(key)
}

func (r *reader) merged(m *script.Module, objects []js.Arg, key string) (found Setting) {
	for _, object := range objects {
		found = r.read(m, object.Value).Get(key).Or(found)
	}
	return found
}

// calleeOf returns the name under which a package exports the function, or else the one that the call uses.
func (r *reader) calleeOf(m *script.Module, call *js.CallExpr) string {
	if value, _ := r.graph.Resolve(m, call.X); len(value.Path) > 0 {
		return value.Path[len(value.Path)-1]
	}
	return script.NameOf(call.X)
}

func (r *reader) items(value Value) (items []Setting, whole bool) {
	m, whole := value.Module, true
	add := func(expr js.IExpr, spread bool) {
		item := r.read(m, expr)
		more, all := []Setting{item}, true
		if spread {
			more, all = item.Items()
		}
		items, whole = append(items, more...), whole && all && !item.mayBeUnset && len(item.values) <= 1
	}
	if r.open[value.Expr] {
		return nil, false
	}
	r.open[value.Expr] = true
	defer delete(r.open, value.Expr)
	switch e := value.Expr.(type) {
	case *js.ArrayExpr:
		for _, element := range e.List {
			if element.Value != nil {
				add(element.Value, element.Spread)
			}
		}
		return items, whole && !r.grows(value)
	case *js.ObjectExpr:
		for _, property := range e.List {
			add(property.Value, property.Spread)
		}
		return items, whole && !r.grows(value)
	case *js.CallExpr:
		if list, method, _ := script.MethodCall(e); string(method) == "filter" {
			items, _ = r.read(m, list).Items()
			return items, false
		}
	}
	return []Setting{r.just(value)}, true
}
