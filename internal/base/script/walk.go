package script

import (
	"iter"

	"github.com/tdewolff/parse/v2/js"
)

// Walk calls enter for root, and goes on below each node for which it returns true.
func Walk(root js.INode, enter func(js.INode) bool) { js.Walk(visitor(enter), root) }

type visitor func(js.INode) bool

func (visitor) Exit(js.INode) {}

func (enter visitor) Enter(node js.INode) js.IVisitor {
	if enter(node) {
		return enter
	}
	return nil
}

// All returns the nodes of one type, from root down. A node comes before those below it.
func All[Node js.INode](root js.INode) (nodes []Node) {
	for node := range Nodes(root) {
		if wanted, ok := node.(Node); ok {
			nodes = append(nodes, wanted)
		}
	}
	return nodes
}

// Nodes yields every node from root down, without making a list of them.
func Nodes(root js.INode) iter.Seq[js.INode] {
	return func(yield func(js.INode) bool) {
		more := true
		Walk(root, func(node js.INode) bool {
			more = more && yield(node)
			return more
		})
	}
}

// Returns returns the expressions that a function may give back.
func Returns(function js.INode) (results []js.IExpr) {
	_, body := Function(function)
	if body == nil {
		return nil
	}
	Walk(body, func(node js.INode) bool {
		if statement, ok := node.(*js.ReturnStmt); ok && statement.Value != nil {
			results = append(results, statement.Value)
		}
		_, inner := Function(node)
		return inner == nil
	})
	return results
}

// UsesThis reports whether a function or a method needs an object to be called on.
func UsesThis(function js.INode) (uses bool) {
	_, body := Function(function)
	if _, isArrow := function.(*js.ArrowFunc); body == nil || isArrow {
		return false
	}
	Walk(body, func(node js.INode) bool {
		switch node.(type) {
		case *js.FuncDecl, *js.MethodDecl, *js.ClassDecl: // each has its own
			return false
		}
		literal, _ := Literal(node)
		uses = uses || literal.TokenType == js.ThisToken
		return true
	})
	return uses
}
