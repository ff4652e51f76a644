package pycode

import (
	"iter"
	"slices"
	"strings"
)

const (
	byteOrderMark = "\uFEFF"
	// maxIndents is Python's own limit on nested blocks.
	maxIndents = 100
)

// Statement is a simple statement, or one clause of a compound one: an else follows its if as a statement of its own.
type Statement struct {
	// Tokens is never empty. A clause's ends before its colon.
	Tokens []Token
	// Body is nil for a simple statement.
	Body   []*Statement
	Indent string
	// Inline says that it stands after a colon or a semicolon, and so does not start its line.
	Inline bool
	// End is the offset after the last line of the statement and its body, the line break included.
	End int
}

// Line returns the line on which the statement starts.
func (s *Statement) Line() int { return s.Tokens[0].Line }

// Keyword returns the first word, or the one after async.
func (s *Statement) Keyword() string {
	if s.Tokens[0].Text == "async" && len(s.Tokens) > 1 {
		return s.Tokens[1].Text
	}
	return s.Tokens[0].Text
}

// Continues reports whether the clause belongs to the one before it.
func (s *Statement) Continues() bool {
	return slices.Contains([]string{"elif", "else", "except", "finally"}, s.Keyword())
}

// Mentions reports whether the statement or its body has this name, other than as an attribute.
func (s *Statement) Mentions(name string) bool {
	for inner := range Walk([]*Statement{s}) {
		for i, token := range inner.Tokens {
			if token.Text == name && (i == 0 || inner.Tokens[i-1].Text != ".") {
				return true
			}
		}
	}
	return false
}

// Walk yields every statement at any depth, in the order of the text.
func Walk(body []*Statement) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) { walk(body, yield) }
}

func walk(body []*Statement, yield func(*Statement) bool) bool {
	for _, s := range body {
		if !yield(s) || !walk(s.Body, yield) {
			return false
		}
	}
	return true
}

// Parse returns a module's statements. It returns what it could read even along with a *SyntaxError.
func Parse(text string) ([]*Statement, error) {
	p := parser{lexer: lexer{text: text, line: 1, at: len(text) - len(strings.TrimPrefix(text, byteOrderMark))}}
	p.advance()
	var module []*Statement
	for p.ahead.tokens != nil {
		if p.ahead.indent != "" {
			p.failAhead("the indentation matches no block")
		}
		module = append(module, p.block(0)...)
	}
	return module, p.err
}

type parser struct {
	lexer
	// ahead is the next line that has tokens, or has none at the end of the text.
	ahead logicalLine
}

func (p *parser) advance() {
	for p.ahead = p.next(); p.ahead.tokens == nil && p.at < len(p.text); {
		p.ahead = p.next()
	}
}

func (p *parser) failAhead(message string) {
	if p.err == nil {
		p.err = &SyntaxError{p.ahead.tokens[0].Line, message}
	}
}

func (p *parser) block(depth int) (body []*Statement) {
	for indent := p.ahead.indent; p.ahead.tokens != nil && p.ahead.indent == indent; {
		line := p.ahead
		p.advance()
		colon := colonOf(line.tokens)
		if colon < 0 {
			body = append(body, simpleStatements(line, line.tokens, false)...)
			continue
		}
		clause := &Statement{Tokens: line.tokens[:colon], Indent: indent, End: line.end, Body: simpleStatements(line, line.tokens[colon+1:], true)}
		if clause.Body == nil && p.ahead.tokens != nil && len(p.ahead.indent) > len(indent) && depth < maxIndents {
			clause.Body = p.block(depth + 1)
		}
		if clause.Body != nil {
			clause.End = clause.Body[len(clause.Body)-1].End
		} else if p.err == nil {
			p.err = &SyntaxError{clause.Line(), "a block has no statements"}
		}
		body = append(body, clause)
	}
	return body
}

// colonOf returns where a clause's head ends, or -1 if the line starts none.
func colonOf(tokens []Token) int {
	switch tokens[0].Text {
	case "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class", "async":
		return indexOutside(tokens, ":")
	case "match", "case": // also names, which an annotation can follow
		if at := indexOutside(tokens, ":"); at > 1 && tokens[1].Text != "." && indexOutside(tokens[:at], "=") < 0 {
			return at
		}
	}
	return -1
}

