package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

// Style is how a file is written. The zero value is single quotes, no semicolons, two spaces and LF.
type Style struct {
	quote, indent, lineEnd string
	semicolons             bool
}

// StyleOf reads the style of a file that need not parse.
func StyleOf(content []byte) Style {
	text := string(content)
	return Style{}.following(text, slices.DeleteFunc(script.Tokens(text), script.Token.IsComment))
}

// following returns the style with what the text shows of its own.
func (s Style) following(text string, code []script.Token) Style {
	if strings.Contains(text, "\n") {
		s.lineEnd = textfile.LineEnd(text)
	}
	var quote, indent string
	var with, without int
	for i, token := range code {
		isAttribute := i > 0 && code[i-1].Kind == js.EqToken && code[i-1].End() == token.Start
		if quote == "" && token.Kind == js.StringToken && !isAttribute {
			quote = token.Text[:1]
		}
		if indent == "" && token.StartsLine {
			indent = textfile.IndentAt(text, token.Start)
		}
		switch endsLine := i+1 == len(code) || code[i+1].StartsLine; {
		case endsLine && token.Kind == js.SemicolonToken:
			with++
		case endsLine && (token.Kind == js.StringToken || token.Kind == js.CloseParenToken || js.IsIdentifier(token.Kind)) && (i+1 == len(code) || startsStatement(code[i+1])):
			without++
		}
	}
	if s.quote, s.indent = cmp.Or(quote, s.quote), cmp.Or(indent, s.indent); with+without > 0 {
		s.semicolons = with >= without
	}
	return s
}

func startsStatement(token script.Token) bool {
	return slices.Contains([]string{"import", "export", "const", "let", "function", "return", "if"}, token.Text)
}

func (s Style) newline() string { return cmp.Or(s.lineEnd, "\n") }
func (s Style) step() string    { return cmp.Or(s.indent, "  ") }

// code restyles our own text, which has single quotes, semicolons and two spaces.
func (s Style) code(line string) string {
	bare := strings.TrimLeft(line, " ")
	if !s.semicolons {
		bare = strings.TrimSuffix(bare, ";")
	}
	return strings.Repeat(s.step(), (len(line)-len(strings.TrimLeft(line, " ")))/2) + strings.ReplaceAll(bare, "'", cmp.Or(s.quote, "'"))
}

// statement ends code that holds the user's own text, and so keeps its quotes.
func (s Style) statement(code string) string {
	if s.semicolons {
		return code + ";"
	}
	return code
}

// NewFile returns our own lines in this style.
func (s Style) NewFile(lines []string) []byte {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(s.code(line) + s.newline())
	}
	return []byte(text.String())
}
