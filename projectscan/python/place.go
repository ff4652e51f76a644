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
	// borrowed says that another scope made the object.
	borrowed bool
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
		s.hasObject, object.names = true, append(object.names, &name{text: text, scope: s, given: now})
	}
}

// noteName gives an object the name by which the scope calls it, as an import or a parameter does. That holds from the scope's top.
func (s *Scope) noteName(text string, o *Object) {
	steps := s.program.now().stepsIn(s)
	if text != "" && len(steps) > 0 && !slices.ContainsFunc(o.names, func(n *name) bool { return n.scope == s }) {
		o.names = append(o.names, &name{text: text, scope: s, given: moment{trail: steps[:1]}, borrowed: true})
	}
}

// Variable returns a module's variable that holds the application itself, and not a wrapper around it.
func (a App) Variable() (file, name string, found bool) {
	for _, n := range a.names {
		if !n.borrowed && n.scope.outer == nil && n.lost == nil && !n.given.inMain {
			return n.scope.File, n.text, true
		}
	}
	return "", "", false
}

// After returns the statement after which the object has a name and has had its last call of
// these methods. Without methods, that is as soon as it has a name.
func (a App) After(methods ...string) (place Place, called string, found bool) {
	last := a.Calls[0]
	for _, call := range a.Calls[1:] {
		// A server never imports what is under __main__.
		if slices.Contains(methods, call.Method) && (!call.inMain || a.Calls[0].inMain) {
			last = call
		}
	}
	// A function that is handed the application may not always be called, so its parameter comes last.
	names := slices.Concat(slices.DeleteFunc(slices.Clone(a.names), func(n *name) bool { return n.borrowed }), a.names)
	for _, n := range names {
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
	if then.time <= n.given.time {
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
	isLost := n.lost != nil && (n.lost.time <= then.time || slices.Contains(slices.Collect(pycode.Walk(whole)), n.lost.place().Statement))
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
