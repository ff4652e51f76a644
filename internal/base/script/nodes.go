package script

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// Inspect calls visit for root and every node below it.
func Inspect(root js.INode, visit func(js.INode)) { js.Walk(visitor(visit), root) }

type visitor func(js.INode)

func (v visitor) Enter(node js.INode) js.IVisitor { v(node); return v }
func (visitor) Exit(js.INode)                     {}

// Ungroup removes parentheses.
func Ungroup(expr js.IExpr) js.IExpr {
	for {
		group, ok := expr.(*js.GroupExpr)
		if !ok {
			return expr
		}
		expr = group.X
	}
}

// Literal returns expr as a literal, which the parser stores by value or by pointer.
func Literal(expr js.INode) (js.LiteralExpr, bool) {
	switch literal := expr.(type) {
	case *js.LiteralExpr:
		return *literal, true
	case js.LiteralExpr:
		return literal, true
	}
	return js.LiteralExpr{}, false
}

// StringToken returns the token, with its quotes, of a string or of a template without substitutions.
func StringToken(expr js.INode) ([]byte, bool) {
	if template, ok := expr.(*js.TemplateExpr); ok {
		return template.Tail, template.Tag == nil && len(template.List) == 0
	}
	literal, ok := Literal(expr)
	return literal.Data, ok && literal.TokenType == js.StringToken
}

// String returns the value of a string or of a template without substitutions.
func String(expr js.INode) (string, bool) {
	token, ok := StringToken(expr)
	if !ok {
		return "", false
	}
	return Unquote(token), true
}

// Unquote returns a quoted token's value, and any other token as it is.
func Unquote(token []byte) string {
	if len(token) < 2 || !strings.ContainsRune("'\"`", rune(token[0])) {
		return string(token)
	}
	var value strings.Builder
	for rest := string(token[1 : len(token)-1]); rest != ""; {
		if rest[0] != '\\' || len(rest) == 1 {
			value.WriteByte(rest[0])
			rest = rest[1:]
		} else if r, _, tail, err := strconv.UnquoteChar(rest, 0); err == nil {
			value.WriteRune(r)
			rest = tail
		} else {
			value.WriteByte(rest[1])
			rest = rest[2:]
		}
	}
	return value.String()
}

// Key returns the name of a property that is not computed.
func Key(name *js.PropertyName) (string, bool) {
	if name == nil || name.IsComputed() {
		return "", false
	}
	return Unquote(name.Literal.Data), true
}

// Property returns the value that an object literal gives name, or nil.
// sure is false when a spread or a computed key may give it another.
func Property(object *js.ObjectExpr, name string) (value js.IExpr, sure bool) {
	sure = true
	for _, property := range object.List {
		propertyName := property.Name
		if method, ok := property.Value.(*js.MethodDecl); ok {
			propertyName = &method.Name.PropertyName
		}
		if key, ok := Key(propertyName); !ok {
			sure = false
		} else if key == name {
			value, sure = property.Value, true
		}
	}
	return value, sure
}

// Member splits object.name and object["name"].
func Member(expr js.IExpr) (object js.IExpr, name string, ok bool) {
	switch member := expr.(type) {
	case *js.DotExpr:
		literal, ok := Literal(member.Y)
		return member.X, string(literal.Data), ok
	case *js.IndexExpr:
		name, ok := String(member.Y)
		return member.X, name, ok
	}
	return nil, "", false
}

// Setting reads `name: value` and `object.name = value`. name is "" for any other node.
func Setting(node js.INode) (name string, value js.IExpr) {
	switch n := node.(type) {
	case *js.Property:
		name, _ = Key(n.Name)
		return name, n.Value
	case *js.BinaryExpr:
		if _, name, ok := Member(n.X); ok && n.Op == js.EqToken {
			return name, n.Y
		}
	}
	return "", nil
}

// Declaration returns the one Var that every use of a variable shares.
func Declaration(use *js.Var) *js.Var {
	for use.Link != nil {
		use = use.Link
	}
	return use
}

