package python

import (
	"maps"
	"slices"
	"strings"

	"botscent/internal/base/pycode"
)

// maxTurns bounds a loop over a list that is known.
const maxTurns = 50

// within follows one statement, unless a limit is reached.
func (s *Scope) within(statement *pycode.Statement, follow func()) {
	if p, outer := s.program, s.program.trail; p.spend(len(statement.Tokens)/8 + 1) {
		p.trail = append(slices.Clip(outer), step{statement, s}) // moments keep the old one
		follow()
		p.trail = outer
	}
}

// block reports whether the statements end in a return or a raise.
func (s *Scope) block(statements []*pycode.Statement) (leaves bool) {
	for len(statements) > 0 {
		first, length := statements[0], 1
		switch keyword := first.Keyword(); {
		case keyword == "if":
			length = len(first.Whole())
			s.branches(first, statements[:length])
		case keyword == "try":
			length = len(first.Whole())
			s.attempt(statements[:length])
		case keyword == "match" && first.Body != nil:
			s.within(first, func() { s.followCalls(first.Tokens[1:]) })
			s.branches(first, first.Body)
		case keyword == "return":
			s.within(first, func() { s.returned = append(s.returned, s.Value(first.Value())) })
			return true
		case keyword == "raise":
			return true
		default:
			s.within(first, func() { s.statement(first) })
		}
		statements = statements[length:]
	}
	return false
}

// branches follows every way through an if or a match, and keeps what holds after all of them.
func (s *Scope) branches(first *pycode.Statement, clauses []*pycode.Statement) {
	before := s.names
	isImported := len(s.program.trail) > 0 && s.program.trail[0].scope != s
	s.program.spend(len(before) / 8)
	var ways []map[string]binding
	for _, clause := range clauses {
		if clause.OnlyForTypes() || isImported && onlyForMain(clause) {
			continue
		}
		s.names = maps.Clone(before)
		holder := clause
		if first.Keyword() == "match" { // no statement can follow a case
			holder = first
		}
		s.within(holder, func() {
			if holder == clause {
				s.followCalls(clause.Tokens[1:])
			}
			if leaves := s.block(clause.Body); !leaves {
				ways = append(ways, s.names)
			}
		})
	}
	if last := clauses[len(clauses)-1].Code(); last != "else" && last != "case _" || ways == nil {
		ways = append([]map[string]binding{before}, ways...)
	}
	s.names = ways[0]
	s.within(first, func() {
		for _, way := range ways[1:] {
			s.merge(way)
		}
	})
}

// onlyForMain reports whether a clause runs only when its file is the program.
func onlyForMain(clause *pycode.Statement) bool {
	return pycode.Mentions(clause.Tokens, "__name__") && strings.Contains(strings.ReplaceAll(clause.Code(), `"`, "'"), "== '__main__'")
}

func (s *Scope) statement(statement *pycode.Statement) {
	switch keyword := statement.Keyword(); {
	case keyword == "import" || keyword == "from":
		for _, taken := range statement.Imports() {
			s.take(taken)
		}
	case keyword == "def":
		s.names[statement.Defines()] = binding{value: function{definition: statement, scope: s}}
	case keyword == "class":
		s.names[statement.Defines()] = binding{value: &class{definition: statement, outer: s, bases: s.collect(statement.Value().Items)}}
	case keyword == "for":
		s.loop(statement)
	case statement.Body != nil || keyword == "assert":
		s.followCalls(statement.Tokens[1:])
		s.block(statement.Body)
	case keyword == "del":
		s.assign(statement.Value(), nil, Alters)
	default:
		s.simple(statement)
	}
}

func (s *Scope) simple(statement *pycode.Statement) {
	assignment, assigns := statement.Assignment()
	if !assigns {
		s.evaluate(statement.Value())
		return
	}
	written, first := assignment.Value, assignment.Targets[0]
	value, effect := s.evaluate(written), Alters
	if assignment.Operator != "=" {
		value = operate(s.Value(first), strings.TrimSuffix(assignment.Operator, "="), Follow(value))
	}
	if assignment.Operator == "+=" || written.Kind == pycode.Binary && written.X.Dotted() == first.Text {
		effect = Appends
	} else if assignment.Operator == "=" && !pycode.Mentions(written.Tokens, first.Text) {
		effect = Replaces
	}
	for _, target := range assignment.Targets {
		s.assign(target, value, effect)
	}
}

func (s *Scope) loop(statement *pycode.Statement) {
	tokens := statement.Tokens
	in := slices.IndexFunc(tokens, func(t pycode.Token) bool { return t.Text == "in" })
	if in < 0 {
		return
	}
	turns := []Value{nil}
	if list, known := s.Value(pycode.ParseExpr(tokens[in+1:])).(*Collection); known && len(list.Items) > 0 && len(list.Items) <= maxTurns {
		turns = list.Items
	}
	for _, item := range turns {
		s.assign(pycode.ParseExpr(tokens[1:in]), item, Alters)
		s.block(statement.Body)
	}
}

// take loads a module only for *, or for a name in capitals, which is a setting whose history counts.
func (s *Scope) take(taken pycode.Import) {
	imported := Imported{taken.Module, s.Module}
	switch {
	case taken.Name == "*":
		if !s.include(s.load(taken.Module)) && taken.Module[0] != '.' {
			s.stars = append(s.stars, imported)
		}
		return
	case taken.Name != "":
		imported = imported.member(taken.Name)
	case taken.Alias == "":
		imported.Name = taken.Local()
	}
	s.runForEffect(taken.Module)
	if taken.Name != "" {
		s.runForEffect(imported.Name)
	}
	s.names[taken.Local()] = binding{value: imported}
	if taken.Name != "" && taken.Name == strings.ToUpper(taken.Name) {
		if from := s.load(taken.Module); from != nil && from.Changes(taken.Name) != nil {
			s.names[taken.Local()] = from.names[taken.Name]
		}
	}
}

// runForEffect follows a watched module that is imported after an object was named here, since it may import that object back and change it.
func (s *Scope) runForEffect(module string) {
	if p := s.program; p.Watched != nil && s.hasObject {
		if file := p.Locate(module, s.File); file != "" && containsAny(p.Read(file).Text, p.Watched...) {
			p.Run(file)
		}
	}
}

// include takes over another scope's public names, and reports whether there is such a scope.
func (s *Scope) include(from *Scope) bool {
	if from == nil {
		return false
	}
	for name, found := range from.names {
		if !strings.HasPrefix(name, "_") {
			s.names[name] = found
		}
	}
	s.stars = union(s.stars, from.stars)
	return true
}
