package modules

import (
	"errors"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// maxSteps bounds the names followed for one answer.
const maxSteps = 2000

var errCircular = errors.New("its names refer to each other in a circle")

// Value is where an expression leads when every name in it that can be followed has been.
// It is an expression of a module, a module as a whole, or a package; then the members in Path.
type Value struct {
	Module  *Module
	Expr    js.IExpr
	Package string
	Path    []string
	// Name is the last top-level name on the way, if any.
	Name    string
	binding *binding
}

// Export is a value that a module exports.
type Export struct {
	Value
	Line  int
	Local string // what the exporting module calls it, if anything
	// Assumed marks a name that `export * from` a package may or may not provide.
	Assumed bool
}

// resolver follows names. Unless it crosses, another file is treated like a package.
type resolver struct {
	*Graph
	crosses bool
}

// ask runs one question, and returns what got in its way.
func (g *Graph) ask(m *Module, question func(resolver)) error {
	g.steps, g.failure = maxSteps, nil
	question(resolver{g, true})
	if g.steps < 0 {
		g.fail(&FileError{m.Path, errCircular})
	}
	return g.failure
}

// Export returns what m exports as name, or nil.
func (g *Graph) Export(m *Module, name string) (export *Export, err error) {
	err = g.ask(m, func(r resolver) { export = r.export(m, name, map[*Module]bool{}) })
	return export, err
}

// Resolve follows an expression of m.
func (g *Graph) Resolve(m *Module, expr js.IExpr) (value Value, err error) {
	err = g.ask(m, func(r resolver) { value = r.resolve(m, expr) })
	return value, err
}

func (r resolver) export(m *Module, name string, seen map[*Module]bool) *Export {
	if b := m.exports[name]; b != nil {
		return &Export{Value: r.follow(m, b), Line: b.line, Local: m.ownName(b.expr)}
	}
	if m.whole != nil {
		return r.commonJSExport(m, name)
	}
	if name == "default" || seen[m] {
		return nil
	}
	seen[m] = true
	var assumed *Export
	for _, star := range m.stars {
		source := r.load(m, star.from)
		found := &Export{Value: r.member(Value{Package: source.Package}, name), Assumed: true}
		if source.Module != nil {
			found = r.export(source.Module, name, seen)
		}
		if found == nil {
			continue
		}
		found.Line, found.Local = star.line, ""
		if !found.Assumed {
			return found
		}
		assumed = found
	}
	return assumed
}

func (r resolver) commonJSExport(m *Module, name string) *Export {
	whole := r.follow(m, m.whole)
	if object, ok := whole.Expr.(*js.ObjectExpr); ok && whole.Path == nil {
		if value, _ := script.Property(object, name); value != nil {
			return &Export{Value: r.resolve(whole.Module, value), Line: m.whole.line, Local: localName(value)}
		}
		return nil
	}
	switch isModule := whole.Expr == nil && whole.Path == nil; {
	case isModule:
		return &Export{Value: r.member(whole, name), Line: m.whole.line, Assumed: name != "default"}
	case name == "default":
		return &Export{Value: whole, Line: m.whole.line, Local: localName(m.whole.expr)}
	}
	return nil
}

// ownName prefers guard to proxy in `export const proxy = guard`.
func (m *Module) ownName(expr js.IExpr) string {
	if b := m.bindingOf(expr); b != nil && b.path == nil && m.bindingOf(b.expr) != nil {
		return localName(b.expr)
	}
	return localName(expr)
}

func localName(expr js.IExpr) string {
	switch e := expr.(type) {
	case *js.Var:
		return string(e.Data)
	case *js.FuncDecl:
		if e.Name != nil {
			return string(e.Name.Data)
		}
	}
	return ""
}

func (r resolver) resolve(m *Module, expr js.IExpr) Value {
	expr = script.Ungroup(expr)
	if r.steps--; r.steps < 0 {
		return Value{Module: m, Expr: expr}
	}
	if object, name, ok := script.Member(expr); ok {
		return r.member(r.resolve(m, object), name)
	}
	if await, ok := expr.(*js.UnaryExpr); ok && await.Op == js.AwaitToken {
		if specifier, ok := script.Loaded(await.X); ok {
			return r.load(m, script.Unquote(specifier))
		}
	}
	if specifier, ok := script.Loaded(expr); ok {
		loaded := r.load(m, script.Unquote(specifier))
		if target := loaded.Module; target != nil && target.whole != nil && len(target.exports) == 0 {
			return r.follow(target, target.whole)
		}
		return loaded
	}
	b := m.bindingOf(expr)
	if b == nil {
		return Value{Module: m, Expr: expr, Name: localName(expr)}
	}
	if b.reassigned || b.pattern != nil || b.expr == nil && b.from == "" {
		return Value{Module: m, Expr: expr, Name: localName(expr), binding: b}
	}
	value := r.follow(m, b)
	if value.binding == nil && value.Expr != nil {
		value.Name, value.binding = localName(expr), b
	}
	return value
}

func (r resolver) follow(m *Module, b *binding) (value Value) {
	if b.from != "" {
		value = r.load(m, b.from)
	} else {
		value = r.resolve(m, b.expr)
	}
	for _, name := range b.path {
		value = r.member(value, name)
	}
	return value
}

func (r resolver) load(m *Module, specifier string) Value {
	file := r.Locate(m, specifier)
	if file == "" {
		return Value{Package: specifier}
	}
	if r.crosses {
		target, err := r.Load(file)
		if err == nil {
			return Value{Module: target}
		}
		r.fail(err)
	}
	return Value{Package: "./" + file}
}

func (r resolver) member(owner Value, name string) Value {
	r.steps--
	switch object, isObject := owner.Expr.(*js.ObjectExpr); {
	case owner.Path != nil || r.steps < 0:
	case owner.Package != "" && name == "default":
		// An import of the default and a require of the whole are the same thing.
		return owner
	case owner.Module != nil && owner.Expr == nil:
		if export := r.export(owner.Module, name, map[*Module]bool{}); export != nil {
			return export.Value
		}
	case isObject && (owner.binding == nil || owner.binding.effects == nil):
		if value, sure := script.Property(object, name); sure && value != nil {
			return r.resolve(owner.Module, value)
		}
	}
	owner.Path = append(slices.Clip(owner.Path), name)
	return owner
}
