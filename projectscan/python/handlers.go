package python

import (
	"maps"
	"slices"

	"botscent/internal/base/pycode"
)

// A handler is for what the body of a try cannot do, such as an import that is not there. So values are
// those that the body gives, and of a handler only that is kept which an edit must not miss: the
// statements that set a name, the calls on an object, and an object that takes another's place.

// fallback is an object that a name or a function gives in place of the usual one, when the body of a try fails.
type fallback struct {
	usual, instead *Object
	// joined is when the two ways became one.
	joined moment
}

// attempt follows the clauses of a try.
func (s *Scope) attempt(clauses []*pycode.Statement) {
	before, goesOn := s.names, false
	s.program.spend(len(before) / 8)
	s.names = maps.Clone(before)
	var handled []map[string]binding
	for _, clause := range clauses {
		switch keyword := clause.Keyword(); {
		case keyword == "except" && goesOn:
			handled = append(handled, s.handle(clause, before))
		case keyword != "finally":
			s.within(clause, func() { goesOn = !s.block(clause.Body) })
			if !goesOn {
				s.names = maps.Clone(before)
			}
		}
	}
	s.within(clauses[0], func() {
		for _, way := range handled {
			s.mergeHandled(way)
		}
	})
	if last := clauses[len(clauses)-1]; last.Keyword() == "finally" {
		s.within(last, func() { s.block(last.Body) })
	}
}

// handle follows a handler, and returns the names after it, or nil if it leaves. The scope keeps its own.
func (s *Scope) handle(clause *pycode.Statement, before map[string]binding) (after map[string]binding) {
	p, usual, returned, outer := s.program, s.names, len(s.returned), s.program.handlerBegan
	s.names, p.handlerBegan = maps.Clone(usual), p.now().time
	maps.Copy(s.names, before)
	s.within(clause, func() {
		p.aside(func() {
			if leaves := s.block(clause.Body); !leaves {
				after = s.names
			}
		})
	})
	s.returnedInstead, s.returned = append(s.returnedInstead, s.returned[returned:]...), s.returned[:returned]
	s.names, p.handlerBegan = usual, outer
	return after
}

// aside follows code whose objects are not taken for the served one unless a name leads to them.
func (p *Program) aside(follow func()) {
	p.asides++
	follow()
	p.asides--
}

// isBeforeHandler reports whether a handler is being followed that began after this moment.
func (p *Program) isBeforeHandler(then moment) bool { return then.time < p.handlerBegan }

func (s *Scope) mergeHandled(handled map[string]binding) {
	for _, name := range slices.Sorted(maps.Keys(handled)) {
		usual, inBoth := s.names[name]
		switch instead := handled[name]; {
		case !inBoth:
			s.names[name] = instead
		case usual.value != instead.value || !slices.Equal(usual.changes, instead.changes):
			s.names[name] = binding{usual.value, usual.changesWith(instead)}
			if _, isObject := instead.value.(*Object); isObject || slices.Contains(usualNames, name) { // others are not worth loading
				s.program.noteFallback(usual.value, instead.value)
			}
		}
	}
}

func (p *Program) noteFallback(usual, instead Value) {
	second, isObject := Follow(instead).(*Object)
	if !isObject {
		return
	}
	if first, isOneToo := Follow(usual).(*Object); isOneToo {
		p.fallbacks = append(p.fallbacks, fallback{first, second, p.now()})
	}
}

// Fallbacks returns the applications that a handler serves in this one's place, without those that
// a statement at After(methods) reaches as well.
func (a App) Fallbacks(methods ...string) (apps []App) {
	search, last := search{a.program}, a.lastCall(methods)
	place, _, _ := a.After(methods...)
	holdsPlace := func(open step) bool { return slices.Contains(open.Whole(), place.Statement) }
	for _, f := range a.program.fallbacks {
		if search.unwrap(f.usual, 0) != a.Object || last.time > f.joined.time || slices.ContainsFunc(f.joined.trail, holdsPlace) {
			continue
		}
		if other, found := search.appOf(f.instead, a.File, a.Name); found && other.Object != a.Object && !slices.Contains(a.parts, other.Object) {
			apps = append(apps, other)
		}
	}
	return apps
}
