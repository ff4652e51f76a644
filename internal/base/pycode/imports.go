package pycode

import (
	"slices"
	"strings"
)

// Import is one module or name that an import statement takes.
type Import struct {
	// Module has the leading dots of a relative import.
	Module string
	// Name is what comes from the module: "*" for all, and "" when the module itself is imported.
	Name string
	// Alias is the name after as, or "".
	Alias string
}

// Local returns the name that the import binds.
func (i Import) Local() string {
	top, _, _ := strings.Cut(i.Module, ".")
	switch {
	case i.Alias != "":
		return i.Alias
	case i.Name != "":
		return i.Name
	}
	return top
}

// Imports returns nil for a statement that is no import.
func (s *Statement) Imports() (found []Import) {
	keyword := s.Keyword()
	if keyword != "import" && keyword != "from" {
		return nil
	}
	at := indexOutside(s.Tokens, "import")
	if at < 0 {
		return nil
	}
	names := slices.DeleteFunc(slices.Clone(s.Tokens[at+1:]), func(t Token) bool { return t.Text == "(" || t.Text == ")" })
	for _, part := range splitOutside(names, ",") {
		sides := splitOutside(part, "as")
		taken := Import{Module: joined(sides[0])}
		if keyword == "from" {
			taken = Import{Module: joined(s.Tokens[1:at]), Name: taken.Module}
		}
		if len(sides) > 1 {
			taken.Alias = joined(sides[1])
		}
		if len(sides[0]) > 0 && taken.Module != "" {
			found = append(found, taken)
		}
	}
	return found
}