// IsName reports whether expr is the identifier name.
func IsName(expr js.IExpr, name string) bool {
	variable, ok := expr.(*js.Var)
	return ok && string(variable.Data) == name
}

// Loaded returns the specifier's token in require("…") or import("…").
func Loaded(expr js.INode) ([]byte, bool) {
	call, ok := expr.(*js.CallExpr)
	if !ok || len(call.Args.List) == 0 {
		return nil, false
	}
	if keyword, _ := Literal(call.X); keyword.TokenType != js.ImportToken && !IsName(call.X, "require") {
		return nil, false
	}
	return StringToken(call.Args.List[0].Value)
}

// Specifier returns the token that names the module which node loads when it runs.
// A list of names that is empty held only types, which esbuild has removed.
func Specifier(node js.INode) ([]byte, bool) {
	switch statement := node.(type) {
	case *js.ImportStmt:
		return statement.Module, statement.Default != nil || statement.List == nil || len(statement.List) > 0
	case *js.ExportStmt:
		return statement.Module, statement.Module != nil && len(statement.List) > 0
	}
	return Loaded(node)
}

// Code returns a node as JavaScript, without its types, comments and layout.
func Code(node js.INode) string {
	var code strings.Builder
	node.JS(&code)
	return code.String()
}

// Elements treats anything but an array as a list of one. A spread or a hole is nil.
func Elements(expr js.IExpr) []js.IExpr {
	array, ok := Ungroup(expr).(*js.ArrayExpr)
	if !ok {
		return []js.IExpr{expr}
	}
	elements := make([]js.IExpr, len(array.List))
	for i, element := range array.List {
		if !element.Spread {
			elements[i] = element.Value
		}
	}
	return elements
}

// Constants holds the value that each variable of a file is declared with.
type Constants map[*js.Var]js.IExpr

// ConstantsOf reads a whole file.
func ConstantsOf(tree *js.AST) Constants {
	constants := Constants{}
	Inspect(tree, func(node js.INode) {
		if element, ok := node.(*js.BindingElement); ok {
			if variable, ok := element.Binding.(*js.Var); ok && element.Default != nil {
				constants[Declaration(variable)] = element.Default
			}
		}
	})
	return constants
}

// Value returns what a variable was declared with, and any other expression as it is.
func (c Constants) Value(expr js.IExpr) js.IExpr {
	if use, ok := Ungroup(expr).(*js.Var); ok && c[Declaration(use)] != nil {
		return Ungroup(c[Declaration(use)])
	}
	return Ungroup(expr)
}

// MethodCall splits receiver.method(arguments). The method is a token of the tree, and nil for any other node.
func MethodCall(node js.INode) (receiver js.IExpr, method []byte, arguments []js.Arg) {
	if call, ok := node.(*js.CallExpr); ok {
		if dot, ok := call.X.(*js.DotExpr); ok {
			name, _ := Literal(dot.Y)
			return dot.X, name.Data, call.Args.List
		}
	}
	return nil, nil, nil
}

// Directive returns the text of a statement such as 'use client'. The parser knows only 'use strict' as one.
func Directive(statement js.IStmt) (string, bool) {
	switch s := statement.(type) {
	case *js.DirectivePrologueStmt:
		return Unquote(s.Value), true
	case *js.ExprStmt:
		return String(s.Value)
	}
	return "", false
}

// UsesThis reports whether a function or a method needs an object to be called on.
func UsesThis(function js.INode) bool {
	var uses thisFinder
	switch f := function.(type) {
	case *js.FuncDecl:
		js.Walk(&uses, &f.Body)
	case *js.MethodDecl:
		js.Walk(&uses, &f.Body)
	}
	return bool(uses)
}

type thisFinder bool

func (uses *thisFinder) Exit(js.INode) {}

func (uses *thisFinder) Enter(node js.INode) js.IVisitor {
	switch node.(type) {
	case *js.FuncDecl, *js.MethodDecl, *js.ClassDecl: // each has its own
		return nil
	}
	literal, _ := Literal(node)
	*uses = *uses || literal.TokenType == js.ThisToken
	return uses
}
