package pycode

import (
	"iter"
	"slices"
	"strings"
)

// Statement is a simple statement, or one clause of a compound one: an else follows its if as a statement of its own.
type Statement struct {
	// Tokens is never empty. A clause's ends before its colon.
	Tokens []Token
	// Body is nil for a simple statement.
	Body []*Statement
	// Next is the one after it in its block, or nil.
	Next   *Statement
	Indent string
	// Inline says that it stands after a colon or a semicolon, and so does not start its line.
	Inline bool
	// End is the offset after the last line of the statement and its body, the line break included.
	End int
	// read is what Value has parsed, since the body of a function may be followed many times.
	read Assignment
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

// Code returns the statement's tokens, without its body, comments or layout.
func (s *Statement) Code() string { return Code(s.Tokens) }

// OnlyForTypes reports whether the clause is one that only a type checker enters.
func (s *Statement) OnlyForTypes() bool {
	return s.Keyword() == "if" && strings.HasSuffix(s.Tokens[len(s.Tokens)-1].Text, "TYPE_CHECKING") && !Mentions(s.Tokens, "not")
}

// Mentions reports whether the statement or its body has this name, other than as an attribute.
func (s *Statement) Mentions(name string) bool {
	return Mentions(s.Tokens, name) || slices.ContainsFunc(s.Body, func(inner *Statement) bool { return inner.Mentions(name) })
}

// Whole returns the statements that make one with this one: what a decorator decorates, and the later
// clauses of an if or a try.
func (s *Statement) Whole() []*Statement {
	whole, continuing := []*Statement{s}, []string{"elif", "else", "except", "finally"}
	for ; s.Next != nil && (s.Keyword() == "@" || slices.Contains(continuing, s.Next.Keyword())); s = s.Next {
		whole = append(whole, s.Next)
	}
	return whole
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

// Anchor names a statement by its code, so that it is found again in the file's raw bytes, or after lines have moved.
type Anchor struct {
	Code string
	// Earlier counts the statements of the same code before it.
	Earlier int
}

// AnchorOf returns the anchor of one of a module's statements.
func AnchorOf(module []*Statement, s *Statement) Anchor {
	return Anchor{s.Code(), slices.Index(withCode(module, s.Code()), s)}
}

// Find returns the statement, or nil.
func (a Anchor) Find(module []*Statement) *Statement {
	if equal := withCode(module, a.Code); 0 <= a.Earlier && a.Earlier < len(equal) {
		return equal[a.Earlier]
	}
	return nil
}

func withCode(module []*Statement, code string) []*Statement {
	return slices.DeleteFunc(slices.Collect(Walk(module)), func(s *Statement) bool { return s.Code() != code })
}
