package python

import (
	"maps"
	"slices"
	"strings"

	"botscent/internal/base/pycode"
)

func (s *Scope) call(e *pycode.Expr) Value {
	arguments := s.collect(e.Items)
	if e.X.Kind != pycode.Attribute {
		return s.apply(s.Value(e.X), arguments)
	}
	receiver, method := e.X.X, e.X.Text
	if receiver.Kind == pycode.Call && receiver.X.Dotted() == "super" {
		return s.inherited(method, arguments)
	}
	owner := s.Value(receiver)
	callee := Follow(attribute(owner, method))
	switch owner := owner.(type) {
	case Text:
		return textMethod(owner, method, Items(arguments))
	case *Collection:
		s.change(receiver, owner, method, arguments)
	case *Object:
		if _, isOwn := callee.(function); !isOwn {
			s.noteName(receiver.Dotted(), owner)
			owner.Calls = append(owner.Calls, Call{method, arguments, s.program.now()})
			return nil
		}
	}
	return s.apply(callee, arguments)
}

func (s *Scope) apply(callee Value, arguments *Arguments) Value {
	switch callee := callee.(type) {
	case function:
		return callee.run(arguments)
	case *class:
		return callee.make(arguments)
	case Text: // a path of django-environ
		return textMethod(callee, "path", arguments.Items)
	case Imported:
		return s.callLibrary(callee.Name, arguments)
	}
	return nil
}

func (p *Program) newObject(class string, arguments *Arguments) *Object {
	made := &Object{Class: class, Arguments: arguments, attributes: map[string]Value{}, made: p.now(), isAside: p.asides > 0}
	p.objects = append(p.objects, made)
	return made
}

// run follows a call. A function that is already running gives an unknown value.
func (f function) run(arguments *Arguments) (result Value) {
	p := f.scope.program
	if slices.ContainsFunc(p.trail, func(s step) bool { return s.scope.running.definition == f.definition }) {
		return nil
	}
	call, arguments := f.scope.inner(), arguments.clone()
	if f.scope.class != nil { // a method does not see its class's names
		call.outer = f.scope.outer
	}
	if f.self != nil {
		arguments.Items = append([]Value{f.self}, arguments.Items...)
	}
	call.running = f
	call.bindParameters(arguments)
	call.block(f.definition.Body)
	for i, returned := range slices.DeleteFunc(call.returned, func(value Value) bool { return value == None }) {
		if i == 0 {
			result = returned
		}
		result = p.either(result, returned)
	}
	for _, instead := range call.returnedInstead {
		p.noteFallback(result, instead)
	}
	return result
}

// bindParameters takes each one's value out of the arguments that are left.
func (s *Scope) bindParameters(left *Arguments) {
	for _, parameter := range s.running.definition.Parameters() {
		value, given := left.Named[parameter.Name]
		delete(left.Named, parameter.Name)
		switch {
		case strings.HasPrefix(parameter.Name, "**"):
			value = &Collection{Named: left.Named, Open: left.Open}
		case strings.HasPrefix(parameter.Name, "*"):
			value, left.Items = &Collection{Items: left.Items, Open: left.Open, Tuple: true}, nil
		case given:
		case len(left.Items) > 0:
			value, left.Items = left.Items[0], left.Items[1:]
		case parameter.Default != nil && !left.Open:
			value = s.outer.evaluate(parameter.Default)
		}
		s.names[strings.TrimLeft(parameter.Name, "*")] = binding{value: value}
	}
}

// members follows the class's body, after those of its bases in the project.
func (c *class) members() *Scope {
	if c.body != nil {
		return c.body
	}
	c.body = c.outer.inner()
	c.body.class = c
	for _, base := range slices.Backward(Items(c.bases)) {
		if own, isOwn := base.(*class); isOwn {
			maps.Copy(c.body.names, own.members().names)
		}
	}
	c.body.block(c.definition.Body)
	return c.body
}

// member returns one, and whether the class has it. A method gets its self, unless it is static.
func (c *class) member(name string, self Value) (Value, bool) {
	found, has := c.members().names[name]
	method, isFunction := found.value.(function)
	if !isFunction {
		return found.value, has
	}
	if parameters := method.definition.Parameters(); len(parameters) > 0 && (parameters[0].Name == "self" || parameters[0].Name == "cls") {
		method.self = self
	}
	return method, true
}

// outsideBase returns the name of the first class from outside the project that this one derives from.
func (c *class) outsideBase(depth int) (name string) {
	for _, base := range c.bases.Items {
		switch base := Follow(base).(type) {
		case Imported:
			name = base.Name
		case *class:
			if depth < maxDepth/10 {
				name = base.outsideBase(depth + 1)
			}
		}
		if name != "" && name != "builtins.object" && !strings.HasSuffix(name, "Mixin") {
			break
		}
	}
	return name
}

func (c *class) make(arguments *Arguments) *Object {
	made := c.outer.program.newObject(c.outsideBase(0), arguments)
	made.own = c
	member, _ := c.member("__init__", made)
	if initialise, has := member.(function); has {
		made.Arguments = &Arguments{Open: true} // until it passes some on
		initialise.run(arguments)
	}
	return made
}

// inherited follows super().method(…).
func (s *Scope) inherited(method string, arguments *Arguments) Value {
	self, isObject := s.running.self.(*Object)
	if !isObject || s.running.scope.class == nil {
		return nil
	}
	for _, base := range Items(s.running.scope.class.bases) {
		if own, isOwn := base.(*class); isOwn {
			if member, has := own.member(method, self); has {
				return s.apply(member, arguments)
			}
		}
	}
	if method == "__init__" {
		self.Arguments = arguments
	}
	return nil
}
