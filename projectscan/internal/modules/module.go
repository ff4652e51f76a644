// Package modules follows names through a project's JavaScript modules, without running them.
// graph.go loads them, locate.go resolves specifiers, and value.go names. setting.go is the one reader of
// static settings, with reader.go behind it.
package modules

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// Module is what one file declares, imports and exports.
type Module struct {
	Path     string
	CommonJS bool
	syntax   *script.File
	topLevel map[*js.Var]bool
	bindings map[string]*binding
	exports  map[string]*binding
	stars    []*binding // export * from …
	whole    *binding   // module.exports = …
	loads    []string   // the specifiers of its imports and re-exports
	hasCode  bool
	changed  *changes // made when it is first needed
}

// binding is the origin of a name: expr or the module from, then the members in path.
type binding struct {
	expr js.IExpr
	from string
	path []string
	line int // of an export
	// effects are the top-level statements that use the name, and may so change its value.
	effects    []js.IStmt
	reassigned bool
	pattern    js.IBinding // set when the name comes from a pattern that cannot be followed
}

func newModule(path string, syntax *script.File) *Module {
	m := &Module{
		Path: path, syntax: syntax,
		topLevel: map[*js.Var]bool{}, bindings: map[string]*binding{}, exports: map[string]*binding{},
	}
	for _, variable := range syntax.AST.Declared {
		m.topLevel[variable] = true
		m.bindings[string(variable.Data)] = &binding{}
	}
	var effects []js.IStmt
	exportCount := 0
	for _, statement := range syntax.AST.List {
		switch s := statement.(type) {
		case *js.ImportStmt:
			m.addImport(s)
		case *js.ExportStmt:
			m.addExport(s, syntax.ExportLine(exportCount))
			exportCount++
		case *js.VarDecl, *js.FuncDecl, *js.ClassDecl:
			m.declare(s)
		case *js.DirectivePrologueStmt, *js.Comment, *js.EmptyStmt:
		default:
			if !m.addCommonJSExport(s) {
				effects = append(effects, s)
			}
		}
	}
	for _, statement := range effects {
		m.addEffect(statement)
	}
	script.Inspect(syntax.AST, m.note)
	return m
}

func (m *Module) addImport(s *js.ImportStmt) {
	from := script.Unquote(s.Module)
	if s.Default != nil {
		m.bindings[string(s.Default)] = &binding{from: from, path: []string{"default"}}
	}
	for _, alias := range s.List {
		m.bindings[string(alias.Binding)] = &binding{from: from, path: importedPath(alias)}
	}
}

// importedPath is empty for a namespace.
func importedPath(alias js.Alias) []string {
	switch string(alias.Name) {
	case "*":
		return nil
	case "":
		return []string{script.Unquote(alias.Binding)}
	}
	return []string{script.Unquote(alias.Name)}
}

func (m *Module) addExport(s *js.ExportStmt, line int) {
	if s.Decl != nil {
		names := m.declare(s.Decl)
		if s.Default {
			m.exports["default"] = &binding{expr: s.Decl, line: line}
			return
		}
		for _, name := range names {
			m.exports[name] = &binding{expr: m.variable(name), line: line}
		}
	}
	for _, alias := range s.List {
		switch name := script.Unquote(alias.Binding); {
		case name == "":
		case name == "*":
			m.stars = append(m.stars, &binding{from: script.Unquote(s.Module), line: line})
		case s.Module != nil:
			m.exports[name] = &binding{from: script.Unquote(s.Module), path: importedPath(alias), line: line}
		default:
			m.exports[name] = &binding{expr: m.variable(importedPath(alias)[0]), line: line}
		}
	}
}

// variable returns a use of a top-level name, for an export, which has no node for it.
func (m *Module) variable(name string) *js.Var {
	if i := slices.IndexFunc(m.syntax.AST.Declared, func(v *js.Var) bool { return string(v.Data) == name }); i >= 0 {
		return m.syntax.AST.Declared[i]
	}
	return &js.Var{Data: []byte(name)}
}

