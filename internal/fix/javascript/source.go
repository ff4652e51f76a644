// Package javascript edits JavaScript and TypeScript by splicing a file's own bytes. It knows no
// framework: the caller names the entry, the list or the export.
//
// source.go applies splices, and proves each edit by parsing it again and comparing it with the old
// syntax. positions.go finds places among the tokens of package script, and style.go follows the
// file's way of writing. Each other file is one kind of edit. Errors are worded to follow the file's name.
package javascript

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

const byteOrderMark = "\uFEFF"

var errUnproved = errors.New("would not keep its syntax under the edit")

// Source is a parsed JavaScript or TypeScript file, opened for one edit.
type Source struct {
	ctx        context.Context
	mark, text string
	module     *script.Module
	// all has the comments too; code has not.
	all, code []script.Token
	style     Style
	// imports are the lines that the edit has turned out to need. importNote is "", or the comment above each.
	imports    []string
	importNote string
}

// Open parses a file. What the file does not show of its style is taken from around.
func Open(ctx context.Context, name string, content []byte, around Style) (*Source, error) {
	if slices.Contains(content, 0) {
		return nil, errors.New("is not UTF-8")
	}
	s := &Source{ctx: ctx, text: string(content)}
	if rest, marked := strings.CutPrefix(s.text, byteOrderMark); marked {
		s.mark, s.text = byteOrderMark, rest
	}
	var err error
	if s.module, err = script.Parse(ctx, name, s.text); err != nil {
		return nil, fmt.Errorf("cannot be parsed (%w)", err)
	}
	s.all = s.module.Tokens()
	s.code = slices.DeleteFunc(slices.Clone(s.all), script.Token.IsComment)
	s.style = around.following(s.text, s.code)
	return s, nil
}

type splice = textfile.Splice

// proved makes an edit that may add statements, changes at most that many, and must make holds true.
func (s *Source) proved(changed int, holds func(edited *Source) bool, splices ...splice) ([]byte, error) {
	if s.imports != nil {
		splices = append([]splice{s.withImports(s.imports)}, splices...)
	}
	text, ok := textfile.Spliced(s.text, splices)
	content := []byte(s.mark + text)
	edited, err := Open(s.ctx, s.module.Path, content, s.style)
	if !ok || err != nil || !s.keeps(edited, changed) || !holds(edited) {
		return nil, errUnproved
	}
	return content, nil
}

// changed is for an edit of one statement, whose effect is for the caller to prove.
func (s *Source) changed(splices ...splice) ([]byte, error) {
	return s.proved(1, func(*Source) bool { return true }, splices...)
}

// added is for an edit that only inserts.
func (s *Source) added(changed int, holds func(*script.Module) bool, splices ...splice) ([]byte, error) {
	return s.proved(changed, func(edited *Source) bool { return s.onlyAdds(edited) && holds(edited.module) }, splices...)
}

func (s *Source) statements() (codes []string) {
	for _, statement := range s.module.AST.List {
		codes = append(codes, script.Code(statement))
	}
	return codes
}

// keeps reports whether edited has all of the file's statements but the few that were meant to change, in their order.
func (s *Source) keeps(edited *Source, changed int) bool {
	rest := edited.statements()
	for _, statement := range s.statements() {
		if at := slices.Index(rest, statement); at >= 0 {
			rest = rest[at+1:]
		} else if changed--; changed < 0 {
			return false
		}
	}
	return true
}

// onlyAdds reports whether all of the file's code is still in edited, token by token.
func (s *Source) onlyAdds(edited *Source) bool {
	rest := script.Tokens(script.Code(edited.module.AST))
	for _, token := range script.Tokens(script.Code(s.module.AST)) {
		at := slices.IndexFunc(rest, func(other script.Token) bool { return other.Text == token.Text })
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}

func count(tree js.INode, matches func(js.INode) bool) (found int) {
	for node := range script.Nodes(tree) {
		if matches(node) {
			found++
		}
	}
	return found
}

// isCallOf reports whether expr is name(…).
func isCallOf(expr js.IExpr, name string) bool {
	call, ok := expr.(*js.CallExpr)
	return ok && script.IsName(call.X, name)
}
