// Package pycode reads Python source without running it, and keeps the byte position of everything.
//
// tokens.go splits the text into logical lines of tokens, statements.go nests those by their
// indentation, imports.go reads import statements, and expressions.go reads as much of an
// expression as settings and calls need. Nothing here fails on code that it does not understand.
package pycode

import (
	"fmt"
	"strings"
)

// maxNesting is Python's own limit on open brackets. It bounds the recursion over an expression.
const maxNesting = 200

// TokenKind tells tokens apart.
type TokenKind int

// The kinds. A number is a Word, and a bracket an Operator.
const (
	Word TokenKind = iota
	Quoted
	Operator
)

// Token is a piece of the source, as written: a string has its prefix and quotes.
type Token struct {
	Kind TokenKind
	Text string
	// Start counts bytes, and Line counts from 1.
	Start, Line int
}

// End returns the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Content returns what is between a string's quotes, with escapes as written, and its prefix in lower case.
func (t Token) Content() (content, prefix string) {
	at := strings.IndexAny(t.Text, `"'`)
	if t.Kind != Quoted {
		return "", ""
	}
	quote := quoteAt(t.Text[at:])
	return strings.TrimSuffix(t.Text[at+len(quote):], quote), strings.ToLower(t.Text[:at])
}

// SyntaxError is the first place where the text cannot be Python.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// logicalLine is what brackets and backslashes make of one or more lines of text.
type logicalLine struct {
	indent string
	tokens []Token
	// end is the offset after its line break.
	end int
}

type lexer struct {
	text     string
	at, line int
	brackets []byte
	err      error
}

func (l *lexer) fail(message string) {
	if l.err == nil {
		l.err = &SyntaxError{l.line, message}
	}
}

func (l *lexer) skip(length int) {
	l.line += strings.Count(l.text[l.at:l.at+length], "\n")
	l.at += length
}

// next returns a line without tokens for a blank one or a comment.
func (l *lexer) next() (line logicalLine) {
	rest := l.text[l.at:]
	line.indent = rest[:len(rest)-len(strings.TrimLeft(rest, " \t"))]
	for l.at < len(l.text) {
		switch rest = l.text[l.at:]; {
		case rest[0] == '#':
			l.skip(lengthBefore(rest, "\r\n"))
		case rest[0] == '\\':
			l.skip(1 + lineBreakAt(rest[1:]))
		case lineBreakAt(rest) > 0 && len(l.brackets) == 0:
			l.skip(lineBreakAt(rest))
			line.end = l.at
			return line
		case strings.IndexByte(" \t\f\r\n", rest[0]) >= 0:
			l.skip(1)
		default:
			kind, length := l.token(rest)
			line.tokens = append(line.tokens, Token{kind, rest[:length], l.at, l.line})
			l.skip(length)
		}
	}
	if len(l.brackets) > 0 {
		l.fail("a bracket is never closed")
	}
	line.end = l.at
	return line
}

func (l *lexer) token(rest string) (TokenKind, int) {
	word := 0
	for word < len(rest) && inWord(rest[word]) {
		word++
	}
	if prefix := strings.ToLower(rest[:min(word, 3)]); word <= 2 && strings.Trim(prefix, "rbuft") == "" && quoteAt(rest[word:]) != "" {
		length, closed := stringLength(rest[word:], strings.ContainsAny(prefix, "ft"), 0)
		if !closed {
			l.fail("a string is never closed")
		}
		return Quoted, word + length
	}
	if word > 0 {
		return Word, word
	}
	l.count(rest[0])
	length := 1
	if len(rest) > 1 && (rest[1] == rest[0] && strings.IndexByte("*/<>", rest[0]) >= 0 || rest[:2] == "->") {
		length = 2
	}
	if len(rest) > length && rest[length] == '=' && strings.IndexByte("+-*/%&|^@<>=!:", rest[0]) >= 0 {
		length++
	}
	return Operator, length
}

func (l *lexer) count(c byte) {
	last := len(l.brackets) - 1
	switch opens := strings.IndexByte("([{", c); {
	case opens >= 0:
		if l.brackets = append(l.brackets, ")]}"[opens]); len(l.brackets) > maxNesting {
			l.fail("too many brackets are open")
		}
	case strings.IndexByte(")]}", c) < 0:
	case last < 0:
		l.fail("a bracket closes nothing")
	default:
		if l.brackets[last] != c {
			l.fail("a bracket closes one of another kind")
		}
		l.brackets = l.brackets[:last]
	}
}

// inWord takes every byte past ASCII for a letter, which holds in any encoding that Python source is saved in.
func inWord(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func lengthBefore(text, stops string) int {
	if at := strings.IndexAny(text, stops); at >= 0 {
		return at
	}
	return len(text)
}

func lineBreakAt(text string) int {
	switch {
	case strings.HasPrefix(text, "\r\n"):
		return 2
	case text != "" && (text[0] == '\n' || text[0] == '\r'):
		return 1
	}
	return 0
}

func quoteAt(text string) string {
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if strings.HasPrefix(text, quote) {
			return quote
		}
	}
	return ""
}

// stringLength reads the string that starts text. From Python 3.12, the braces of a formatted one
// can hold strings in the same quotes, and line breaks.
func stringLength(text string, formatted bool, depth int) (length int, closed bool) {
	quote, braces := quoteAt(text), 0
	for i := len(quote); i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && !strings.HasPrefix(text[i+1:], "{"):
			i += max(1, lineBreakAt(text[i+1:]))
		case braces > 0 && depth < maxNesting && quoteAt(text[i:]) != "":
			if inner, isString := stringLength(text[i:], text[i-1]|0x20 == 'f', depth+1); isString {
				i += inner - 1
			} else {
				formatted, braces, i = false, 0, i-1
			}
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote), true
		case formatted && braces == 0 && strings.HasPrefix(text[i:], "{{"):
			i++
		case formatted && c == '{':
			braces++
		case braces > 0 && c == '}':
			braces--
		case c == '\n' && len(quote) == 1 && braces == 0:
			return i, false
		}
	}
	return len(text), false
}

// Tokens returns those of the text's first logical line.
func Tokens(text string) []Token {
	l := lexer{text: text, line: 1}
	return l.next().tokens
}
