package python

import (
	"maps"
	"slices"

	"botscent/internal/base/pycode"
)

// followCalls is for what has no value that can be known, as a condition or a comprehension, but may change the application.
// It takes only what can lead to the application, since following every condition doubles the work.
func (s *Scope) followCalls(tokens []pycode.Token) {
	if s.program.classes == nil {
		return
	}
	s.program.aside(func() {
		for _, call := range pycode.CallsIn(tokens) {
			if s.leadsToApp(call) {
				s.call(call)
			}
		}
	})
}

// leadsToApp reports whether a call's receiver or one of its arguments may be, hold or see the application.
func (s *Scope) leadsToApp(e *pycode.Expr) bool {
	switch {
	case e == nil:
		return false
	case e.Kind == pycode.Name:
		return s.mayReachApp(e.Text)
	case e.Kind == pycode.Opaque:
		return s.program.spend(len(e.Tokens)/8) && slices.ContainsFunc(pycode.CallsIn(e.Tokens), s.leadsToApp)
	case e.Kind == pycode.Attribute && e.X.Kind == pycode.Name:
		if owner, isObject := s.lookUp(e.X.Text).(*Object); isObject {
			if value, isSet := owner.attributes[e.Text]; isSet {
				return s.program.isApp(value)
			}
		}
	}
	return e.Kind == pycode.Attribute && slices.Contains(usualNames, e.Text) || s.leadsToApp(e.X) || slices.ContainsFunc(e.Items, s.leadsToApp)
}

// mayReachApp loads a module to find out only at a module's top, where an application is imported.
func (s *Scope) mayReachApp(name string) bool {
	switch p := s.program; value := s.lookUp(name).(type) {
	case *Object:
		return p.isApp(value) || slices.ContainsFunc(slices.Collect(maps.Values(value.attributes)), p.isApp)
	case function:
		return value.scope == s // it sees this scope's names
	case Imported:
		return slices.Contains(usualNames, name) || s.outer == nil && p.isApp(Follow(value))
	default:
		return false
	}
}

func (p *Program) isApp(value Value) bool {
	o, isObject := value.(*Object)
	return isObject && slices.Contains(p.classes, o.Class)
}
