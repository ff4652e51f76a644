package script

import (
	"strings"
	"unicode"

	"github.com/tdewolff/parse/v2/js"
)

// mode is what kind of text a part of a file with JSX is.
type mode int

const (
	inCode mode = iota
	inStartTag
	// inOtherTag is an end tag, or the types that a start tag is given.
	inOtherTag
	inChildren
)

// markup follows the nesting of JSX, whose text and attributes are not written as JavaScript is.
type markup struct {
	open []openPart
}

type openPart struct {
	mode mode
	name string // of a start tag
}

func (m *markup) mode() mode {
	if len(m.open) == 0 {
		return inCode
	}
	return m.open[len(m.open)-1].mode
}

// next returns the kind and length of a token at the start of rest that JavaScript's lexer would misread; or the length 0.
func (m *markup) next(rest string) (js.TokenType, int) {
	switch mode, first := m.mode(), rest[0]; {
	case mode == inCode || first == '{' || unicode.IsSpace(rune(first)):
	case first == '<':
		return js.LtToken, 1
	case mode == inChildren: // its text is a value, as a template is
		return js.TemplateToken, len(strings.TrimRight(rest[:max(strings.IndexAny(rest, "<{"), 0)], " \t\r\n"))
	case first == '>':
		return js.GtToken, 1
	case first == '/' && !strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "/*"):
		return js.DivToken, 1
	case first == '"' || first == '\'': // an attribute has no escapes, and may take several lines
		if end := strings.IndexByte(rest[1:], first); end >= 0 {
			return js.StringToken, end + len(`""`)
		}
	}
	return js.ErrorToken, 0
}

// follow takes the last of the tokens, and the source after it.
func (m *markup) follow(tokens []Token, rest string) {
	before := func(n int) Token { return tokens[max(len(tokens)-1-n, 0)] }
	switch mode, kind := m.mode(), before(0).Kind; {
	case kind == js.OpenBraceToken:
		m.open = append(m.open, openPart{mode: inCode})
	case kind == js.CloseBraceToken && len(m.open) > 0, kind == js.GtToken && mode == inOtherTag:
		m.open = m.open[:len(m.open)-1]
	case kind == js.GtToken && mode == inStartTag:
		// The types of an arrow function look like a start tag, but have no end tag.
		if tag := &m.open[len(m.open)-1]; before(1).Kind != js.DivToken && strings.Contains(rest, "</"+tag.name+">") {
			tag.mode = inChildren
		} else {
			m.open = m.open[:len(m.open)-1]
		}
	case kind != js.LtToken:
	case mode == inChildren && strings.HasPrefix(rest, "/"):
		m.open[len(m.open)-1].mode = inOtherTag
	case mode == inStartTag || mode == inOtherTag:
		m.open = append(m.open, openPart{mode: inOtherTag})
	case mode == inChildren || !before(1).EndsValue() && before(2).Text != ".":
		if name := rest[:max(strings.IndexAny(rest, " \t\r\n/<>{"), 0)]; name != "" || strings.HasPrefix(rest, ">") {
			m.open = append(m.open, openPart{inStartTag, name})
		}
	}
}
