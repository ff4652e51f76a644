package python

import (
	"slices"

	"botscent/internal/base/pycode"
)

// Place is a statement of a module.
type Place struct {
	*Module
	Statement *pycode.Statement
}

// Anchor finds the statement again in the file's bytes.
func (p Place) Anchor() pycode.Anchor { return pycode.AnchorOf(p.Statements(), p.Statement) }

// step is a statement that is being followed.
type step struct {
	*pycode.Statement
	scope *Scope
}

// moment is a point in the run.
type moment struct {
	trail []step
	// time puts moments in order.
	time int
}

func (p *Program) now() moment {
	p.time++
	return moment{p.trail, p.time}
}

// in returns the open statements of one scope, the outermost first.
func (m moment) in(scope *Scope) (open []*pycode.Statement) {
	for _, s := range m.trail {
		if s.scope == scope {
			open = append(open, s.Statement)
		}
	}
	return open
}

func (m moment) place() Place {
	if len(m.trail) == 0 {
		return Place{Module: &Module{}}
	}
	last := m.trail[len(m.trail)-1]
	return Place{last.scope.Module, last.Statement}
}

// inMain reports whether the moment comes only when the module that is running is the program, and never when a server imports it.
func (m moment) inMain() bool {
	for _, s := range slices.Backward(m.trail) {
		if open := m.in(s.scope); s.scope.outer == nil {
			return slices.ContainsFunc(open[:len(open)-1], onlyForMain)
		}
	}
	return false
}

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
			if n.text == text && n.scope == s && n.lost == nil && !s.program.isBeforeHandler(n.given) {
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
	open := s.program.now().in(s)
	if text != "" && len(open) > 0 && !slices.ContainsFunc(o.names, func(n *name) bool { return n.scope == s }) {
		o.names = append(o.names, &name{text: text, scope: s, given: moment{trail: []step{{open[0], s}}}, borrowed: true})
	}
}

// Variable returns a module's variable that holds the application itself, and not a wrapper around it.
func (a App) Variable() (file, name string, found bool) {
	for _, n := range a.names {
		if !n.borrowed && n.scope.outer == nil && n.lost == nil && !n.given.inMain() {
			return n.scope.File, n.text, true
		}
	}
	return "", "", false
}

// After returns the statement after which the object has a name and has had its last call of
// these methods. Without methods, that is as soon as it has a name.
func (a App) After(methods ...string) (place Place, called string, found bool) {
	last := a.lastCall(methods)
	// A function that is handed the application may not always be called, so its parameter comes last.
	names := slices.Concat(slices.DeleteFunc(slices.Clone(a.names), func(n *name) bool { return n.borrowed }), a.names)
	for _, n := range names {
		if statement := n.after(last); statement != nil && !a.sharesWithPart(n) {
			return Place{n.scope.Module, statement}, n.text, true
		}
	}
	return place, "", false
}

// lastCall returns the moment of the last call of these methods, or else that of the object's making.
func (a App) lastCall(methods []string) moment {
	last := a.made
	for _, call := range a.Calls {
		if slices.Contains(methods, call.Method) && (!call.inMain() || a.made.inMain()) {
			last = call.moment
		}
	}
	return last
}

// sharesWithPart reports whether the statement that gives this name also makes an application that this one mounts.
func (a App) sharesWithPart(n *name) bool {
	return slices.ContainsFunc(a.parts, func(part *Object) bool {
		return slices.ContainsFunc(part.names, func(other *name) bool { return other.given.place() == n.given.place() })
	})
}

// after returns the statement of the name's scope that ends after both the naming and this moment, or nil.
func (n *name) after(then moment) *pycode.Statement {
	given, later := n.given.in(n.scope), then.in(n.scope)
	switch {
	case len(given) == 0:
		return nil
	case then.time <= n.given.time:
		return given[len(given)-1]
	case len(later) == 0:
		return nil
	}
	depth := 0
	for depth < min(len(given), len(later))-1 && given[depth] == later[depth] {
		depth++
	}
	whole := later[depth].Whole()
	isLost := n.lost != nil && (n.lost.time <= then.time || slices.Contains(slices.Collect(pycode.Walk(whole)), n.lost.place().Statement))
	if isLost || returns(whole) {
		return nil
	}
	return later[depth]
}

// returns reports whether the statements can leave their own function.
func returns(block []*pycode.Statement) bool {
	return slices.ContainsFunc(block, func(s *pycode.Statement) bool {
		return s.Keyword() == "return" || s.Keyword() != "def" && returns(s.Body)
	})
}
