package pycode

import (
	"fmt"
	"slices"
	"strings"
)

// Python's own limits on open brackets and on nested blocks. They bound the recursion.
const (
	maxNesting = 200
	maxIndents = 100
)

// Parse returns a module's statements. Its error is the first place where the text cannot be
// Python, and comes with all that could be read.
func Parse(text string) (module []*Statement, err error) {
	p := parser{text: text, line: 1, at: len(text) - len(strings.TrimPrefix(text, "\uFEFF"))}
	for p.advance(); p.ahead != nil; {
		if p.ahead.Indent != "" {
			p.fail(p.ahead.Line(), "the indentation matches no block")
		}
		module = append(module, p.block(0)...)
	}
	link(module)
	return module, p.err
}

// Tokens returns those of the text's first logical line.
func Tokens(text string) []Token {
	p := parser{text: text, line: 1}
	return p.logicalLine()
}

type parser struct {
	text     string
	at, line int
	// brackets has what closes each one that is open.
	brackets []byte
	// ahead is the next logical line that has tokens, whole; nil at the end of the text.
	ahead *Statement
	err   error
	// scratch collects a line's tokens, so that the line itself is allocated once.
	scratch []Token
}

func (p *parser) fail(line int, message string) {
	if p.err == nil {
		p.err = fmt.Errorf("line %d: %s", line, message)
	}
}

func (p *parser) advance() {
	for p.ahead = nil; p.ahead == nil && p.at < len(p.text); {
		rest := p.text[p.at:]
		if tokens := p.logicalLine(); len(tokens) > 0 {
			p.ahead = &Statement{Tokens: tokens, Indent: rest[:len(rest)-len(strings.TrimLeft(rest, " \t"))], End: p.at}
		}
	}
}

func (p *parser) block(depth int) (body []*Statement) {
	for indent := p.ahead.Indent; p.ahead != nil && p.ahead.Indent == indent; {
		line := p.ahead
		p.advance()
		colon := colonOf(line.Tokens)
		if colon < 0 {
			body = append(body, simpleStatements(line, 0)...)
			continue
		}
		line.Body = simpleStatements(line, colon+1)
		line.Tokens = line.Tokens[:colon]
		if line.Body == nil && p.ahead != nil && len(p.ahead.Indent) > len(indent) && depth < maxIndents {
			line.Body = p.block(depth + 1)
		}
		if line.Body != nil {
			line.End = line.Body[len(line.Body)-1].End
		} else {
			p.fail(line.Line(), "a block has no statements")
		}
		body = append(body, line)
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

// simpleStatements returns those that a line has from this token on.
func simpleStatements(line *Statement, from int) (found []*Statement) {
	for _, part := range splitOutside(line.Tokens[from:], ";") {
		if len(part) > 0 {
			found = append(found, &Statement{Tokens: part, Indent: line.Indent, Inline: from > 0 || found != nil, End: line.End})
		}
	}
	return found
}

func link(block []*Statement) {
	for i, s := range block {
		if i > 0 {
			block[i-1].Next = s
		}
		link(s.Body)
	}
}

// logicalLine reads what brackets and backslashes make of one or more lines of text, with its line break.
func (p *parser) logicalLine() []Token {
	p.scratch = p.scratch[:0]
	for p.at < len(p.text) {
		switch rest := p.text[p.at:]; rest[0] {
		case ' ', '\t', '\f':
			p.at++
		case '#':
			comment, _, _ := strings.Cut(rest, "\n")
			comment, _, _ = strings.Cut(comment, "\r")
			p.at += len(comment)
		case '\\':
			p.skip(1 + lineBreakAt(rest[1:]))
		case '\r', '\n':
			p.skip(lineBreakAt(rest))
			if len(p.brackets) == 0 {
				return slices.Clone(p.scratch)
			}
		default:
			kind, length := p.token(rest)
			p.scratch = append(p.scratch, Token{kind, rest[:length], p.at, p.line})
			p.skip(length)
		}
	}
	if len(p.brackets) > 0 {
		p.fail(p.line, "a bracket is never closed")
	}
	return slices.Clone(p.scratch)
}

func (p *parser) skip(length int) {
	p.line += strings.Count(p.text[p.at:p.at+length], "\n")
	p.at += length
}

func (p *parser) token(rest string) (TokenKind, int) {
	word := 0
	for word < len(rest) && inWord(rest[word]) {
		word++
	}
	if prefix := rest[:word]; word <= 2 && quoteAt(rest[word:]) != "" && strings.Trim(prefix, "rbuftRBUFT") == "" {
		length, closed := stringLength(rest[word:], strings.ContainsAny(prefix, "ftFT"), 0)
		if !closed {
			p.fail(p.line, "a string is never closed")
		}
		return Quoted, word + length
	}
	if word > 0 {
		return Word, word
	}
	p.count(rest[0])
	length := 1
	if len(rest) > 1 && (rest[1] == rest[0] && strings.IndexByte("*/<>", rest[0]) >= 0 || rest[:2] == "->") {
		length = 2
	}
	if len(rest) > length && rest[length] == '=' && strings.IndexByte("+-*/%&|^@<>=!:", rest[0]) >= 0 {
		length++
	}
	return Operator, length
}

func (p *parser) count(c byte) {
	last := len(p.brackets) - 1
	switch opens := strings.IndexByte("([{", c); {
	case opens >= 0:
		if p.brackets = append(p.brackets, ")]}"[opens]); len(p.brackets) > maxNesting {
			p.fail(p.line, "too many brackets are open")
		}
	case strings.IndexByte(")]}", c) < 0:
	case last < 0:
		p.fail(p.line, "a bracket closes nothing")
	default:
		if p.brackets[last] != c {
			p.fail(p.line, "a bracket closes one of another kind")
		}
		p.brackets = p.brackets[:last]
	}
}

// inWord takes every byte past ASCII for a letter, which holds in any encoding that Python source is saved in.
func inWord(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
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
