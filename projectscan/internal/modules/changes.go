package modules

import (
	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// changes is all in a module that gives a variable its value, or may alter one.
type changes struct {
	declared    script.Constants
	assignments []*js.BinaryExpr
	// certain has the assignments that run whenever the module does.
	certain map[*js.BinaryExpr]bool
	calls   []*js.CallExpr
}

func (m *Module) changes() *changes {
	if m.changed != nil {
		return m.changed
	}
	found := &changes{declared: script.ConstantsOf(m.syntax.AST), certain: map[*js.BinaryExpr]bool{}}
	m.Inspect(func(node js.INode) {
		switch n := node.(type) {
		case *js.BinaryExpr:
			if isAssignment(n) {
				found.assignments = append(found.assignments, n)
			}
		case *js.CallExpr:
			found.calls = append(found.calls, n)
		}
	})
	for _, statement := range m.Statements() {
		if expression, ok := statement.(*js.ExprStmt); ok {
			if assignment, ok := expression.Value.(*js.BinaryExpr); ok {
				found.certain[assignment] = assignment.Op == js.EqToken
			}
		}
	}
	m.changed = found
	return found
}

func isAssignment(n *js.BinaryExpr) bool {
	return n.Op == js.EqToken || n.Op == js.OrEqToken || n.Op == js.AndEqToken || n.Op == js.NullishEqToken
}

// functionParts returns a nil body for anything but a function.
func functionParts(node js.INode) ([]js.BindingElement, *js.BlockStmt) {
	switch function := node.(type) {
	case *js.FuncDecl:
		return function.Params.List, &function.Body
	case *js.ArrowFunc:
		return function.Params.List, &function.Body
	case *js.MethodDecl:
		return function.Params.List, &function.Body
	}
	return nil, nil
}

// Returns returns the expressions that a function may give back.
func Returns(function js.INode) []js.IExpr {
	var found returns
	if _, body := functionParts(function); body != nil {
		js.Walk(&found, body)
	}
	return found
}

type returns []js.IExpr

func (r *returns) Enter(node js.INode) js.IVisitor {
	if _, inner := functionParts(node); inner != nil {
		return nil
	}
	if statement, ok := node.(*js.ReturnStmt); ok && statement.Value != nil {
		*r = append(*r, statement.Value)
	}
	return r
}

func (*returns) Exit(js.INode) {}
