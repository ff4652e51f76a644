package script

import (
	"cmp"
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// Origin is where a name gets its value: Expr or the module From, then the members in Path.
type Origin struct {
	Expr js.IExpr
	From string
	Path []string
	// Pattern is set when the name comes from one that cannot be followed, as with a default or a rest.
	Pattern js.IBinding
}

// IsPlain reports whether there is an origin, and it can be followed.
func (o Origin) IsPlain() bool { return o.Pattern == nil && (o.Expr != nil || o.From != "") }

// Variable is what a file gives one name, in any scope.
type Variable struct {
	Origin
	// Assignments give it another value.
	Assignments []*js.BinaryExpr
	// Effects are the top-level statements that use the name, and may so change its value.
	Effects  []js.IStmt
	topLevel bool
	// initial follows the name's own equals sign, also where that makes it only a default.
	initial js.IExpr
}

// Declaration returns the one Var that every use of a variable shares.
func Declaration(use *js.Var) *js.Var {
	for use.Link != nil {
		use = use.Link
	}
	return use
}

// Variable returns what is known of a name.
func (m *Module) Variable(use *js.Var) *Variable {
	declared := Declaration(use)
	if m.variables[declared] == nil {
		m.variables[declared] = &Variable{}
	}
	return m.variables[declared]
}

// TopLevel returns nil for anything but a use of a name that m imports, or declares at its top level.
func (m *Module) TopLevel(node js.INode) *Variable {
	if use, ok := node.(*js.Var); ok && m.Variable(use).topLevel {
		return m.Variable(use)
	}
	return nil
}

// Value returns what a variable was declared with, and any other expression as it is.
func (m *Module) Value(expr js.IExpr) js.IExpr {
	if use, ok := Ungroup(expr).(*js.Var); ok && m.Variable(use).initial != nil {
		return Ungroup(m.Variable(use).initial)
	}
	return Ungroup(expr)
}

// Imported returns the module, and the members of it, that expr is as m itself imports or requires it. The specifier may be "".
func (m *Module) Imported(expr js.IExpr) (specifier string, members []string) {
	root, members := chainOf(expr)
	if use, ok := root.(*js.Var); ok && m.Variable(use).IsPlain() {
		origin := m.Variable(use).Origin
		var before []string
		root, before = chainOf(origin.Expr)
		specifier, members = origin.From, slices.Concat(before, origin.Path, members)
	}
	if token, ok := Loaded(Awaited(root)); ok {
		specifier = Unquote(token)
	}
	return specifier, members
}

// chainOf splits root.a.b.
func chainOf(expr js.IExpr) (root js.IExpr, members []string) {
	if object, name, ok := Member(expr); ok {
		root, members = chainOf(object)
		return root, append(members, name)
	}
	return expr, nil
}

// declare gives their origins to the names that node declares, and returns them.
func (m *Module) declare(node js.INode) (names []*js.Var) {
	switch d := node.(type) {
	case *js.VarDecl:
		for _, element := range d.List {
			names = append(names, m.bind(element, Origin{Expr: element.Default})...)
		}
	case *js.Params:
		for _, element := range d.List {
			names = append(names, m.bind(element, Origin{})...)
		}
	case *js.FuncDecl:
		return m.bind(js.BindingElement{Binding: d.Name}, Origin{Expr: d})
	case *js.ClassDecl:
		return m.bind(js.BindingElement{Binding: d.Name}, Origin{Expr: d})
	}
	return names
}

func (m *Module) bind(element js.BindingElement, origin Origin) (names []*js.Var) {
	opaque := origin
	opaque.Pattern = cmp.Or(origin.Pattern, element.Binding)
	switch target := element.Binding.(type) {
	case *js.Var:
		if target != nil {
			m.Variable(target).give(target, origin, element.Default)
			return []*js.Var{target}
		}
	case *js.BindingArray:
		for _, item := range append(slices.Clip(target.List), js.BindingElement{Binding: target.Rest}) {
			names = append(names, m.bind(item, opaque)...)
		}
	case *js.BindingObject:
		for _, item := range target.List {
			member := origin
			key, named := Key(item.Key)
			if !named || item.Value.Default != nil {
				member = opaque
			}
			if named {
				member.Path = append(slices.Clip(origin.Path), key)
			}
			names = append(names, m.bind(item.Value, member)...)
		}
		names = append(names, m.bind(js.BindingElement{Binding: target.Rest}, opaque)...)
	}
	return names
}

// give takes a second `var` of one name for the assignment that it is.
func (v *Variable) give(name *js.Var, origin Origin, initial js.IExpr) {
	switch {
	case v.Expr == nil:
		v.Origin, v.initial = origin, initial
	case initial != nil && initial != v.initial:
		v.Assignments = append(v.Assignments, &js.BinaryExpr{Op: js.EqToken, X: name, Y: initial})
	}
}

func (m *Module) addAssignment(operation *js.BinaryExpr) {
	if Assigned(operation) == nil {
		return
	}
	m.Assignments = append(m.Assignments, operation)
	target, _ := operation.X.(*js.Var)
	if IsMember(operation.X, "module", "exports") {
		target = &m.ModuleExports
	}
	if target != nil {
		m.Variable(target).Assignments = append(m.Variable(target).Assignments, operation)
	}
}

// Assigned returns what an assignment may give its target, and nil for another operation.
// One that computes, such as +=, stands for its result itself.
func Assigned(operation *js.BinaryExpr) js.IExpr {
	switch operation.Op {
	case js.EqToken, js.OrEqToken, js.AndEqToken, js.NullishEqToken:
		return operation.Y
	case js.AddEqToken:
		return operation
	default:
		return nil
	}
}
