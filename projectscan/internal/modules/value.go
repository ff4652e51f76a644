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
	Module  *script.Module
	Expr    js.IExpr
	Package string
	Path    []string
	// Name is the last top-level name on the way, if any.
	Name     string
	variable *script.Variable // of that name
}

// IsUndefined reports whether v is a name that nothing declares.
func (v Value) IsUndefined() bool {
	use, ok := v.Expr.(*js.Var)
	return ok && v.Path == nil && script.Declaration(use).Decl == js.NoDecl
}

// Export is a value that a module exports.
type Export struct {
	Value
	Line  int
	Local string // what the exporting module calls it, if anything
	// Assumed marks a name that `export * from` a package may or may not provide.
	Assumed bool
	written script.Export
}

// resolver follows names. Unless it crosses, another file is treated like a package.
type resolver struct {
	*Graph
	crosses bool
}

// ask runs one question, and returns what got in its way.
func (g *Graph) ask(m *script.Module, question func(resolver)) error {
	g.steps, g.failure = maxSteps, nil
	question(resolver{g, true})
	if g.steps < 0 {
		g.fail(&FileError{m.Path, errCircular})
	}
	return g.failure
}

// Export returns what m exports as name, or nil.
func (g *Graph) Export(m *script.Module, name string) (export *Export, err error) {
	err = g.ask(m, func(r resolver) { export = r.export(m, name, map[*script.Module]bool{}) })
	if export != nil {
		export.Line = m.ExportLine(export.written)
	}
	return export, err
}

// Resolve follows an expression of m.
func (g *Graph) Resolve(m *script.Module, expr js.IExpr) (value Value, err error) {
	err = g.ask(m, func(r resolver) { value = r.resolve(m, expr) })
	return value, err
}

func (r resolver) export(m *script.Module, name string, seen map[*script.Module]bool) *Export {
	if written, ok := m.Exports[name]; ok {
		return &Export{Value: r.follow(m, written.Origin), Local: ownName(m, written.Expr), written: written}
	}
	if m.Whole != nil {
		return r.commonJSExport(m, name)
	}
	if name == "default" || seen[m] {
		return nil
	}
	seen[m] = true
	var assumed *Export
	for _, star := range m.Stars {
		source := r.load(m, star.From)
		found := &Export{Value: r.member(Value{Package: source.Package}, name), Assumed: true}
		if source.Module != nil {
			found = r.export(source.Module, name, seen)
		}
		if found == nil {
			continue
		}
		found.written, found.Local = star, ""
		if !found.Assumed {
			return found
		}
		assumed = found
	}
	return assumed
}

func (r resolver) commonJSExport(m *script.Module, name string) *Export {
	whole := r.follow(m, m.Whole.Origin)
	if object, ok := whole.Expr.(*js.ObjectExpr); ok && whole.Path == nil {
		if value, _ := script.Property(object, name); value != nil {
			return &Export{Value: r.resolve(whole.Module, value), written: *m.Whole, Local: script.NameOf(value)}
		}
		return nil
	}
	switch isModule := whole.Expr == nil && whole.Path == nil; {
	case isModule:
		return &Export{Value: r.member(whole, name), written: *m.Whole, Assumed: name != "default"}
	case name == "default":
		return &Export{Value: whole, written: *m.Whole, Local: script.NameOf(m.Whole.Expr)}
	}
	return nil
}

// ownName prefers guard to proxy in `export const proxy = guard`.
func ownName(m *script.Module, expr js.IExpr) string {
	if v := m.TopLevel(expr); v != nil && v.Path == nil && m.Binds(v.Expr) {
		return script.NameOf(v.Expr)
	}
	return script.NameOf(expr)
}

func (r resolver) resolve(m *script.Module, expr js.IExpr) Value {
	expr = script.Ungroup(expr)
	if r.steps--; r.steps < 0 {
		return Value{Module: m, Expr: expr}
	}
	if object, name, ok := script.Member(expr); ok {
		return r.member(r.resolve(m, object), name)
	}
	if specifier, ok := script.Loaded(script.Awaited(expr)); ok {
		loaded := r.load(m, script.Unquote(specifier))
		_, isAwaited := expr.(*js.UnaryExpr) // an import() gives a namespace, and only a require module.exports itself
		if target := loaded.Module; !isAwaited && target != nil && target.Whole != nil && len(target.Exports) == 0 {
			return r.follow(target, target.Whole.Origin)
		}
		return loaded
	}
	variable := m.TopLevel(expr)
	if variable == nil || variable.Assignments != nil || !variable.IsPlain() {
		return Value{Module: m, Expr: expr, Name: script.NameOf(expr), variable: variable}
	}
	value := r.follow(m, variable.Origin)
	if value.variable == nil && value.Expr != nil {
		value.Name, value.variable = script.NameOf(expr), variable
	}
	return value
}

func (r resolver) follow(m *script.Module, origin script.Origin) (value Value) {
	if origin.From != "" {
		value = r.load(m, origin.From)
	} else {
		value = r.resolve(m, origin.Expr)
	}
	for _, name := range origin.Path {
		value = r.member(value, name)
	}
	return value
}

func (r resolver) load(m *script.Module, specifier string) Value {
	file := r.LocateFrom(m.Path, specifier)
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
		if export := r.export(owner.Module, name, map[*script.Module]bool{}); export != nil {
			return export.Value
		}
	case isObject && (owner.variable == nil || owner.variable.Effects == nil):
		if value, sure := script.Property(object, name); sure && value != nil {
			return r.resolve(owner.Module, value)
		}
	}
	owner.Path = append(slices.Clip(owner.Path), name)
	return owner
}
