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
	top *Module
	// given has the arguments of the project's functions that have been called.
	given map[*js.Var]Setting
	// open are the variables and calls that are being read, so that none leads back to itself.
	open  map[js.INode]bool
	reads int
}

func newReader(g *Graph, top *Module) *reader {
	return &reader{graph: g, top: top, given: map[*js.Var]Setting{}, open: map[js.INode]bool{}}
}

func (r *reader) exportOf(m *Module, name string) Setting {
	if m.whole != nil && m.exports[name] == nil {
		if name == "default" {
			return r.read(m, m.whole.expr)
		}
		return r.read(m, m.whole.expr).Get(name)
	}
	export, err := r.graph.Export(m, name)
	if err != nil || export == nil {
		return unknown
	}
	return r.follow(export.Value)
}

func (r *reader) read(m *Module, expr js.IExpr) Setting {
	if object, name, ok := script.Member(script.Ungroup(expr)); ok && !isFolder(m, expr) {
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
	if isFolder(m, expr) {
		value = Value{Module: m, Expr: expr}
	}
	return r.follow(value)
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
	m, itself := value.Module, Setting{reader: r, values: []Value{value}}
	switch e := value.Expr.(type) {
	case *js.Var:
		if isFolder(m, e) {
			return itself
		}
		return r.variable(m, e)
	case *js.CondExpr:
		return r.read(m, e.X).or(r.read(m, e.Y))
	case *js.UnaryExpr:
		switch e.Op {
		case js.AwaitToken:
			return r.read(m, e.X)
		case js.VoidToken:
			return Setting{}
		default:
		}
	case *js.BinaryExpr:
		switch e.Op {
		case js.AndToken:
			return r.read(m, e.Y).or(Setting{})
		case js.OrToken, js.NullishToken:
			first := r.read(m, e.X)
			first.mayBeUnset = first.mayBeUnset || first.unknown
			return first.over(r.read(m, e.Y))
		default:
		}
	}
	if literal, _ := script.Literal(value.Expr); literal.TokenType == js.NullToken {
		return Setting{}
	}
	return itself
}

// variable reads a parameter, a local name, or one that is assigned more than once.
func (r *reader) variable(m *Module, use *js.Var) Setting {
	variable := script.Declaration(use)
	if given, ok := r.given[variable]; ok {
		return given
	}
	var values []js.IExpr
	if declared := m.changes().declared[variable]; declared != nil {
		values = append(values, declared)
	}
	for _, assignment := range m.changes().assignments {
		if target, ok := assignment.X.(*js.Var); ok && script.Declaration(target) == variable {
			values = append(values, assignment.Y)
		}
	}
	switch {
	case string(use.Data) == "undefined":
		return Setting{}
	case values == nil || r.open[values[0]]:
		return unknown
	}
	r.open[values[0]] = true
	first := r.read(m, values[0])
	delete(r.open, values[0])
	// A later assignment, as in config = withPlugin(config), builds on the first.
	r.given[variable] = first
	for _, later := range values[1:] {
		first = first.or(r.read(m, later))
	}
	return first
}

// get reads one key of an object, of what a function returns, or of what a wrapper is given.
func (r *reader) get(value Value, key string) Setting {
	if r.open[value.Expr] {
		return Setting{} // it adds nothing to itself
	}
	r.open[value.Expr] = true
	defer delete(r.open, value.Expr)
	switch e := value.Expr.(type) {
	case *js.ObjectExpr:
		return r.assigned(value, key, r.property(value.Module, e, key))
	case *js.FuncDecl, *js.ArrowFunc:
		return r.returned(value).Get(key)
	case *js.CallExpr:
		if result, isOwn := r.call(value.Module, e); isOwn {
			return result.Get(key)
		}
		return r.assigned(value, key, r.wrapped(value.Module, e, key))
	}
	if text, _ := r.text(value); text == "false" {
		return Setting{}
	}
	return unknown
}

func (r *reader) property(m *Module, object *js.ObjectExpr, key string) (found Setting) {
	for _, property := range object.List {
		name := property.Name
		if method, ok := property.Value.(*js.MethodDecl); ok {
			name = &method.Name.PropertyName
		}
		switch written, isWritten := script.Key(name); {
		case property.Spread:
			found = r.read(m, property.Value).Get(key).over(found)
		case !isWritten:
			found = unknown
		case written == key:
			found = r.read(m, property.Value)
		}
	}
	return found
}

// assigned applies the statements that set the key on the object afterwards.
func (r *reader) assigned(object Value, key string, found Setting) Setting {
	for _, m := range slices.Compact([]*Module{object.Module, r.top}) {
		for _, assignment := range m.changes().assignments {
			if owner, name, _ := script.Member(assignment.X); name == key && r.isSame(m, owner, object) {
				later := r.read(m, assignment.Y)
				later.mayBeUnset = later.mayBeUnset || !m.changes().certain[assignment]
				found = later.over(found)
			}
		}
		for _, call := range m.changes().calls {
			if script.Code(call.X) == "Object.assign" && len(call.Args.List) > 1 && r.isSame(m, call.Args.List[0].Value, object) {
				found = r.read(m, call.Args.List[1].Value).Get(key).or(Setting{}).over(found)
			}
		}
	}
	return found
}

func (r *reader) isSame(m *Module, expr js.IExpr, as Value) bool {
	return slices.ContainsFunc(r.read(m, expr).values, func(value Value) bool { return value.Expr == as.Expr })
}

// call returns the result of one of the project's own functions.
func (r *reader) call(m *Module, call *js.CallExpr) (result Setting, isOwn bool) {
	callee := r.read(m, call.X)
	if len(callee.values) != 1 || callee.unknown {
		return unknown, false
	}
	function := callee.values[0]
	parameters, body := functionParts(function.Expr)
	if body == nil {
		return unknown, false
	}
	for i, parameter := range parameters {
		if variable, ok := parameter.Binding.(*js.Var); ok && i < len(call.Args.List) {
			r.given[script.Declaration(variable)] = r.read(m, call.Args.List[i].Value)
		}
	}
	return r.returned(function), true
}

func (r *reader) returned(function Value) Setting {
	var results Setting
	for _, result := range Returns(function.Expr) {
		results.values = append(results.values, Value{Module: function.Module, Expr: result})
	}
	if results.values == nil {
		return unknown
	}
	return results.each(func(value Value) Setting { return r.read(value.Module, value.Expr) })
}

// wrapped takes a package's function for one that passes a configuration on, as defineConfig and plugins do.
func (r *reader) wrapped(m *Module, call *js.CallExpr, key string) (found Setting) {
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
		for i := range arguments {
			found = at(i).Get(key).over(found)
		}
		return found
	}
	return at(0).Get(key)
}

