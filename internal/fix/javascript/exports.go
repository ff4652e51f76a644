package javascript

import (
	"errors"
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

var errNoExport = errors.New("has no export that the scan can tell for its handler")

// export is the statement that exports one name.
type export struct {
	*js.ExportStmt
	span
}

// exportOf finds the statement in the syntax, and its place through the source map.
func (s *Source) exportOf(name string) (found export, ok bool) {
	exported := s.module.Exports[name]
	if exported.Statement == nil {
		return found, false
	}
	offset := s.module.ExportOffset(exported)
	for _, i := range slices.Backward(s.find("export")) {
		if s.code[i].Start <= offset {
			return export{exported.Statement, span{i, s.statementEnd(i)}}, true
		}
	}
	return found, false
}

// besides returns the other names that the statement of this one exports, sorted.
func (s *Source) besides(name string) (others []string) {
	for other, exported := range s.module.Exports {
		if other != name && exported.Statement == s.module.Exports[name].Statement {
			others = append(others, other)
		}
	}
	slices.Sort(others)
	return others
}

// listed returns the item of `export { … }` that exports name.
func (s *Source) listed(in export, name string) (item span, ok bool) {
	for _, item := range s.items(in.first + 1) {
		if s.unquoted(item.last) == name {
			return item, true
		}
	}
	return span{}, false
}

// renamed gives a declared name another, and keeps the key of a shorthand in a pattern.
func (s *Source) renamed(at int, to string) splice {
	if s.word(s.opener(at)) == "{" && (s.word(at-1) == "{" || s.word(at-1) == ",") {
		to = s.word(at) + ": " + to
	}
	return s.replace(span{at, at}, to)
}

// RenameExport exports under to what is exported under from.
func (s *Source) RenameExport(from, to string) ([]byte, error) {
	statement, ok := s.exportOf(from)
	if !ok {
		return nil, errNoExport
	}
	var change splice
	switch item, isListed := s.listed(statement, from); {
	case isListed:
		change = s.replace(item, aliased(s.word(item.first), " as ", to))
	case len(s.find(from)) == 1 && len(s.find(to)) == 0:
		change = s.renamed(s.find(from)[0], to)
	default:
		change = s.after(statement.last, s.style.code("export { "+from+" as "+to+" };"))
	}
	return s.proved(1, func(edited *Source) bool { return edited.module.Exports[to].Statement != nil }, change)
}
