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
	program *Program
	outer   *Scope
	names   map[string]binding
	// stars are the modules from outside the project whose names all were imported.
	stars []Imported
	// hasObject says that one of its names has stood for an Object.
	hasObject bool
	// running is the function whose call this is, and returned what its return statements give.
	running  function
	returned []Value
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
	Value Value
	// Fresh says that it owes nothing to the old value, and Appends that it only adds to its end.
	Fresh, Appends bool
}

func (p *Program) newScope(module *Module, outer *Scope) *Scope {
	return &Scope{Module: module, program: p, outer: outer, names: map[string]binding{}}
}

// Get returns a name's value, and whether the scope has that name.
func (s *Scope) Get(name string) (Value, bool) {
	found, defined := s.names[name]
	return s.program.Follow(found.value), defined
}

// Names returns the scope's own names, in order.
func (s *Scope) Names() []string { return slices.Sorted(maps.Keys(s.names)) }

// Evaluate returns an expression's value with the scope's names as they are now.
func (s *Scope) Evaluate(e *pycode.Expr) Value { return s.value(e) }

// Changes returns the statements that made a name what it is, also in the modules that it was imported from.
func (s *Scope) Changes(name string) []*Change { return s.names[name].changes }

// Classes returns the bodies of the scope's classes, by name. Each has the names that it inherits.
func (s *Scope) Classes() map[string]*Scope {
	bodies := map[string]*Scope{}
	for _, name := range s.Names() {
		if own, isClass := s.names[name].value.(*class); isClass {
			bodies[name] = own.members()
		}
	}
	return bodies
}

func (s *Scope) lookUp(name string) Value {
	for scope := s; scope != nil; scope = scope.outer {
		if found, defined := scope.names[name]; defined {
			return found.value
		}
		if scope.outer == nil && len(scope.stars) == 1 && name[0] < 'a' { // a class; the built-in names are lower-case
			return scope.stars[0].member(name)
		}
	}
	return Imported{Name: "builtins." + name}
}

// bind gives a name a value, and notes the statement that is being followed as the reason.
func (s *Scope) bind(name string, value Value, appends bool) {
	old, here := s.names[name], s.program.now()
	steps := here.stepsIn(s)
	if len(steps) == 0 {
		return
	}
	statement := steps[len(steps)-1].Statement
	change := &Change{Place: Place{s.Module, statement}, Outer: steps[0].Statement, Value: value, Appends: appends}
	if assignment, ok := statement.Assignment(); ok && assignment.Operator == "=" && assignment.Targets[0].Kind == pycode.Name {
		change.Fresh = !(&pycode.Statement{Tokens: assignment.Value.Tokens}).Mentions(name)
	}
	if change.Fresh {
		old.changes = nil
	}
	s.names[name] = binding{value, append(slices.Clip(old.changes), change)}
	s.rename(name, old.value, value)
}

// assign sets a name, an attribute, or an item at any depth.
func (s *Scope) assign(target *pycode.Expr, value Value, appends bool) {
	switch target.Kind {
	case pycode.Name:
		s.bind(target.Text, value, appends)
	case pycode.Attribute:
		if owner, isObject := s.value(target.X).(*Object); isObject {
			s.rename(target.Dotted(), owner.Attributes[target.Text], value)
			owner.Attributes[target.Text] = value
		}
	case pycode.Index:
		if changed := withItem(s.value(target.X), s.value(target.Y), value); changed != nil {
			s.assign(target.X, changed, false)
		}
	case pycode.Tuple, pycode.List:
		values, _ := value.(*List)
		for i, part := range target.Items {
			s.assign(part, itemOf(values, Constant(strconv.Itoa(i))), false)
		}
	default:
	}
}

// withItem returns nil for what is no list and no dictionary.
func withItem(container, key, value Value) Value {
	switch container := container.(type) {
	case *Dict:
		changed := &Dict{maps.Clone(container.Items), container.Open}
		if text, isText := key.(Text); isText {
			changed.Items[string(text)] = value
		} else {
			changed.Open = true
		}
		return changed
	case *List:
		changed := *container
		if at, known := positionIn(container, key); known {
			changed.Items = slices.Clone(container.Items)
			changed.Items[at] = value
		} else {
			changed.Open = true
		}
		return &changed
	}
	return nil
}

func positionIn(list *List, key Value) (int, bool) {
	number, _ := key.(Constant)
	at, err := strconv.Atoi(string(number))
	return at, err == nil && list != nil && at < len(list.Items)
}

func itemOf(container, key Value) Value {
	switch container := container.(type) {
	case *Dict:
		if text, isText := key.(Text); isText {
			return container.Items[string(text)]
		}
	case *List:
		if at, known := positionIn(container, key); known {
			return container.Items[at]
		}
	}
	return nil
}

// merge joins the names that two ways through a condition leave. A name that only one way sets
// keeps that value, since code that uses it can only have come that way.
func (s *Scope) merge(a, b map[string]binding) map[string]binding {
	for _, name := range slices.Sorted(maps.Keys(b)) {
		first, inBoth := a[name]
		switch second := b[name]; {
		case !inBoth:
			a[name] = second
		case first.value != second.value || len(first.changes) != len(second.changes) || len(first.changes) > 0 && first.changes[0] != second.changes[0]:
			a[name] = binding{s.eitherNamed(name, first.value, second.value), union(first.changes, second.changes)}
		}
	}
	return a
}

// eitherNamed makes one object of two that a condition chooses between, as with an application that has its docs or not.
func (s *Scope) eitherNamed(name string, a, b Value) Value {
	first, isObject := a.(*Object)
	second, isOneToo := b.(*Object)
	if !isObject || !isOneToo || first == second || first.Class != second.Class {
		return either(a, b)
	}
	both := s.program.newObject(first.Class, Arguments{Named: eitherItems(first.Named, second.Named), Open: first.Open || second.Open})
	for i := range max(len(first.Positional), len(second.Positional)) {
		a, _ := first.Get(i, "")
		b, _ := second.Get(i, "")
		both.Positional = append(both.Positional, either(a, b))
	}
	s.program.objects = slices.DeleteFunc(s.program.objects, func(o *Object) bool { return o == first || o == second })
	s.rename(name, nil, both)
	return both
}
