package script

import (
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Token is a word, a literal, a mark or a comment of source code as it was written.
type Token struct {
	Kind js.TokenType
	Text string
	// Start is its offset in the source.
	Start int
	// StartsLine says that only space and comments come between it and a line end.
	StartsLine bool
}

// End returns the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// IsComment reports whether the token is no code.
func (t Token) IsComment() bool {
	return t.Kind == js.CommentToken || t.Kind == js.CommentLineTerminatorToken
}

// IsWord reports whether the token is a name or a keyword.
func (t Token) IsWord() bool { return js.IsIdentifierName(t.Kind) }

// Nesting is 1 for a token that opens a bracket, -1 for one that closes it, and else 0.
func (t Token) Nesting() int {
	switch t.Kind {
	case js.OpenBraceToken, js.OpenParenToken, js.OpenBracketToken, js.TemplateStartToken:
		return 1
	case js.CloseBraceToken, js.CloseParenToken, js.CloseBracketToken, js.TemplateEndToken:
		return -1
	default:
		return 0
	}
}

// EndsValue reports whether an expression can end with the token.
func (t Token) EndsValue() bool {
	return t.Nesting() < 0 || js.IsIdentifier(t.Kind) || js.IsNumeric(t.Kind) || t.Kind == js.StringToken || t.Kind == js.TemplateToken ||
		t.Kind == js.RegExpToken || slices.Contains([]string{"this", "true", "false", "null", "++", "--"}, t.Text)
}

// maxLexErrors ends the reading of what is no code at all. The lexer takes linear time to word each error.
const maxLexErrors = 200

// Tokens splits JavaScript, TypeScript or JSX without a grammar, so it takes any text in linear
// time. It can misread the rest of a line of JSX text, and what it cannot read it leaves out.
func Tokens(source string) []Token { return tokensOf(source, false) }

// Tokens returns those of m's source. In JSX, each stretch of text is one token.
func (m *Module) Tokens() []Token {
	return tokensOf(m.positions.source, optionsFor(m.Path).Loader != api.LoaderTS)
}

func tokensOf(source string, hasJSX bool) []Token {
	tokens := make([]Token, 0, len(source)/4) // about what written code has
	input := parse.NewInputString(source)
	if rest, isProgram := strings.CutPrefix(source, "#!"); isProgram { // that line is a comment
		input = parse.NewInputString("//" + rest)
	}
	lexer := js.NewLexer(input)
	var last Token
	var jsx markup
	for startsLine, errors := true, 0; input.Offset() < len(source) && errors < maxLexErrors; {
		start := input.Offset()
		kind, length := jsx.next(source[start:])
		if length > 0 {
			input.Move(length)
			input.Skip()
		} else if kind, _ = lexer.Next(); (kind == js.DivToken || kind == js.DivEqToken) && !last.EndsValue() && last.Kind != js.LtToken {
			kind, _ = lexer.RegExp()
		}
		switch kind {
		case js.ErrorToken:
			input.Move(start + 1 - input.Offset())
			input.Skip()
			errors++
		case js.WhitespaceToken:
		case js.LineTerminatorToken:
			startsLine = true
		default:
			token := Token{kind, source[start:min(input.Offset(), len(source))], start, startsLine}
			if tokens = append(tokens, token); hasJSX {
				jsx.follow(tokens, source[token.End():])
			}
			if startsLine = token.IsComment() && (startsLine || kind == js.CommentLineTerminatorToken); !token.IsComment() {
				last = token
			}
		}
	}
	return tokens
}
