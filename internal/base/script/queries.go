package script

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// Loads returns the specifiers of the modules that m imports, requires or re-exports.
func (m *Module) Loads() (specifiers []string) {
	for _, dependency := range m.Dependencies {
		specifiers = append(specifiers, dependency.Specifier)
	}
	return specifiers
}

// HasCode reports whether m holds a function, or a statement that does more than declare.
func (m *Module) HasCode() bool { return m.hasCode }

// UsesRequire reports whether m loads others, and has no import or export to do so with.
func (m *Module) UsesRequire() bool { return m.Dependencies != nil && !m.ESModule }

// Reexported returns from and imported for `export { imported as name } from "from"`.
func (m *Module) Reexported(name string) (from, imported string) {
	if export := m.Exports[name]; len(export.Path) == 1 {
		return export.From, export.Path[0]
	}
	return "", ""
}

// ExportsDeclaration reports whether an export statement declares name, as in `export function name`.
func (m *Module) ExportsDeclaration(name string) bool {
	for _, export := range []Export{m.Exports[name], m.Exports["default"]} {
		if function, ok := export.declaration().(*js.FuncDecl); ok && name != "" && NameOf(function) == name {
			return true
		}
	}
	return m.ExportedConst(name) != nil
}

// ExportedConst returns the expression in `export const name = …`, or nil.
func (m *Module) ExportedConst(name string) js.IExpr {
	if _, declares := m.Exports[name].declaration().(*js.VarDecl); declares {
		return m.TopLevel(m.Exports[name].Expr).initial
	}
	return nil
}

func (e Export) declaration() js.IExpr {
	if e.Statement == nil {
		return nil
	}
	return e.Statement.Decl
}

// Names returns the names that m declares or imports at its top level.
func (m *Module) Names() (names []string) {
	for _, declared := range m.AST.Declared {
		names = append(names, string(declared.Data))
	}
	return names
}

// Binds reports whether node uses one of those names.
func (m *Module) Binds(node js.INode) bool { return m.TopLevel(node) != nil }

// LeadsTo reports whether expr is these members of a package, as m itself imports or requires it.
func (m *Module) LeadsTo(expr js.IExpr, specifier string, members ...string) bool {
	from, taken := m.Imported(expr)
	return from == specifier && slices.Equal(taken, members)
}
