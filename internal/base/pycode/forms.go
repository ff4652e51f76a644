package pycode

import (
	"cmp"
	"slices"
	"strings"
)

// Assignment is a statement such as a = b = 1, a: int = 1 or a += 1.
type Assignment struct {
	Targets []*Expr
	// Operator is "=", "+=" and so on.
	Operator string
	Value    *Expr
}

// Assignment returns the statement as one, if it is.
func (s *Statement) Assignment() (Assignment, bool) {
	s.Value()
	return s.read, s.read.Targets != nil
}

// Value returns the statement's expression: what it assigns, returns, deletes or only evaluates.
// That of a class is its name, called with its bases.
func (s *Statement) Value() *Expr {
	if s.read.Value != nil {
		return s.read.Value
	}
	value := s.Tokens
	if slices.Contains([]string{"return", "del", "@", "class"}, s.Keyword()) {
		value = value[1:]
	} else if at := indexOutside(value, "=", "+=", "-=", "*=", "/=", "//=", "%=", "|=", "&=", "^=", "@=", "**=", "<<=", ">>="); at >= 0 {
		parts := splitOutside(value, value[at].Text)
		s.read.Operator, value = value[at].Text, parts[len(parts)-1]
		for _, target := range parts[:len(parts)-1] {
			s.read.Targets = append(s.read.Targets, ParseExpr(splitOutside(target, ":")[0]))
		}
	}
	s.read.Value = ParseExpr(value)
	return s.read.Value
}

// ArgumentFor returns the keyword argument of a call, in the statement, that is of one of these
// names or is given one first, as in f(keyword=1) and add(f, keyword=1). It is nil if there is none.
func (s *Statement) ArgumentFor(keyword string, names []string) (found *Expr) {
	if !Mentions(s.Tokens, keyword) {
		return nil
	}
	isNamed := func(e *Expr) bool { return slices.Contains(names, strings.Split(e.Dotted(), ".")[0]) }
	s.Value().Inspect(func(call *Expr) {
		for _, item := range call.Items {
			if call.Kind == Call && item.Key != nil && item.Key.Text == keyword && (isNamed(call.X) || isNamed(call.Items[0])) {
				found = item
			}
		}
	})
	return found
}

// Defines returns the name after def or class, and "" for any other statement.
func (s *Statement) Defines() string {
	if at := indexOutside(s.Tokens, "def", "class"); at >= 0 && at+1 < len(s.Tokens) {
		return s.Tokens[at+1].Text
	}
	return ""
}

// Parameter is one of a function.
type Parameter struct {
	// Name has any stars.
	Name string
	// Default is nil if there is none.
	Default *Expr
}

// Parameters returns those of a def.
func (s *Statement) Parameters() (found []Parameter) {
	open, end := indexOutside(s.Tokens, "("), indexOutside(s.Tokens, ")")
	if open < 0 || end < open {
		return nil
	}
	for _, part := range splitOutside(s.Tokens[open+1:end], ",") {
		sides := splitOutside(part, "=")
		parameter := Parameter{Name: joined(splitOutside(sides[0], ":")[0], "")}
		if len(sides) > 1 {
			parameter.Default = ParseExpr(sides[1])
		}
		if parameter.Name != "" && parameter.Name != "/" {
			found = append(found, parameter)
		}
	}
	return found
}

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
	return cmp.Or(i.Alias, i.Name, top)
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
		taken := Import{Module: joined(sides[0], "")}
		if keyword == "from" {
			taken = Import{Module: joined(s.Tokens[1:at], ""), Name: taken.Module}
		}
		if len(sides) > 1 {
			taken.Alias = joined(sides[1], "")
		}
		if len(sides[0]) > 0 && taken.Module != "" {
			found = append(found, taken)
		}
	}
	return found
}