// calleeOf returns the name under which a package exports the function, or else the one that the call uses.
func (r *reader) calleeOf(m *Module, call *js.CallExpr) string {
	if value, _ := r.graph.Resolve(m, call.X); len(value.Path) > 0 {
		return value.Path[len(value.Path)-1]
	}
	return localName(call.X)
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
		grows := slices.ContainsFunc(m.changes().calls, func(call *js.CallExpr) bool {
			list, method, _ := script.MethodCall(call)
			return slices.Contains([]string{"push", "unshift", "splice"}, string(method)) && r.isSame(m, list, value)
		})
		return items, whole && !grows
	case *js.ObjectExpr:
		for _, property := range e.List {
			add(property.Value, property.Spread)
		}
		grows := slices.ContainsFunc(m.changes().assignments, func(assignment *js.BinaryExpr) bool {
			entry, ok := assignment.X.(*js.IndexExpr)
			return ok && r.isSame(m, entry.X, value)
		})
		return items, whole && !grows
	case *js.CallExpr:
		if list, method, _ := script.MethodCall(e); string(method) == "filter" {
			items, _ = r.read(m, list).Items()
			return items, false
		}
	}
	return []Setting{{reader: r, values: []Value{value}}}, true
}

// folderMark starts a text that names a path from the project's root, as __dirname does.
const folderMark = "\x00"

