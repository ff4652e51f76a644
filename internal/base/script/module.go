package script

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// Whole is the name under which a file takes all of a module.
const Whole = "*"

// Module is a parsed file, with what it imports, declares and exports. It is not safe for concurrent use.
type Module struct {
	Path         string
	AST          *js.AST
	Dependencies []Dependency
	Exports      map[string]Export
	// Stars are each `export * from …`. Whole is what the top level last gives module.exports, or nil.
	Stars []Export
	Whole *Export
	// ModuleExports stands for module.exports as a variable, which has all its assignments.
	ModuleExports js.Var
	// ESModule says that it has an import or an export statement, and CommonJS that it exports by assignment.
	ESModule, CommonJS bool
	// Calls and Assignments are all in the file: they are what may alter an object.
	Calls       []*js.CallExpr
	Assignments []*js.BinaryExpr

	variables map[*js.Var]*Variable
	hasCode   bool
	positions positions
}

// Dependency is an import, a re-export or a require that runs.
type Dependency struct {
	Specifier string
	// Token is the specifier in the tree.
	Token []byte
	// Names are the exports that it takes, and Locals the variables that get them.
	Names  []string
	Locals []*js.Var
	node   js.INode
}

// Export is a name that a module exports.
type Export struct {
	Origin
	// Statement is nil for an assignment, whose line is that of token.
	Statement *js.ExportStmt
	token     []byte
	number    int // of the statement, among the file's export statements
}

func newModule(file string, tree *js.AST, positions positions) *Module {
	m := &Module{Path: file, AST: tree, Exports: map[string]Export{}, variables: map[*js.Var]*Variable{}, positions: positions}
	var effects []js.IStmt
	exports := 0
	for _, statement := range tree.List {
		switch s := statement.(type) {
		case *js.ImportStmt:
			m.ESModule = true
			m.addImport(s)
		case *js.ExportStmt:
			m.ESModule = true
			m.addExport(Export{Statement: s, number: exports})
			exports++
		case *js.VarDecl, *js.FuncDecl, *js.ClassDecl, *js.DirectivePrologueStmt, *js.Comment, *js.EmptyStmt:
		default:
			if !m.addCommonJSExport(s) {
				effects = append(effects, s)
			}
		}
	}
	for _, name := range tree.Declared {
		m.Variable(name).topLevel = true
	}
	for _, statement := range effects {
		m.addEffect(statement)
	}
	Walk(tree, m.note)
	return m
}

func (m *Module) addImport(s *js.ImportStmt) {
	aliases := s.List
	if s.Default != nil {
		aliases = slices.Insert(aliases, 0, js.Alias{Name: []byte("default"), Binding: s.Default})
	}
	var names []string
	var locals []*js.Var
	for _, alias := range aliases {
		// The parser leaves imported names undeclared.
		if local, ok := m.AST.Declare(js.LexicalDecl, alias.Binding); ok {
			m.Variable(local).Origin = importedFrom(s.Module, alias)
			names, locals = append(names, nameIn(alias)), append(locals, local)
		}
	}
	m.addDependency(s, names, locals)
}

// nameIn returns a for both `a` and `a as b`.
func nameIn(alias js.Alias) string {
	if alias.Name == nil {
		return Unquote(alias.Binding)
	}
	return Unquote(alias.Name)
}

func importedFrom(specifier []byte, alias js.Alias) Origin {
	if nameIn(alias) == Whole {
		return Origin{From: Unquote(specifier)}
	}
	return Origin{From: Unquote(specifier), Path: []string{nameIn(alias)}}
}

func (m *Module) addExport(export Export) {
	s := export.Statement
	add := func(name string, origin Origin) {
		export.Origin = origin
		if name == Whole {
			m.Stars = append(m.Stars, export)
		} else {
			m.Exports[name] = export
		}
	}
	// An export has no node for the name that it uses.
	local := func(name string) Origin { return Origin{Expr: m.AST.Use([]byte(name))} }
	if s.Default {
		add("default", Origin{Expr: s.Decl})
		return
	}
	for _, declared := range m.declare(s.Decl) {
		add(string(declared.Data), local(string(declared.Data)))
	}
	var names []string
	for _, alias := range s.List {
		names = append(names, nameIn(alias))
		if s.Module == nil {
			add(Unquote(alias.Binding), local(nameIn(alias)))
		} else {
			add(Unquote(alias.Binding), importedFrom(s.Module, alias))
		}
	}
	m.addDependency(s, names, nil)
}

// addCommonJSExport reads module.exports = …, module.exports.name = … and exports.name = ….
func (m *Module) addCommonJSExport(statement js.IStmt) bool {
	assignment := AssignmentOf(statement)
	if assignment == nil {
		return false
	}
	export := Export{Origin: Origin{Expr: assignment.Y}}
	if dot, ok := assignment.X.(*js.DotExpr); ok {
		name, _ := Literal(dot.Y)
		export.token = name.Data
	}
	switch object, name, ok := Member(assignment.X); {
	case IsMember(assignment.X, "module", "exports"):
		m.Whole = &export
		clear(m.Exports)
	case ok && (IsMember(object, "module", "exports") || IsName(object, "exports")):
		m.Exports[name] = export
	default:
		return false
	}
	m.CommonJS = true
	return true
}

func (m *Module) addEffect(statement js.IStmt) {
	m.hasCode = true
	for _, use := range All[*js.Var](statement) {
		if v := m.TopLevel(use); v != nil && (v.Effects == nil || v.Effects[len(v.Effects)-1] != statement) {
			v.Effects = append(v.Effects, statement)
		}
	}
}

// note records what holds wherever in the file node is.
func (m *Module) note(node js.INode) bool {
	m.declare(node)
	switch n := node.(type) {
	case *js.FuncDecl, *js.ArrowFunc, *js.MethodDecl:
		m.hasCode = true
	case *js.BinaryExpr:
		m.addAssignment(n)
	case *js.VarDecl:
		for _, element := range n.List {
			m.addUnpacked(element)
		}
	case *js.DotExpr:
		if _, name, _ := Member(n); isRequire(n.X) {
			m.addDependency(n.X, []string{name}, nil)
		}
	case *js.CallExpr:
		m.Calls = append(m.Calls, n)
		m.addDependency(n, []string{Whole}, nil)
	}
	return true
}

func isRequire(expr js.IExpr) bool {
	call, ok := expr.(*js.CallExpr)
	return ok && IsName(call.X, "require")
}

// addUnpacked reads `const { a } = require("…")`.
func (m *Module) addUnpacked(element js.BindingElement) {
	if _, unpacks := element.Binding.(*js.BindingObject); !unpacks || !isRequire(element.Default) {
		return
	}
	var names []string
	locals := m.bind(element, Origin{Expr: element.Default})
	for _, local := range locals {
		name := Whole
		if members := m.Variable(local).Path; members != nil {
			name = members[0]
		}
		names = append(names, name)
	}
	m.addDependency(element.Default, names, locals)
}

// addDependency ignores a node that loads nothing, and a require that the node around it has told of.
func (m *Module) addDependency(node js.INode, names []string, locals []*js.Var) {
	token, loads := Specifier(node)
	if loads && !slices.ContainsFunc(m.Dependencies, func(known Dependency) bool { return known.node == node }) {
		m.Dependencies = append(m.Dependencies, Dependency{Unquote(token), token, names, locals, node})
	}
}
