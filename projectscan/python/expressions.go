package python

import (
	"slices"
	"strings"

	"botscent/internal/base/pycode"
)

// maxText keeps a string that doubles itself small.
const maxText = 4096

// Value returns an expression's, followed, with the scope's names as they are now.
func (s *Scope) Value(e *pycode.Expr) Value { return Follow(s.evaluate(e)) }

// evaluate leaves an imported name as it is, so that a module is loaded only when something of it is needed.
func (s *Scope) evaluate(e *pycode.Expr) Value {
	switch e.Kind {
	case pycode.Name:
		if e.Text == "True" || e.Text == "False" || e.Text == "None" || e.Text[0] <= '9' {
			return Constant(e.Text)
		}
		return s.lookUp(e.Text)
	case pycode.String:
		return Text(e.Text)
	case pycode.List, pycode.Tuple, pycode.Dict:
		return s.literal(e)
	case pycode.Attribute:
		return attribute(s.Value(e.X), e.Text)
	case pycode.Call:
		return s.call(e)
	case pycode.Index:
		if e.X.Kind == pycode.Attribute && e.X.Text == "parents" {
			return parentOf(operate(s.Value(e.X.X), "-", s.Value(e.Y)))
		}
		return itemOf(s.Value(e.X), s.Value(e.Y))
	case pycode.Binary:
		return operate(s.Value(e.X), e.Text, s.Value(e.Y))
	case pycode.Choice:
		s.evaluate(e.Items[0])
		return s.program.either(s.Value(e.X), s.Value(e.Y))
	default:
		s.followCalls(e.Tokens)
		return s.lambda(e.Tokens)
	}
}

func (s *Scope) literal(e *pycode.Expr) *Collection {
	c := s.collect(e.Items)
	c.Tuple = e.Kind == pycode.Tuple
	if here := s.program.now().place(); e.HasBrackets() && here.Statement != nil {
		if at := slices.Index(here.Statement.Tokens, e.Tokens[0]); at >= 0 {
			c.Start = Literal{here, at}
		}
	}
	return c
}

// lambda reads one as the function that it is, and gives nil for any other tokens.
func (s *Scope) lambda(tokens []pycode.Token) Value {
	if len(tokens) == 0 || tokens[0].Text != "lambda" {
		return nil
	}
	parameters, body, _ := strings.Cut(pycode.Code(tokens[1:]), ":")
	definition, err := pycode.Parse("def _(" + parameters + "): return " + body)
	if err != nil {
		return nil
	}
	return function{definition: definition[0], scope: s}
}

func attribute(owner Value, name string) (value Value) {
	switch owner := owner.(type) {
	case Imported:
		if constant, known := pathConstants[owner.member(name).Name]; known {
			return constant
		}
		value = owner.member(name)
	case Text:
		if name == "parent" {
			value = parentOf(owner)
		}
	case *class:
		value, _ = owner.member(name, owner)
	case *Object:
		value, _ = owner.Attribute(name)
	}
	return value
}

func operate(a Value, operator string, b Value) Value {
	if list, isList := a.(*Collection); isList && operator == "+" {
		sum := list.clone()
		sum.extend(b)
		return sum
	}
	if operator == "or" && (a == None || a == Text("")) {
		return b
	}
	left, isText := a.(Text)
	right, isOneToo := b.(Text)
	levels, isNumber := numberOf(b)
	switch {
	case !isText || len(left)+len(right) > maxText:
		return nil
	case operator == "or":
		return left
	case operator == "-" && isNumber && levels < maxDepth: // django-environ's way up
		return joinPaths(left, Text(strings.Repeat("../", levels)))
	case !isOneToo:
		return nil
	case operator == "+":
		return left + right
	case operator == "/":
		return joinPaths(left, right)
	case operator == "%" && strings.Count(string(left), "%") == 1:
		return Text(strings.Replace(string(left), "%s", string(right), 1))
	}
	return nil
}