// isFolder is false for a __dirname that the module makes for itself, which may be another folder.
func isFolder(m *Module, expr js.IExpr) bool {
	variable, ok := expr.(*js.Var)
	isGiven := ok && script.Declaration(variable).Decl == js.NoDecl && !m.Binds(variable)
	return isGiven && (script.IsName(expr, "__dirname") || script.IsName(expr, "__filename")) || isMeta(expr)
}

func isMeta(expr js.IExpr) bool {
	object, name, _ := script.Member(expr)
	_, ok := object.(*js.ImportMetaExpr)
	return ok && name != "env"
}

// text reads strings, other literals, templates and sums of them, and the usual ways to build a path.
func (r *reader) text(value Value) (text string, known bool) {
	if text, ok := script.String(value.Expr); ok {
		return text, true
	}
	if literal, ok := script.Literal(value.Expr); ok {
		return string(literal.Data), true
	}
	if r.open[value.Expr] {
		return "", false
	}
	r.open[value.Expr], known = true, true
	defer delete(r.open, value.Expr)
	part := func(expr js.IExpr) string {
		text, ok := r.read(value.Module, expr).Text("")
		known = known && ok
		return text
	}
	switch e := value.Expr.(type) {
	case *js.TemplateExpr:
		for _, piece := range e.List {
			text += string(piece.Value[1:len(piece.Value)-2]) + part(piece.Expr)
		}
		return text + string(e.Tail[1:len(e.Tail)-1]), known && e.Tag == nil
	case *js.BinaryExpr:
		text = part(e.X) + part(e.Y)
		return text, known && e.Op == js.AddToken
	case *js.NewExpr:
		if script.IsName(e.X, "URL") && e.Args != nil && len(e.Args.List) == 2 {
			text = joined(path.Dir(part(e.Args.List[1].Value)), part(e.Args.List[0].Value))
			return text, known
		}
	case *js.CallExpr:
		if result, isOwn := r.call(value.Module, e); isOwn {
			return result.Text("")
		}
		var parts []string
		for _, argument := range e.Args.List {
			parts = append(parts, part(argument.Value))
		}
		text, isPath := pathFrom(r.calleeOf(value.Module, e), parts)
		return text, known && isPath
	}
	if strings.Contains(script.Code(value.Expr), "dir") {
		return folderMark + "/" + path.Dir(value.Module.Path), isFolder(value.Module, value.Expr)
	}
	return folderMark + "/" + value.Module.Path, isFolder(value.Module, value.Expr)
}

// pathFrom does what the functions of Node.js do to paths.
func pathFrom(function string, parts []string) (name string, known bool) {
	switch {
	case function == "cwd":
		return ".", true
	case function == "dirname" && len(parts) == 1:
		return path.Dir(parts[0]), true
	default:
		return joined(parts...), slices.Contains([]string{"join", "resolve", "normalize", "normalizePath", "fileURLToPath"}, function)
	}
}

// joined starts again at the last part that is absolute, and keeps a way out of the project from folding into it.
func joined(parts ...string) string {
	for i, part := range slices.Backward(parts) {
		if inside, ok := strings.CutPrefix(part, folderMark); ok {
			return folderMark + "/" + path.Join(".", inside, path.Join(parts[i+1:]...))
		}
	}
	return path.Join(parts...)
}

func (r *reader) path(value Value, base string) (string, bool) {
	text, known := r.text(value)
	if inside, ok := strings.CutPrefix(text, folderMark); ok {
		return path.Join(".", inside), known
	}
	return path.Join(base, text), known
}
