package python

import (
	"maps"
	"slices"
	"strings"

	"botscent/internal/base/pycode"
)

// maxTurns bounds a loop over a list that is known.
const maxTurns = 50

// step is a statement that is being followed.
type step struct {
	*pycode.Statement
	scope *Scope
}

// moment is a point in the run.
type moment struct {
	trail []step
	// time puts moments in order.
	time   int
	inMain bool
}

func (p *Program) now() moment {
	p.time++
	return moment{slices.Clone(p.trail), p.time, p.inMain > 0}
}

// stepsIn returns the open statements of one scope, the outermost first.
func (m moment) stepsIn(scope *Scope) []step {
	return slices.DeleteFunc(slices.Clone(m.trail), func(s step) bool { return s.scope != scope })
}

func (m moment) place() Place {
	if len(m.trail) == 0 {
		return Place{Module: &Module{}}
	}
	last := m.trail[len(m.trail)-1]
	return Place{last.scope.Module, last.Statement}
}

// within follows one statement, unless a limit is reached.
func (s *Scope) within(statement *pycode.Statement, follow func()) {
	p := s.program
	p.steps += len(statement.Tokens)/8 + 1
	if p.GaveUp = p.GaveUp || p.steps > maxSteps || len(p.trail) > maxDepth; p.GaveUp {
		return
	}
	p.trail = append(p.trail, step{statement, s})
	follow()
	p.trail = p.trail[:len(p.trail)-1]
}

// block reports whether the statements end in a return or a raise.
func (s *Scope) block(statements []*pycode.Statement) (leaves bool) {
	for len(statements) > 0 {
		first, length := statements[0], 1
		switch keyword := first.Keyword(); keyword {
		case "if", "try":
			length = len(pycode.Whole(statements))
			s.branches(statements[:length])
		case "return", "raise":
			s.within(first, func() {
				if keyword == "return" {
					s.returned = append(s.returned, s.value(pycode.ParseExpr(first.Tokens[1:])))
				}
			})
			return true
		default:
			s.within(first, func() { s.statement(first) })
		}
		statements = statements[length:]
	}
	return false
}

// branches follows every way through an if or a try, and keeps what holds after all of them.
func (s *Scope) branches(clauses []*pycode.Statement) {
	before, isTry := s.names, clauses[0].Keyword() == "try"
	s.program.steps += len(before) / 8
	var ways []map[string]binding
	for _, clause := range clauses {
		head := clause.Code()
		if strings.HasSuffix(head, "TYPE_CHECKING") || isTry && clause.Keyword() == "except" && len(ways) > 0 {
			continue // a handler is for what the body cannot do, such as an import that is not there
		}
		s.names = maps.Clone(before)
		if isTry && len(ways) > 0 {
			s.names, ways = ways[0], nil
		}
		isMain := strings.Contains(head, "__name__ ==") && strings.Contains(head, "__main__")
		s.program.inMain += map[bool]int{true: 1}[isMain]
		s.within(clause, func() {
			if leaves := s.block(clause.Body); !leaves {
				ways = append(ways, s.names)
			}
		})
		s.program.inMain -= map[bool]int{true: 1}[isMain]
	}
	if !isTry && clauses[len(clauses)-1].Keyword() != "else" || ways == nil {
		ways = append([]map[string]binding{before}, ways...)
	}
	s.names = ways[0]
	s.within(clauses[0], func() {
		for _, way := range ways[1:] {
			s.names = s.merge(s.names, way)
		}
	})
}

func (s *Scope) statement(statement *pycode.Statement) {
	switch keyword := statement.Keyword(); {
	case keyword == "import" || keyword == "from":
		for _, taken := range statement.Imports() {
			s.take(taken)
		}
	case keyword == "def":
		name, _ := statement.Definition()
		s.names[name] = binding{value: function{definition: statement, scope: s}}
	case keyword == "class":
		name, bases := statement.Definition()
		s.names[name] = binding{value: &class{definition: statement, outer: s, bases: s.arguments(bases).Positional}}
	case keyword == "for":
		s.loop(statement)
	case statement.Body != nil:
		s.block(statement.Body)
	case keyword == "@":
		s.evaluate(pycode.ParseExpr(statement.Tokens[1:]))
	case keyword == "del":
		s.assign(pycode.ParseExpr(statement.Tokens[1:]), nil, false)
	default:
		s.simple(statement)
	}
}

func (s *Scope) simple(statement *pycode.Statement) {
	assignment, assigns := statement.Assignment()
	if !assigns {
		s.evaluate(pycode.ParseExpr(statement.Tokens))
		return
	}
	value := s.evaluate(assignment.Value)
	first := assignment.Targets[0]
	if assignment.Operator != "=" {
		value = operate(s.value(first), strings.TrimSuffix(assignment.Operator, "="), s.program.Follow(value))
	}
	appends := assignment.Operator == "+=" || assignment.Value.Kind == pycode.Binary && first.Dotted() != "" && assignment.Value.X.Dotted() == first.Dotted()
	for _, target := range assignment.Targets {
		s.assign(target, value, appends)
	}
}

func (s *Scope) loop(statement *pycode.Statement) {
	tokens := statement.Tokens
	in := slices.IndexFunc(tokens, func(t pycode.Token) bool { return t.Text == "in" })
	if in < 0 {
		return
	}
	turns := []Value{nil}
	if list, known := s.value(pycode.ParseExpr(tokens[in+1:])).(*List); known && len(list.Items) > 0 && len(list.Items) <= maxTurns {
		turns = list.Items
	}
	for _, item := range turns {
		s.assign(pycode.ParseExpr(tokens[1:in]), item, false)
		s.block(statement.Body)
	}
}

// take loads a module only for *, or for a name in capitals, which is a setting whose history counts.
func (s *Scope) take(taken pycode.Import) {
	imported := Imported{taken.Module, s.File}
	switch {
	case taken.Name == "*":
		if !s.include(s.program.Run(s.program.Locate(taken.Module, s.File))) && taken.Module[0] != '.' {
			s.stars = append(s.stars, imported)
		}
		return
	case taken.Name != "":
		imported = imported.member(taken.Name)
	case taken.Alias == "":
		imported.Name = taken.Local()
	}
	s.runForEffect(taken)
	s.names[taken.Local()] = binding{value: imported}
	if taken.Name != "" && taken.Name == strings.ToUpper(taken.Name) {
		if from := s.program.Run(s.program.Locate(taken.Module, s.File)); from != nil && from.Changes(taken.Name) != nil {
			s.names[taken.Local()] = from.names[taken.Name]
		}
	}
}

// runForEffect follows a watched module that is imported after an object was named here, since it may import that object back and change it.
func (s *Scope) runForEffect(taken pycode.Import) {
	p := s.program
	if p.Watched == nil || !s.hasObject {
		return
	}
	for _, module := range []string{taken.Module, Imported{Name: taken.Module}.member(taken.Name).Name} {
		if file := p.Locate(module, s.File); file != "" && p.hasAny(file, p.Watched) {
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
