// Package pycode reads Python source without running it, and keeps the byte position of everything.
//
// parse.go splits the text into the tokens of tokens.go, and nests its logical lines into the statements
// of statements.go. forms.go reads assignments, definitions and imports, and expressions.go as much of an
// expression as settings and calls need. Nothing here fails on code that it does not understand.
package pycode

import (
	"iter"
	"slices"
	"strings"
)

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
	if t.Kind != Quoted {
		return "", ""
	}
	at := strings.IndexAny(t.Text, `"'`)
	quote := quoteAt(t.Text[at:])
	return strings.TrimSuffix(t.Text[at+len(quote):], quote), strings.ToLower(t.Text[:at])
}

// Code returns the tokens with a space between each two. It is the same under any layout and line ends.
func Code(tokens []Token) string { return strings.ReplaceAll(joined(tokens, " "), "\r", "") }

func joined(tokens []Token, separator string) string {
	texts := make([]string, len(tokens))
	for i, token := range tokens {
		texts[i] = token.Text
	}
	return strings.Join(texts, separator)
}

// Mentions reports whether the tokens have this name, other than as an attribute.
func Mentions(tokens []Token, name string) bool {
	for i, token := range tokens {
		if token.Text == name && (i == 0 || tokens[i-1].Text != ".") {
			return true
		}
	}
	return false
}

// outside yields the index of each token with one of these texts that no bracket encloses. It leaves
// out a lambda's parameters and colon.
func outside(tokens []Token, texts ...string) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth, lambdas := 0, 0
		for i, token := range tokens {
			if isCloser(token) {
				depth--
			}
			if depth == 0 && lambdas == 0 && slices.Contains(texts, token.Text) && !yield(i) {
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
	for i := range outside(tokens, texts...) {
		return i
	}
	return -1
}

func lastOutside(tokens []Token, texts ...string) int {
	last := -1
	for i := range outside(tokens, texts...) {
		last = i
	}
	return last
}

func splitOutside(tokens []Token, separator string) (parts [][]Token) {
	start := 0
	for i := range outside(tokens, separator) {
		parts, start = append(parts, tokens[start:i]), i+1
	}
	return append(parts, tokens[start:])
}
