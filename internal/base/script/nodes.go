package script

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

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

// Awaited returns what an await is given, and any other expression as it is. It removes parentheses.
func Awaited(expr js.IExpr) js.IExpr {
	if await, ok := Ungroup(expr).(*js.UnaryExpr); ok && await.Op == js.AwaitToken {
		return Ungroup(await.X)
	}
	return Ungroup(expr)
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

// IsNothing reports whether expr is null, or undefined, which esbuild writes as void 0.
func IsNothing(expr js.IExpr) bool {
	literal, _ := Literal(expr)
	void, isUnary := expr.(*js.UnaryExpr)
	return literal.TokenType == js.NullToken || isUnary && void.Op == js.VoidToken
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

// KeyOf is Key for a property of an object literal, which may be a method.
func KeyOf(property js.Property) (string, bool) {
	if method, ok := property.Value.(*js.MethodDecl); ok {
		return Key(&method.Name.PropertyName)
	}
	return Key(property.Name)
}

// Property returns the value that an object literal gives name, or nil.
// sure is false when a spread or a computed key may give it another.
func Property(object *js.ObjectExpr, name string) (value js.IExpr, sure bool) {
	sure = true
	for _, property := range object.List {
		if key, ok := KeyOf(property); !ok {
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

// NameOf returns the name of a variable or a function, or "".
func NameOf(expr js.IExpr) string {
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

// IsName reports whether expr is the identifier name.
func IsName(expr js.IExpr, name string) bool {
	variable, ok := expr.(*js.Var)
	return ok && string(variable.Data) == name
}

// IsMember reports whether expr is object.name, such as module.exports.
func IsMember(expr js.IExpr, object, name string) bool {
	owner, member, _ := Member(expr)
	return member == name && IsName(owner, object)
}

// AssignmentOf returns the `a = b` that is all of a statement, or nil.
func AssignmentOf(statement js.IStmt) *js.BinaryExpr {
	if expression, ok := statement.(*js.ExprStmt); ok {
		if assignment, ok := expression.Value.(*js.BinaryExpr); ok && assignment.Op == js.EqToken {
			return assignment
		}
	}
	return nil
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

// Element splits a JSX element, which esbuild has made a call. Its kind is nil for any other node.
func Element(node js.INode) (kind, properties js.IExpr, children []js.Arg) {
	if _, method, arguments := MethodCall(node); string(method) == "createElement" && len(arguments) > 1 {
		return arguments[0].Value, arguments[1].Value, arguments[2:]
	}
	return nil, nil, nil
}

// Function splits a function, an arrow function or a method. The body is nil for any other node.
func Function(node js.INode) (parameters js.Params, body *js.BlockStmt) {
	switch function := node.(type) {
	case *js.FuncDecl:
		return function.Params, &function.Body
	case *js.ArrowFunc:
		return function.Params, &function.Body
	case *js.MethodDecl:
		return function.Params, &function.Body
	}
	return js.Params{}, nil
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
