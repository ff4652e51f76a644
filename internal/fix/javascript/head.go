package javascript

import (
	"errors"
	"html"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

// AddScriptTag makes the documents that the file writes, in JSX or in a template literal, load a deferred script.
func (s *Source) AddScriptTag(source string) ([]byte, error) {
	const endTag = "</head>"
	var ends []int
	for _, i := range s.find("<", "/", "head", ">") {
		ends = append(ends, s.code[i].Start)
	}
	for _, token := range s.code {
		if at := strings.Index(token.Text, endTag); at >= 0 && strings.ContainsAny(token.Text[:1], "`}") {
			ends = append(ends, token.Start+at)
		}
	}
	if ends == nil {
		return nil, errors.New("has no " + endTag + " to put the tag before")
	}
	var splices []splice
	for _, end := range ends {
		tag := `<script defer src="` + html.EscapeString(source) + `"></script>`
		if indent := s.indentAt(end); strings.HasSuffix(s.text[:end], "\n"+indent) {
			tag = s.style.step() + tag + s.style.newline() + indent
		}
		splices = append(splices, textfile.Insert(end, tag))
	}
	mentions := func(tree *js.AST) int { return strings.Count(script.Code(tree), source) }
	edited, err := s.spliced(splices)
	if err != nil || !s.keeps(edited, len(ends)) || mentions(edited.tree.AST) != mentions(s.tree.AST)+len(ends) {
		return nil, errUnproved
	}
	return edited.bytes(), nil
}
