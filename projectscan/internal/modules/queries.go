package modules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// Loads returns the specifiers of the modules that m imports, requires or re-exports.
func (m *Module) Loads() []string { return m.loads }

// HasCode reports whether m holds a function, or a statement that does more than declare.
func (m *Module) HasCode() bool { return m.hasCode }

// Reexported returns from and imported for `export { imported as name } from "from"`.
func (m *Module) Reexported(name string) (from, imported string) {
	if b := m.exports[name]; b != nil && b.from != "" && len(b.path) == 1 {
		return b.from, b.path[0]
	}
	return "", ""
}

// ExportsDeclaration reports whether an export statement declares name, as in `export function name`.
func (m *Module) ExportsDeclaration(name string) bool {
	for _, statement := range m.syntax.AST.List {
		if export, ok := statement.(*js.ExportStmt); ok && name != "" {
			if function, ok := export.Decl.(*js.FuncDecl); ok && localName(function) == name {
				return true
			}
		}
	}
	return m.ExportedConst(name) != nil
}

// ExportedConst returns the expression in `export const name = …`, or nil.
func (m *Module) ExportedConst(name string) js.IExpr {
	for _, statement := range m.syntax.AST.List {
		export, ok := statement.(*js.ExportStmt)
		if !ok {
			continue
		}
		if declaration, ok := export.Decl.(*js.VarDecl); ok {
			for _, element := range declaration.List {
				if variable, ok := element.Binding.(*js.Var); ok && string(variable.Data) == name {
					return element.Default
				}
			}
		}
	}
	return nil
}

// Inspect visits every node of m.
func (m *Module) Inspect(visit func(js.INode)) { script.Inspect(m.syntax.AST, visit) }

// Names returns the names that m declares or imports at its top level, sorted.
func (m *Module) Names() []string { return slices.Sorted(maps.Keys(m.bindings)) }

// Binds reports whether node uses one of those names.
func (m *Module) Binds(node js.INode) bool { return m.bindingOf(node) != nil }

// IsUndefined reports whether v is a name that nothing declares.
func (v Value) IsUndefined() bool {
	variable, ok := v.Expr.(*js.Var)
	return ok && v.Path == nil && v.binding == nil && script.Declaration(variable).Decl == js.NoDecl
}

// Statements returns m's top level.
func (m *Module) Statements() []js.IStmt { return m.syntax.AST.List }

// Constants returns what each of m's variables is declared with, in any scope.
func (m *Module) Constants() script.Constants { return m.changes().declared }

// UsesRequire reports whether m loads others, and has no import or export to do so with.
func (m *Module) UsesRequire() bool {
	return len(m.loads) > 0 && !slices.ContainsFunc(m.Statements(), func(statement js.IStmt) bool {
		_, imports := statement.(*js.ImportStmt)
		_, exports := statement.(*js.ExportStmt)
		return imports || exports
	})
}

// LeadsTo reports whether expr is these members of a package, as m itself imports or requires it.
func (m *Module) LeadsTo(expr js.IExpr, specifier string, members ...string) bool {
	if object, name, ok := script.Member(expr); ok {
		return len(members) > 0 && name == members[len(members)-1] && m.LeadsTo(object, specifier, members[:len(members)-1]...)
	}
	if b := m.bindingOf(expr); b != nil {
		loaded, _ := script.Loaded(b.expr)
		return cmp.Or(b.from, script.Unquote(loaded)) == specifier && slices.Equal(b.path, members)
	}
	loaded, _ := script.Loaded(expr)
	return script.Unquote(loaded) == specifier && len(members) == 0
}
