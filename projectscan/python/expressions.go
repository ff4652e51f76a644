package python

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"botscent/internal/base/pycode"
)

// maxText keeps a string that doubles itself small.
const maxText = 4096

// value is evaluate, with an imported name followed to what it stands for.
func (s *Scope) value(e *pycode.Expr) Value { return s.program.Follow(s.evaluate(e)) }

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
	case pycode.Format:
		var text Value = Text("")
		for _, part := range e.Items {
			text = operate(text, "+", s.value(part))
		}
		return text
	case pycode.List, pycode.Tuple:
		return s.list(e)
	case pycode.Dict:
		return s.dict(e)
	case pycode.Attribute:
		return s.program.attribute(s.value(e.X), e.Text)
	case pycode.Call:
		return s.call(e)
	case pycode.Index:
		if e.X.Kind == pycode.Attribute && e.X.Text == "parents" {
			return parentOf(operate(s.value(e.X.X), "-", s.value(e.Y)))
		}
		return itemOf(s.value(e.X), s.value(e.Y))
	case pycode.Binary:
		return operate(s.value(e.X), e.Text, s.value(e.Y))
	case pycode.Choice:
		return either(s.value(e.X), s.value(e.Y))
	default:
		return s.lambda(e.Tokens)
	}
}

// lambda reads one as the function that it is, and gives nil for any other tokens.
func (s *Scope) lambda(tokens []pycode.Token) Value {
	if len(tokens) == 0 || tokens[0].Text != "lambda" {
		return nil
	}
	parameters, body, _ := strings.Cut((&pycode.Statement{Tokens: tokens[1:]}).Code(), ":")
	definition, err := pycode.Parse("def _(" + parameters + "): return " + body)
	if err != nil {
		return nil
	}
	return function{definition: definition[0], scope: s}
}

func (s *Scope) list(e *pycode.Expr) *List {
	list := &List{Tuple: e.Kind == pycode.Tuple}
	if here := s.program.now().place(); e.HasBrackets() && here.Statement != nil {
		if at := slices.Index(here.Statement.Tokens, e.Tokens[0]); at >= 0 {
			list.Starts = []Literal{{here, at}}
		}
	}
	for _, item := range e.Items {
		if item.Kind == pycode.Starred {
			list = list.plus(s.value(item.X))
		} else {
			list.Items = append(slices.Clip(list.Items), s.evaluate(item))
		}
	}
	return list
}

func (s *Scope) dict(e *pycode.Expr) *Dict {
	dict := &Dict{Items: map[string]Value{}}
	for pair := range slices.Chunk(e.Items, 2) {
		if key, isText := s.value(pair[0]).(Text); isText {
			dict.Items[string(key)] = s.evaluate(pair[1])
		} else if more, isDict := s.value(pair[1]).(*Dict); isDict && pair[0].Tokens == nil {
			maps.Copy(dict.Items, more.Items)
			dict.Open = dict.Open || more.Open
		} else {
			dict.Open = true
		}
	}
	return dict
}

func (p *Program) attribute(owner Value, name string) Value {
	switch owner := owner.(type) {
	case Imported:
		if constant, known := pathConstants[owner.Name+"."+name]; known {
			return constant
		}
		return owner.member(name)
	case Text:
		return pathAttribute(owner, name)
	case *class:
		return owner.member(name, owner)
	case *Object:
		if value, set := owner.Attributes[name]; set || owner.own == nil {
			return value
		}
		return owner.own.member(name, owner)
	}
	return nil
}

// Attribute returns an object's attribute, and whether the project sets it, on the object or in its class.
func (p *Program) Attribute(o *Object, name string) (Value, bool) {
	_, set := o.Attributes[name]
	if !set && o.own != nil {
		_, set = o.own.members().names[name]
	}
	return p.Follow(p.attribute(o, name)), set
}

func operate(a Value, operator string, b Value) Value {
	if list, isList := a.(*List); isList && operator == "+" {
		return list.plus(b)
	}
	if operator == "or" && (a == None || a == Text("")) {
		return b
	}
	left, isText := a.(Text)
	right, isOneToo := b.(Text)
	number, _ := b.(Constant)
	levels, err := strconv.Atoi(string(number))
	switch {
	case !isText || len(left)+len(right) > maxText:
		return nil
	case operator == "or":
		return left
	case operator == "-" && err == nil && levels < maxDepth: // django-environ's way up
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