func simpleStatements(line logicalLine, tokens []Token, inline bool) (found []*Statement) {
	for _, part := range splitOutside(tokens, ";") {
		if len(part) > 0 {
			found = append(found, &Statement{Tokens: part, Indent: line.indent, Inline: inline || found != nil, End: line.end})
		}
	}
	return found
}

// outside yields the index of each token that no bracket encloses, and leaves out a lambda's parameters and colon.
func outside(tokens []Token) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth, lambdas := 0, 0
		for i, token := range tokens {
			if isCloser(token) {
				depth--
			}
			if depth == 0 && lambdas == 0 && !yield(i) {
				return
			}
			switch {
			case token.Text == "(" || token.Text == "[" || token.Text == "{":
				depth++
			case depth == 0 && token.Text == "lambda":
				lambdas++
			case depth == 0 && token.Text == ":" && lambdas > 0:
				lambdas--
			}
		}
	}
}

func isCloser(token Token) bool { return token.Text == ")" || token.Text == "]" || token.Text == "}" }

func indexOutside(tokens []Token, texts ...string) int {
	for i := range outside(tokens) {
		if slices.Contains(texts, tokens[i].Text) {
			return i
		}
	}
	return -1
}

func splitOutside(tokens []Token, separator string) (parts [][]Token) {
	start := 0
	for i := range outside(tokens) {
		if tokens[i].Text == separator {
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	return append(parts, tokens[start:])
}

// Assignment is a statement such as a = b = 1, a: int = 1 or a += 1.
type Assignment struct {
	Targets []*Expr
	// Operator is "=", "+=" and so on.
	Operator string
	Value    *Expr
}

// Assignment returns the statement as one, if it is.
func (s *Statement) Assignment() (found Assignment, ok bool) {
	at := indexOutside(s.Tokens, "=", "+=", "-=", "*=", "/=", "//=", "%=", "|=", "&=", "^=", "@=", "**=", "<<=", ">>=")
	if at < 0 || s.Body != nil {
		return found, false
	}
	found.Operator = s.Tokens[at].Text
	parts := splitOutside(s.Tokens, found.Operator)
	for _, target := range parts[:len(parts)-1] {
		found.Targets = append(found.Targets, ParseExpr(splitOutside(target, ":")[0]))
	}
	found.Value = ParseExpr(parts[len(parts)-1])
	return found, true
}

// ArgumentFor returns the keyword argument of a call, in the statement, that is of one of these
// names or is given one first, as in f(keyword=1) and add(f, keyword=1). It is nil if there is none.
func (s *Statement) ArgumentFor(keyword string, names []string) (found *Expr) {
	code := ParseExpr(s.Tokens[map[bool]int{true: 1}[s.Keyword() == "return"]:])
	if assignment, assigns := s.Assignment(); assigns {
		code = assignment.Value
	}
	isNamed := func(e *Expr) bool { return slices.Contains(names, strings.Split(e.Dotted(), ".")[0]) }
	code.Inspect(func(call *Expr) {
		for _, argument := range call.Arguments {
			if argument.Keyword == keyword && (isNamed(call.X) || isNamed(call.Arguments[0].Value)) {
				found = argument.Value
			}
		}
	})
	return found
}

// Definition returns the name after def or class, with the parameters or the bases. A parameter's
// Keyword is its name, with any stars, and its Value the default or nil.
func (s *Statement) Definition() (name string, parameters []Argument) {
	tokens := s.Tokens[slices.IndexFunc(s.Tokens, func(t Token) bool { return t.Text == s.Keyword() })+1:]
	if len(tokens) == 0 {
		return "", nil
	}
	open, end := indexOutside(tokens, "("), indexOutside(tokens, ")")
	if open < 0 || end < open {
		return tokens[0].Text, nil
	}
	if s.Keyword() == "class" {
		return tokens[0].Text, arguments(tokens[open+1 : end])
	}
	for _, part := range splitOutside(tokens[open+1:end], ",") {
		sides := splitOutside(part, "=")
		parameter := Argument{Keyword: joined(splitOutside(sides[0], ":")[0])}
		if len(sides) > 1 {
			parameter.Value = ParseExpr(sides[1])
		}
		if parameter.Keyword != "" && parameter.Keyword != "/" {
			parameters = append(parameters, parameter)
		}
	}
	return tokens[0].Text, parameters
}

func joined(tokens []Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.Text)
	}
	return text.String()
}
