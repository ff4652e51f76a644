package python

import (
	"slices"

	"botscent/internal/base/pycode"
)

// name is one that an object was given.
type name struct {
	text  string
	scope *Scope
	given moment
	// lost is when it came to mean something else, or nil.
	lost *moment
}

// rename notes that a name leaves one value for another.
func (s *Scope) rename(text string, old, value Value) {
	if old == value || text == "" {
		return
	}
	now := s.program.now()
	if former, isObject := old.(*Object); isObject {
		for _, n := range former.names {
			if n.text == text && n.scope == s && n.lost == nil {
				n.lost = &now
			}
		}
	}
	if object, isObject := value.(*Object); isObject {
		object.names = append(object.names, &name{text: text, scope: s, given: now})
	}
}

// After returns the statement after which the object has a name and has had its last call of
// these methods. Without methods, that is as soon as it has a name.
func (a App) After(methods ...string) (place Place, name string, found bool) {
	last := a.Calls[0]
	for _, call := range a.Calls[1:] {
		// A server never imports what is under __main__.
		if slices.Contains(methods, call.Method) && (!call.inMain || a.Calls[0].inMain) {
			last = call
		}
	}
	for _, n := range a.names {
		if statement := n.after(last.moment); statement != nil && !a.sharesWithPart(n) {
			return Place{n.scope.Module, statement}, n.text, true
		}
	}
	return place, "", false
}

// sharesWithPart reports whether the statement that gives this name also makes an application that this one mounts.
func (a App) sharesWithPart(n *name) bool {
	return slices.ContainsFunc(a.parts, func(part *Object) bool {
		return slices.ContainsFunc(part.names, func(other *name) bool { return other.given.place() == n.given.place() })
	})
}

// after returns the statement of the name's scope that ends after both the naming and this moment, or nil.
func (n *name) after(then moment) *pycode.Statement {
	given := n.given.stepsIn(n.scope)
	if len(given) == 0 {
		return nil
	}
	if then.steps <= n.given.steps {
		return given[len(given)-1].Statement
	}
	later := then.stepsIn(n.scope)
	depth := 0
	for depth < min(len(given), len(later))-1 && given[depth] == later[depth] {
		depth++
	}
	if len(later) == 0 {
		return nil
	}
	whole := pycode.Whole(pycode.Rest(n.scope.Statements, later[depth].Statement))
	isLost := n.lost != nil && (n.lost.steps <= then.steps || slices.Contains(slices.Collect(pycode.Walk(whole)), n.lost.place().Statement))
	if isLost || returns(whole) {
		return nil
	}
	return later[depth].Statement
}

// returns reports whether the statements can leave their own function.
func returns(block []*pycode.Statement) bool {
	return slices.ContainsFunc(block, func(s *pycode.Statement) bool {
		return s.Keyword() == "return" || s.Keyword() != "def" && returns(s.Body)
	})
}
