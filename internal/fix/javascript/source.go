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

// Source is a parsed JavaScript or TypeScript file.
type Source struct {
	ctx        context.Context
	name       string
	mark, text string
	tree       *script.File
	// all has the comments too; code has not.
	all, code []script.Token
	style     Style
	// importNote is "", or the comment above a new import.
	importNote string
}

// Open parses a file. What the file does not show of its style is taken from around.
func Open(ctx context.Context, name string, content []byte, around Style) (*Source, error) {
	if slices.Contains(content, 0) {
		return nil, errors.New("is not UTF-8")
	}
	s := &Source{ctx: ctx, name: name, text: string(content)}
	if rest, marked := strings.CutPrefix(s.text, byteOrderMark); marked {
		s.mark, s.text = byteOrderMark, rest
	}
	var err error
	if s.tree, err = script.Parse(ctx, name, s.text); err != nil {
		return nil, fmt.Errorf("cannot be parsed (%w)", err)
	}
	s.all = script.Tokens(s.text)
	s.code = slices.DeleteFunc(slices.Clone(s.all), script.Token.IsComment)
	s.style = around.following(s.text, s.code)
	return s, nil
}

type splice = textfile.Splice

// spliced returns the file after the splices, parsed again.
func (s *Source) spliced(splices []splice) (*Source, error) {
	text, ok := textfile.Spliced(s.text, splices)
	if !ok {
		return nil, errUnproved
	}
	edited, err := Open(s.ctx, s.name, []byte(s.mark+text), s.style)
	if err != nil {
		return nil, errUnproved
	}
	return edited, nil
}

func (s *Source) bytes() []byte { return []byte(s.mark + s.text) }

func (s *Source) statements() (codes []string) {
	for _, statement := range s.tree.AST.List {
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
	rest := script.Tokens(script.Code(edited.tree.AST))
	for _, token := range script.Tokens(script.Code(s.tree.AST)) {
		at := slices.IndexFunc(rest, func(other script.Token) bool { return other.Text == token.Text })
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}

// changed makes an edit that may add statements, and changes at most one.
func (s *Source) changed(splices ...splice) ([]byte, error) {
	edited, err := s.spliced(splices)
	if err != nil || !s.keeps(edited, 1) {
		return nil, errUnproved
	}
	return edited.bytes(), nil
}

// added makes an edit that only inserts, into at most that many statements, and must make holds true.
func (s *Source) added(changed int, holds func(*js.AST) bool, splices ...splice) ([]byte, error) {
	edited, err := s.spliced(splices)
	if err != nil || !s.keeps(edited, changed) || !s.onlyAdds(edited) || !holds(edited.tree.AST) {
		return nil, errUnproved
	}
	return edited.bytes(), nil
}

func count(tree js.INode, matches func(js.INode) bool) (found int) {
	script.Inspect(tree, func(node js.INode) {
		if matches(node) {
			found++
		}
	})
	return found
}
