package javascript

import (
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// UseAdapter makes the adapter the first thing that the application in the variable app is given to use.
func (s *Source) UseAdapter(app string, adapter Export) ([]byte, error) {
	declared := s.givenValue(app)
	if len(declared) != 1 {
		return nil, errors.New("does not make its application in one place")
	}
	name, imports := s.need(adapter)
	use, start := ".use("+name+"())", declared[0]
	end := s.statementEnd(start)
	change := s.after(end, s.indentAt(s.code[start].Start)+s.style.statement(app+use))
	for i := start; i < end; i = s.skip(i) + 1 {
		if s.word(i) != "." || s.word(i-1) != ")" || s.word(i-4) == "require" {
			continue
		}
		// The declaration goes on as a chain, whose routes must come second.
		if link := s.code[i]; link.StartsLine {
			use += s.style.newline() + s.indentAt(link.Start)
		}
		change = insert(s.code[i].Start, use)
		break
	}
	return s.added(1, func(tree *js.AST) bool {
		return count(tree, func(node js.INode) bool {
			_, method, arguments := script.MethodCall(node)
			if string(method) != "use" || len(arguments) != 1 {
				return false
			}
			made, ok := arguments[0].Value.(*js.CallExpr)
			return ok && script.IsName(made.X, name)
		}) == 1
	}, append(s.importing(imports), change)...)
}

// givenValue returns the first token of each statement that gives a value to a variable, or to a member such as this.app.
func (s *Source) givenValue(name string) (starts []int) {
	words := strings.Split(strings.ReplaceAll(name, ".", " . "), " ")
	for _, at := range s.find(words...) {
		after := at + len(words)
		if isDeclared := slices.Contains([]string{"const", "let", "var"}, s.word(at-1)); isDeclared {
			for s.word(after) != "=" && after < s.statementEnd(at) { // its type
				after = s.skip(after) + 1
			}
			at--
		} else if !s.code[at].StartsLine && s.word(at-1) != "," || s.word(after+1) == "undefined" {
			continue
		}
		if s.word(after) == "=" && s.word(after+1) != "null" {
			starts = append(starts, at)
		}
	}
	return starts
}
