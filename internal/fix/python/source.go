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

// source is a parsed file, and the statement that an edit is about.
type source struct {
	text, lineEnd string
	module        []*pycode.Statement
	statement     *pycode.Statement
}

func open(content []byte, at pycode.Anchor) (source, error) {
	if slices.Contains(content, 0) {
		return source{}, errors.New("is in an encoding that Python does not read")
	}
	s := source{text: string(content), lineEnd: textfile.LineEnd(string(content))}
	var err error
	if s.module, err = pycode.Parse(s.text); err != nil {
		return s, fmt.Errorf("cannot be parsed (%w)", err)
	}
	if s.statement = at.Find(s.module); s.statement == nil {
		return s, errors.New("has changed since it was read")
	}
	return s, nil
}

type splice = textfile.Splice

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

// indexOf returns a statement's place in the outline.
func (s source) indexOf(statement *pycode.Statement) int {
	return slices.Index(slices.Collect(pycode.Walk(s.module)), statement)
}

// apply makes the splices, if the result has the wanted outline.
func (s source) apply(wanted []entry, splices ...splice) ([]byte, error) {
	text, ok := textfile.Spliced(s.text, splices)
	if !ok {
		return nil, errUnproved
	}
	if edited, err := pycode.Parse(text); err != nil || !slices.Equal(outline(edited, 0), wanted) {
		return nil, errUnproved
	}
	return []byte(text), nil
}

// codeOf returns what Statement.Code makes of a line.
func codeOf(line string) string { return (&pycode.Statement{Tokens: pycode.Tokens(line)}).Code() }

// lineStart returns the offset of the line that holds offset, after any byte-order mark.
func (s source) lineStart(offset int) int {
	return max(strings.LastIndexAny(s.text[:offset], "\r\n")+1, len(s.text)-len(strings.TrimPrefix(s.text, "\uFEFF")))
}

// quote returns the quote of the first one-line string among these tokens or, failing that, in the file.
func (s source) quote(near []pycode.Token) string {
	for statement := range pycode.Walk(append([]*pycode.Statement{{Tokens: near}}, s.module...)) {
		for _, token := range statement.Tokens {
			if token.Kind == pycode.Quoted && !strings.HasSuffix(token.Text, `"""`) && !strings.HasSuffix(token.Text, `'''`) {
				return token.Text[len(token.Text)-1:]
			}
		}
	}
	return `"`
}
