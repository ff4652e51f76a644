package pycode

import (
	"slices"
	"strings"
)

// Anchor names a statement by its code, so that it is found again in the file's raw bytes, or after lines have moved.
type Anchor struct {
	Code string
	// Earlier counts the statements of the same code before it.
	Earlier int
}

// Code returns the statement's tokens, without its body, comments or layout.
func (s *Statement) Code() string {
	texts := make([]string, len(s.Tokens))
	for i, token := range s.Tokens {
		texts[i] = strings.ReplaceAll(token.Text, "\r", "")
	}
	return strings.Join(texts, " ")
}

// AnchorOf returns the anchor of one of a module's statements.
func AnchorOf(module []*Statement, wanted *Statement) Anchor {
	anchor := Anchor{Code: wanted.Code()}
	for s := range Walk(module) {
		if s == wanted {
			break
		}
		if s.Code() == anchor.Code {
			anchor.Earlier++
		}
	}
	return anchor
}

// Find returns the statement, or nil.
func (a Anchor) Find(module []*Statement) *Statement {
	for s := range Walk(module) {
		if s.Code() == a.Code {
			if a.Earlier--; a.Earlier < 0 {
				return s
			}
		}
	}
	return nil
}

// Rest returns a statement with those that follow it in its block.
func Rest(block []*Statement, s *Statement) []*Statement {
	if at := slices.Index(block, s); at >= 0 {
		return block[at:]
	}
	for _, outer := range block {
		if rest := Rest(outer.Body, s); rest != nil {
			return rest
		}
	}
	return nil
}

// Whole returns the statements that make one with the first of these: what a decorator decorates,
// and the later clauses of an if or a try.
func Whole(statements []*Statement) []*Statement {
	length := 1
	for length < len(statements) && (statements[length].Continues() || statements[length-1].Keyword() == "@") {
		length++
	}
	return statements[:length]
}
