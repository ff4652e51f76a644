package pycode

import (
	"slices"
	"strings"
)

// maxTokens bounds the work on one expression. Settings and calls are far shorter; tables of data are not.
const maxTokens = 4000

// ExprKind is the form of an expression.
type ExprKind int

// The forms, and the fields that each one sets.
const (
	// Opaque is any other form, such as a lambda, a comparison or a comprehension.
	Opaque    ExprKind = iota
	Name               // Text; also a number, True, False and None
	String             // Text
	Format             // Items: the parts of a formatted string
	List               // Items
	Tuple              // Items
	Dict               // Items: keys and values in turn, with an Opaque key for **
	Attribute          // X.Text
	Call               // X(Arguments)
	Index              // X[Y]
	Binary             // X Text Y, for or, +, -, / and %
	Choice             // X if … else Y
	Starred            // *X
)

// Expr is an expression.
type Expr struct {
	Kind      ExprKind
	Text      string
	X, Y      *Expr
	Items     []*Expr
	Arguments []Argument
	// Tokens are those that it was read from. A list's has its brackets.
	Tokens []Token
}

// Argument is one of a call. Keyword is "" for a positional one, and "**" for a mapping of many.
type Argument struct {
	Keyword string
	Value   *Expr
}

// Dotted returns a chain of names such as os.path.join, or "" for any other expression.
func (e *Expr) Dotted() string {
	if e.Kind == Name {
		return e.Text
	}
	if e.Kind == Attribute {
		if owner := e.X.Dotted(); owner != "" {
			return owner + "." + e.Text
		}
	}
	return ""
}

// Inspect calls visit for the expression and all that are inside it.
func (e *Expr) Inspect(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, inner := range append([]*Expr{e.X, e.Y}, e.Items...) {
		inner.Inspect(visit)
	}
	for _, argument := range e.Arguments {
		argument.Value.Inspect(visit)
	}
}

// ParseExpr splits at the operator that binds least, so that what it cannot read stays one Opaque part.
func ParseExpr(tokens []Token) *Expr {
	e := &Expr{Tokens: tokens}
	if len(tokens) == 0 || len(tokens) > maxTokens || indexOutside(tokens, "for") >= 0 {
		return e
	}
	condition, otherwise := indexOutside(tokens, "if"), indexOutside(tokens, "else")
	switch first := tokens[0].Text; {
	case indexOutside(tokens, ",") >= 0:
		e.Kind, e.Items = Tuple, items(tokens)
	case first == "lambda":
	case first == "*":
		e.Kind, e.X = Starred, ParseExpr(tokens[1:])
	case condition > 0 && otherwise > condition:
		e.Kind, e.X, e.Y = Choice, ParseExpr(tokens[:condition]), ParseExpr(tokens[otherwise+1:])
	case e.split("or"):
	case indexOutside(tokens, "and", "not", "in", "is", "==", "!=", "<", ">", "<=", ">=", ":", ":=", "|", "&") >= 0:
	case e.split("+", "-"), e.split("/", "%"):
	default:
		return primary(tokens)
	}
	return e
}

// split makes a Binary at the last of these operators, if there is one.
func (e *Expr) split(operators ...string) bool {
	last := 0
	for i := range outside(e.Tokens) {
		if slices.Contains(operators, e.Tokens[i].Text) {
			last = i
		}
	}
	if last > 0 {
		e.Kind, e.Text, e.X, e.Y = Binary, e.Tokens[last].Text, ParseExpr(e.Tokens[:last]), ParseExpr(e.Tokens[last+1:])
	}
	return last > 0
}

// primary reads an atom with the attributes, calls and indexes that follow it.
func primary(tokens []Token) *Expr {
	e, last := &Expr{Tokens: tokens}, len(tokens)-1
	switch {
	case !slices.ContainsFunc(tokens, func(t Token) bool { return t.Kind != Quoted }):
		return stringOf(tokens)
	case last == 0 && tokens[0].Kind == Word:
		e.Kind, e.Text = Name, tokens[0].Text
	case last > 1 && tokens[last-1].Text == ".":
		e.Kind, e.X, e.Text = Attribute, primary(tokens[:last-1]), tokens[last].Text
	case isCloser(tokens[last]):
		open := -1
		for i := range outside(tokens[:last]) {
			open = i
		}
		if open == 0 {
			return enclosed(tokens)
		}
		if open > 0 && tokens[open].Text == "(" {
			e.Kind, e.X, e.Arguments = Call, primary(tokens[:open]), arguments(tokens[open+1:last])
		} else if open > 0 {
			e.Kind, e.X, e.Y = Index, primary(tokens[:open]), ParseExpr(tokens[open+1:last])
		}
	}
	return e
}

func enclosed(tokens []Token) *Expr {
	e, inside := &Expr{Tokens: tokens}, tokens[1:len(tokens)-1]
	switch bracket := tokens[0].Text; {
	case indexOutside(inside, "for") >= 0:
	case bracket == "[":
		e.Kind, e.Items = List, items(inside)
	case bracket == "(" && len(inside) > 0 && indexOutside(inside, ",") < 0:
		return ParseExpr(inside)
	case bracket == "(":
		e.Kind, e.Items = Tuple, items(inside)
	case bracket == "{":
		e.Kind = Dict
		for _, entry := range splitOutside(inside, ",") {
			if colon := indexOutside(entry, ":"); colon >= 0 {
				e.Items = append(e.Items, ParseExpr(entry[:colon]), ParseExpr(entry[colon+1:]))
			} else if len(entry) > 0 {
				e.Items = append(e.Items, &Expr{}, ParseExpr(entry[1:]))
			}
		}
	}
	return e
}

func items(tokens []Token) (found []*Expr) {
	for _, item := range splitOutside(tokens, ",") {
		if len(item) > 0 {
			found = append(found, ParseExpr(item))
		}
	}
	return found
}

func arguments(tokens []Token) (found []Argument) {
	for _, part := range splitOutside(tokens, ",") {
		switch {
		case len(part) > 1 && part[1].Text == "=":
			found = append(found, Argument{part[0].Text, ParseExpr(part[2:])})
		case len(part) > 1 && part[0].Text == "**":
			found = append(found, Argument{"**", ParseExpr(part[1:])})
		case len(part) > 0:
			found = append(found, Argument{Value: ParseExpr(part)})
		}
	}
	return found
}

// stringOf joins strings that stand side by side.
func stringOf(tokens []Token) *Expr {
	e := &Expr{Kind: String, Tokens: tokens}
	var parts []*Expr
	for _, token := range tokens {
		content, prefix := token.Content()
		if !strings.Contains(prefix, "r") && strings.Contains(content, `\`) {
			content = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", "\\\n", "").Replace(content)
		}
		for strings.Contains(prefix, "f") && strings.Contains(content, "{") {
			before, rest, _ := strings.Cut(content, "{")
			field, after, _ := strings.Cut(rest, "}")
			e.Kind, content = Format, after
			parts = append(parts, &Expr{Kind: String, Text: before}, ParseExpr(Tokens(field)))
		}
		parts = append(parts, &Expr{Kind: String, Text: content})
		e.Text += content
	}
	if e.Kind == Format {
		e.Text, e.Items = "", parts
	}
	return e
}

// HasBrackets reports whether the expression is a list, or a tuple in brackets of its own.
func (e *Expr) HasBrackets() bool {
	return e.Kind == List || e.Kind == Tuple && indexOutside(e.Tokens, ",") < 0
}
