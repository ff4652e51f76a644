// Package python edits Python files by splicing their own bytes, so that encoding, line ends and
// comments stay. Every edit is parsed again and compared with the old statements before it is
// returned. Errors are worded to follow the file's name.
//
// source.go has that proof, statements.go adds statements and their imports, and values.go changes
// what is inside one statement.
package python

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"botscent/internal/base/pycode"
	"botscent/internal/base/textfile"
)

var errUnproved = errors.New("would not keep its syntax under the edit")

// Edit returns its splices, and says in the source's outline what they are meant to do. It returns none if it cannot be made.
type Edit func(*source) []textfile.Splice

// source is a parsed file, and the statement that an edit is about.
type source struct {
	text, lineEnd string
	module        []*pycode.Statement
	statement     *pycode.Statement
	// outline is the one that the edited file must have.
	outline []entry
}

// Apply makes the edit at a statement of the file.
func (edit Edit) Apply(content []byte, at pycode.Anchor) ([]byte, error) {
	if slices.Contains(content, 0) {
		return nil, errors.New("is in an encoding that Python does not read")
	}
	text := string(content)
	module, err := pycode.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot be parsed (%w)", err)
	}
	s := &source{text, textfile.LineEnd(text), module, at.Find(module), outline(module, 0)}
	if s.statement == nil {
		return nil, errors.New("has changed since it was read")
	}
	splices := edit(s)
	text, spliced := textfile.Spliced(text, splices)
	if edited, err := pycode.Parse(text); splices == nil || !spliced || err != nil || !slices.Equal(outline(edited, 0), s.outline) {
		return nil, errUnproved
	}
	return []byte(text), nil
}

// entry is a statement with the number of blocks around it.
type entry struct {
	depth int
	code  string
}

func outline(block []*pycode.Statement, depth int) (entries []entry) {
	for _, s := range block {
		entries = append(append(entries, entry{depth, s.Code()}), outline(s.Body, depth+1)...)
	}
	return entries
}

// indexOf returns a statement's place in the outline, before any is added.
func (s *source) indexOf(statement *pycode.Statement) int {
	return slices.Index(slices.Collect(pycode.Walk(s.module)), statement)
}

// quote returns the quote of the first one-line string among these tokens or, failing that, in the file.
func (s *source) quote(near []pycode.Token) string {
	for statement := range pycode.Walk(append([]*pycode.Statement{{Tokens: near}}, s.module...)) {
		for _, token := range statement.Tokens {
			if token.Kind == pycode.Quoted && !strings.HasSuffix(token.Text, `"""`) && !strings.HasSuffix(token.Text, `'''`) {
				return token.Text[len(token.Text)-1:]
			}
		}
	}
	return `"`
}
