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
	List               // Items
	Tuple              // Items
	Dict               // Items
	Attribute          // X.Text
	Call               // X(Items)
	Index              // X[Y]
	Binary             // X Text Y, for or, +, -, / and %; a formatted string is the sum of its parts
	Choice             // X if Items[0] else Y
	Starred            // *X or **X
)

// Expr is an expression.
type Expr struct {
	Kind  ExprKind
	Text  string
	X, Y  *Expr
	Items []*Expr
	// Key is set for an item of a dictionary, and is a String for a keyword argument.
	Key *Expr
	// Tokens are those that it was read from. A list's has its brackets.
	Tokens []Token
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

// HasBrackets reports whether the expression is a list, or a tuple in brackets of its own.
func (e *Expr) HasBrackets() bool {
	return e.Kind == List || e.Kind == Tuple && indexOutside(e.Tokens, ",") < 0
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
	case first == "*" || first == "**":
		e.Kind, e.X = Starred, ParseExpr(tokens[1:])
	case condition > 0 && otherwise > condition:
		e.Kind, e.X, e.Y = Choice, ParseExpr(tokens[:condition]), ParseExpr(tokens[otherwise+1:])
		e.Items = []*Expr{{Tokens: tokens[condition+1 : otherwise]}}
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
	at := lastOutside(e.Tokens, operators...)
	if at > 0 {
		e.Kind, e.Text, e.X, e.Y = Binary, e.Tokens[at].Text, ParseExpr(e.Tokens[:at]), ParseExpr(e.Tokens[at+1:])
	}
	return at > 0
}

// primary reads an atom with the attributes, calls and indexes that follow it.
func primary(tokens []Token) *Expr {
	e, last := &Expr{Tokens: tokens}, len(tokens)-1
	switch open := lastOutside(tokens, "(", "[", "{"); {
	case !slices.ContainsFunc(tokens, func(t Token) bool { return t.Kind != Quoted }):
		return stringOf(tokens)
	case last > 0 && tokens[0].Text == "await":
		return primary(tokens[1:])
	case last == 0 && tokens[0].Kind == Word:
		e.Kind, e.Text = Name, tokens[0].Text
	case last > 1 && tokens[last-1].Text == ".":
		e.Kind, e.X, e.Text = Attribute, primary(tokens[:last-1]), tokens[last].Text
	case open < 0 || !isCloser(tokens[last]):
	case open == 0:
		return enclosed(tokens)
	case tokens[open].Text == "(":
		e.Kind, e.X, e.Items = Call, primary(tokens[:open]), items(tokens[open+1:last])
	default:
		e.Kind, e.X, e.Y = Index, primary(tokens[:open]), ParseExpr(tokens[open+1:last])
	}
	return e
}

// CallsIn returns the outermost calls among tokens of any form, such as a condition's, up to the first lambda.
func CallsIn(tokens []Token) (calls []*Expr) {
	for start := 0; start < len(tokens) && len(tokens) <= maxTokens && tokens[start].Text != "lambda"; start++ {
		if tokens[start].Kind != Word || isKeyword(tokens[start].Text) || start > 0 && tokens[start-1].Text == "." {
			continue
		}
		if length := callLength(tokens[start:]); length > 0 {
			if call := primary(tokens[start : start+length]); call.Kind == Call {
				calls = append(calls, call)
			}
			start += length - 1
		}
	}
	return calls
}

// isKeyword knows those that a bracket can follow without making a call.
func isKeyword(word string) bool {
	return slices.Contains([]string{"and", "or", "not", "in", "is", "if", "else", "for", "as", "with", "await", "yield"}, word)
}

// callLength counts the tokens from a name to the end of the last call that is chained to it. It is 0 if there is none.
func callLength(tokens []Token) (length int) {
	for at := 1; at < len(tokens); {
		switch tokens[at].Text {
		case ".":
			at += 2
		case "(", "[":
			end := indexOutside(tokens[at:], ")", "]")
			if end < 0 {
				return length
			}
			if at += end + 1; tokens[at-1].Text == ")" {
				length = at
			}
		default:
			return length
		}
	}
	return length
}

func enclosed(tokens []Token) *Expr {
	e, inside := &Expr{Tokens: tokens}, tokens[1:len(tokens)-1]
	switch bracket := tokens[0].Text; {
	case indexOutside(inside, "for") >= 0:
	case bracket == "[":
		e.Kind, e.Items = List, items(inside)
	case bracket == "{":
		e.Kind, e.Items = Dict, items(inside)
	case len(inside) > 0 && indexOutside(inside, ",") < 0:
		return ParseExpr(inside)
	default:
		e.Kind, e.Items = Tuple, items(inside)
	}
	return e
}

// items reads what is between the brackets of a list, a dictionary or a call.
func items(tokens []Token) (found []*Expr) {
	for _, part := range splitOutside(tokens, ",") {
		if len(part) == 0 {
			continue
		}
		afterKey := indexOutside(part, "=", ":")
		item := ParseExpr(part[afterKey+1:])
		if afterKey > 0 && part[afterKey].Text == "=" {
			item.Key = &Expr{Kind: String, Text: part[0].Text}
		} else if afterKey > 0 {
			item.Key = ParseExpr(part[:afterKey])
		}
		found = append(found, item)
	}
	return found
}

// stringOf joins strings that stand side by side.
func stringOf(tokens []Token) *Expr {
	// Plain text goes on in the last String of the sum.
	last := &Expr{Kind: String}
	sum := last
	for _, token := range tokens {
		content, prefix := token.Content()
		if !strings.Contains(prefix, "r") && strings.Contains(content, `\`) {
			content = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", "\\\n", "").Replace(content)
		}
		for strings.Contains(prefix, "f") && strings.Contains(content, "{") {
			before, rest, _ := strings.Cut(content, "{")
			field, after, _ := strings.Cut(rest, "}")
			last.Text += before
			last, content = &Expr{Kind: String}, after
			sum = plus(plus(sum, ParseExpr(Tokens(field))), last)
		}
		last.Text += content
	}
	sum.Tokens = tokens
	return sum
}

func plus(x, y *Expr) *Expr { return &Expr{Kind: Binary, Text: "+", X: x, Y: y} }
