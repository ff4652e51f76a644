package javascript

import (
	"errors"
	"strings"
)

// TakeExport makes the one name that the file takes from an entry stand for this export, which may be the default.
func (s *Source) TakeExport(export Export) ([]byte, error) {
	var splices []splice
	for _, from := range s.find("from") {
		if s.unquoted(from+1) != export.Entry {
			continue
		}
		clause, local := span{from - 1, from - 1}, s.word(from-1)
		for _, open := range s.find("import", "{") {
			if items := s.items(open + 1); s.skip(open+1) == from-1 && len(items) == 1 {
				clause.first, local = open+1, s.word(items[0].last)
			}
		}
		if s.word(clause.first-1) != "import" {
			continue
		}
		if export.Name != "default" {
			local = "{ " + strings.TrimSuffix(export.Name+" as "+local, " as "+export.Name) + " }"
		}
		splices = append(splices, s.replace(clause, local))
	}
	for _, equals := range s.find("=", "require", "(") {
		if local := s.word(equals - 1); s.unquoted(equals+3) == export.Entry && s.code[equals-1].IsWord() && s.word(equals+5) != "." {
			splices = append(splices, s.replace(span{equals - 1, equals - 1}, "{ "+strings.TrimSuffix(export.Name+": "+local, ": "+export.Name)+" }"))
		}
	}
	if len(splices) != 1 {
		return nil, errors.New("does not take one name from " + export.Entry)
	}
	return s.changed(splices...)
}