// declare returns the names that node declares.
func (m *Module) declare(node js.INode) (names []string) {
	switch d := node.(type) {
	case *js.VarDecl:
		for _, element := range d.List {
			names = append(names, m.bind(element.Binding, element.Default, nil)...)
		}
	case *js.FuncDecl:
		if d.Name != nil {
			return m.bind(d.Name, d, nil)
		}
	case *js.ClassDecl:
		if d.Name != nil {
			return m.bind(d.Name, d, nil)
		}
	}
	return names
}

func (m *Module) bind(target js.IBinding, value js.IExpr, path []string) (names []string) {
	if variable, ok := target.(*js.Var); ok {
		m.bindings[string(variable.Data)] = &binding{expr: value, path: path}
		return []string{string(variable.Data)}
	}
	if object, ok := target.(*js.BindingObject); ok && isPlain(object) {
		for _, item := range object.List {
			key, _ := script.Key(item.Key)
			names = append(names, m.bind(item.Value.Binding, value, append(slices.Clip(path), key))...)
		}
		return names
	}
	script.Inspect(target, func(node js.INode) {
		if variable, ok := node.(*js.Var); ok && m.topLevel[variable] && m.bindings[string(variable.Data)].expr == nil {
			m.bindings[string(variable.Data)] = &binding{expr: value, path: path, pattern: target}
			names = append(names, string(variable.Data))
		}
	})
	return names
}

func isPlain(object *js.BindingObject) bool {
	return object.Rest == nil && !slices.ContainsFunc(object.List, func(item js.BindingObjectItem) bool {
		_, named := script.Key(item.Key)
		return !named || item.Value.Default != nil
	})
}

// addCommonJSExport reads module.exports = …, module.exports.name = … and exports.name = ….
func (m *Module) addCommonJSExport(statement js.IStmt) bool {
	expression, ok := statement.(*js.ExprStmt)
	if !ok {
		return false
	}
	assignment, ok := expression.Value.(*js.BinaryExpr)
	if !ok || assignment.Op != js.EqToken {
		return false
	}
	export := &binding{expr: assignment.Y, line: 1}
	if dot, ok := assignment.X.(*js.DotExpr); ok {
		name, _ := script.Literal(dot.Y)
		export.line = m.syntax.Line(name.Data)
	}
	switch object, name, ok := script.Member(assignment.X); {
	case isModuleExports(assignment.X):
		m.whole = export
		clear(m.exports)
	case ok && (isModuleExports(object) || script.IsName(object, "exports")):
		m.exports[name] = export
	default:
		return false
	}
	m.CommonJS = true
	return true
}

func isModuleExports(expr js.IExpr) bool {
	object, name, ok := script.Member(expr)
	return ok && name == "exports" && script.IsName(object, "module")
}

func (m *Module) addEffect(statement js.IStmt) {
	m.hasCode = true
	script.Inspect(statement, func(node js.INode) {
		if b := m.bindingOf(node); b != nil && (b.effects == nil || b.effects[len(b.effects)-1] != statement) {
			b.effects = append(b.effects, statement)
		}
	})
}

// note records what holds wherever in the file node is.
func (m *Module) note(node js.INode) {
	switch n := node.(type) {
	case *js.FuncDecl, *js.ArrowFunc, *js.MethodDecl:
		m.hasCode = true
	case *js.BinaryExpr:
		if b := m.bindingOf(n.X); isAssignment(n) && b != nil {
			b.reassigned = true
		}
	}
	if specifier, ok := script.Specifier(node); ok {
		m.loads = append(m.loads, script.Unquote(specifier))
	}
}

// bindingOf returns nil for anything but a use of a top-level or imported name.
func (m *Module) bindingOf(node js.INode) *binding {
	use, ok := node.(*js.Var)
	if !ok {
		return nil
	}
	// The parser leaves imported names undeclared.
	if variable := script.Declaration(use); variable.Decl == js.NoDecl || m.topLevel[variable] {
		return m.bindings[string(variable.Data)]
	}
	return nil
}
