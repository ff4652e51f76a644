package python

import (
	"maps"
	"slices"
	"strconv"

	"botscent/internal/base/pycode"
)

// Scope has the names of a module, a class or one call of a function.
type Scope struct {
	*Module
	outer *Scope
	names map[string]binding
	// stars are the modules from outside the project whose names all were imported.
	stars []Imported
	// hasObject says that one of its names has stood for an Object.
	hasObject bool
	// class is the one whose body this is.
	class *class
	// running is the function whose call this is, and returned what its return statements give.
	running  function
	returned []Value
	// returnedInstead is what they give in a handler.
	returnedInstead []Value
}

type binding struct {
	value   Value
	changes []*Change
}

// Change is a statement that gave a name its present value, or part of it.
type Change struct {
	Place
	// Outer is the statement at the top of the scope that holds it.
	Outer *pycode.Statement
	// Value is the name's afterwards.
	Value  Value
	Effect Effect
	time   int
}

// Effect is what a change does to the old value.
type Effect int

// The effects.
const (
	Alters Effect = iota
	// Replaces owes nothing to the old value.
	Replaces
	// Appends puts nothing before the old items.
	Appends
)

func (s *Scope) inner() *Scope {
	return &Scope{Module: s.Module, outer: s, names: map[string]binding{}}
}

// Has reports whether a name is one of the scope's own.
func (s *Scope) Has(name string) bool {
	_, has := s.names[name]
	return has
}

// Get returns the value of one of the scope's own names, followed.
func (s *Scope) Get(name string) Value { return Follow(s.names[name].value) }

// Changes returns the statements that made a name what it is, also in the modules that it was imported from.
func (s *Scope) Changes(name string) []*Change { return s.names[name].changes }

// Classes returns the bodies of the scope's classes whose names fit, in order of name. Each has the names that it inherits.
func (s *Scope) Classes(fits func(name string) bool) (bodies []*Scope) {
	for _, name := range slices.Sorted(maps.Keys(s.names)) {
		if own, isClass := s.names[name].value.(*class); isClass && fits(name) {
			bodies = append(bodies, own.members())
		}
	}
	return bodies
}

func (s *Scope) lookUp(name string) Value {
	switch {
	case s.Has(name):
		return s.names[name].value
	case s.outer != nil:
		return s.outer.lookUp(name)
	case len(s.stars) == 1 && name[0] < 'a': // a class; the built-in names are lower-case
		return s.stars[0].member(name)
	}
	return Imported{"builtins." + name, s.Module}
}

// bind gives a name a value, and notes the statement that is being followed as the reason.
func (s *Scope) bind(name string, value Value, effect Effect) {
	old, open := s.names[name], s.program.now().in(s)
	if len(open) == 0 {
		return
	}
	if effect == Replaces {
		old.changes = nil
	}
	change := &Change{Place{s.Module, open[len(open)-1]}, open[0], value, effect, s.program.time}
	s.names[name] = binding{value, append(slices.Clip(old.changes), change)}
	s.rename(name, old.value, value)
}

// assign sets a name, an attribute, or an item at any depth.
func (s *Scope) assign(target *pycode.Expr, value Value, effect Effect) {
	switch target.Kind {
	case pycode.Name:
		s.bind(target.Text, value, effect)
	case pycode.Attribute:
		if owner, isObject := s.Value(target.X).(*Object); isObject {
			old, isSet := owner.attributes[target.Text]
			s.rename(target.Dotted(), old, value)
			if isSet && s.program.isBeforeHandler(owner.made) {
				s.program.noteFallback(old, value)
			} else {
				owner.attributes[target.Text] = value
			}
		}
	case pycode.Index:
		if container, known := s.Value(target.X).(*Collection); known {
			changed := container.clone()
			changed.set(s.Value(target.Y), value)
			s.assign(target.X, changed, Alters)
		}
	case pycode.Tuple, pycode.List:
		for i, part := range target.Items {
			s.assign(part, itemOf(value, Constant(strconv.Itoa(i))), Alters)
		}
	default:
	}
}

// merge joins the names that another way through a condition leaves with the scope's. A name that only
// one way sets keeps that value, since code that uses it can only have come that way.
func (s *Scope) merge(other map[string]binding) {
	for _, name := range slices.Sorted(maps.Keys(other)) {
		first, inBoth := s.names[name]
		switch second := other[name]; {
		case !inBoth:
			s.names[name] = second
		case first.value != second.value || !slices.Equal(first.changes, second.changes):
			s.names[name] = binding{s.eitherNamed(name, first.value, second.value), first.changesWith(second)}
		}
	}
}

// changesWith keeps the order of the code, so that the last change is the one that an edit must follow.
func (b binding) changesWith(other binding) []*Change {
	changes := union(b.changes, other.changes)
	slices.SortFunc(changes, func(first, second *Change) int { return first.time - second.time })
	return changes
}

// eitherNamed makes one object of two that a condition chooses between, as with an application that has its docs or not.
func (s *Scope) eitherNamed(name string, a, b Value) Value {
	p := s.program
	first, isObject := a.(*Object)
	second, isOneToo := b.(*Object)
	if !isObject || !isOneToo || first == second || first.Class != second.Class {
		return p.either(a, b)
	}
	arguments, known := p.either(first.Arguments, second.Arguments).(*Arguments)
	if !known {
		return nil
	}
	both := p.newObject(first.Class, arguments)
	p.objects = slices.DeleteFunc(p.objects, func(o *Object) bool { return o == first || o == second })
	s.rename(name, nil, both)
	return both
}
