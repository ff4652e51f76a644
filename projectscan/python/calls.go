package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/pycode"
)

func (s *Scope) call(e *pycode.Expr) Value {
	p := s.program
	if e.X.Kind != pycode.Attribute {
		return s.apply(s.value(e.X), s.arguments(e.Arguments))
	}
	method, arguments := e.X.Text, s.arguments(e.Arguments)
	if receiver := e.X.X; receiver.Kind == pycode.Call && receiver.X.Dotted() == "super" {
		return s.inherited(method, arguments)
	}
	owner := s.value(e.X.X)
	callee := p.Follow(p.attribute(owner, method))
	switch owner := owner.(type) {
	case Text:
		return pathMethod(owner, method, p.followAll(arguments.Positional))
	case *List:
		s.change(e.X.X, owner, method, arguments.Positional)
		return nil
	case *Object:
		if _, isOwn := callee.(function); !isOwn {
			s.noteName(e.X.X.Dotted(), owner)
			owner.Calls = append(owner.Calls, Call{method, arguments, p.now()})
			return nil
		}
	}
	return s.apply(callee, arguments)
}

func (p *Program) followAll(values []Value) (followed []Value) {
	for _, value := range values {
		followed = append(followed, p.Follow(value))
	}
	return followed
}

func (s *Scope) arguments(written []pycode.Argument) Arguments {
	given := Arguments{Named: map[string]Value{}}
	for _, argument := range written {
		switch {
		case argument.Keyword == "**":
			dict, known := s.value(argument.Value).(*Dict)
			if given.Open = given.Open || !known || dict.Open; known {
				maps.Copy(given.Named, dict.Items)
			}
		case argument.Keyword != "":
			given.Named[argument.Keyword] = s.evaluate(argument.Value)
		case argument.Value.Kind == pycode.Starred:
			all := (&List{Items: given.Positional, Open: given.Open}).plus(s.value(argument.Value.X))
			given.Positional, given.Open = all.Items, all.Open
		default:
			given.Positional = append(slices.Clip(given.Positional), s.evaluate(argument.Value))
		}
	}
	return given
}

// change follows a method that changes a list.
func (s *Scope) change(target *pycode.Expr, list *List, method string, arguments []Value) {
	var last Value
	if len(arguments) > 0 {
		last = s.program.Follow(arguments[len(arguments)-1])
	}
	changed := *list
	switch method {
	case "append":
		s.assign(target, list.plus(&List{Items: []Value{last}}), true)
	case "extend":
		s.assign(target, list.plus(last), true)
	case "insert": // what is in a list matters here, and not its order
		s.assign(target, list.plus(&List{Items: []Value{last}}), false)
	case "remove":
		changed.Items = slices.DeleteFunc(slices.Clone(list.Items), func(item Value) bool { return item == last })
		s.assign(target, &changed, true)
	case "pop", "clear", "sort", "reverse":
		changed.Open = true
		s.assign(target, &changed, false)
	}
}

func (s *Scope) apply(callee Value, arguments Arguments) Value {
	p := s.program
	switch callee := callee.(type) {
	case function:
		return callee.run(arguments)
	case *class:
		return callee.make(arguments)
	case Text: // a path of django-environ
		return pathMethod(callee, "path", p.followAll(arguments.Positional))
	case Imported:
		return s.outside(callee.Name, arguments)
	}
	return nil
}

// outside is a call of something that the project does not define.
func (s *Scope) outside(name string, arguments Arguments) Value {
	p := s.program
	switch {
	case isStandard(name):
		value, _ := standard(name, p.followAll(arguments.Positional))
		return value
	case name == "builtins.dict" && len(arguments.Positional) == 0:
		return &Dict{arguments.Named, arguments.Open}
	case (name == "sys.path.append" || name == "sys.path.insert") && len(arguments.Positional) > 0:
		if dir, known := p.Path(arguments.Positional[len(arguments.Positional)-1], p.dir); known {
			p.AddRoot(dir)
		}
		return nil
	case name == "split_settings.tools.optional" && len(arguments.Positional) == 1:
		return arguments.Positional[0]
	case name == "split_settings.tools.include":
		s.includeFiles(arguments.Positional)
		return nil
	}
	return p.newObject(name, arguments)
}

// includeFiles takes the names of each file that matches a pattern beside this one.
func (s *Scope) includeFiles(patterns []Value) {
	for _, value := range patterns {
		pattern, known := s.program.Path(value, path.Dir(s.File))
		for _, file := range s.program.Sources() {
			if matches, _ := path.Match(pattern, file); known && matches && file != s.File {
				s.include(s.program.Run(file))
			}
		}
	}
}

func (p *Program) newObject(class string, arguments Arguments) *Object {
	made := &Object{Class: class, Arguments: arguments, Attributes: map[string]Value{}, Calls: []Call{{moment: p.now()}}}
	p.objects = append(p.objects, made)
	return made
}

// run follows a call. A function that is already running gives an unknown value.
func (f function) run(arguments Arguments) Value {
	p := f.scope.program
	if slices.ContainsFunc(p.trail, func(s step) bool { return s.scope.running.definition == f.definition }) {
		return nil
	}
	outer := f.scope
	if f.owner != nil { // a method does not see its class's names
		outer, arguments.Positional = f.owner.outer, append([]Value{f.self}, arguments.Positional...)
	}
	call := p.newScope(f.scope.Module, outer)
	call.running = f
	call.bindParameters(arguments)
	call.block(f.definition.Body)
	returned := slices.DeleteFunc(call.returned, func(value Value) bool { return value == None })
	if len(returned) == 0 {
		return nil
	}
	result := returned[0]
	for _, other := range returned[1:] {
		result = either(result, other)
	}
	return result
}

func (s *Scope) bindParameters(arguments Arguments) {
	_, parameters := s.running.definition.Definition()
	positional, named := arguments.Positional, map[string]Value{}
	maps.Copy(named, arguments.Named)
	for _, parameter := range parameters {
		value, given := named[parameter.Keyword]
		delete(named, parameter.Keyword)
		switch {
		case strings.HasPrefix(parameter.Keyword, "**"):
			value = &Dict{named, arguments.Open}
		case strings.HasPrefix(parameter.Keyword, "*"):
			value, positional = &List{Items: positional, Open: arguments.Open, Tuple: true}, nil
		case given:
		case len(positional) > 0:
			value, positional = positional[0], positional[1:]
		case parameter.Value != nil && !arguments.Open:
			value = s.outer.evaluate(parameter.Value)
		}
		if name := strings.TrimLeft(parameter.Keyword, "*"); name != "" {
			s.names[name] = binding{value: value}
		}
	}
}

// members follows the class's body, after those of its bases in the project.
func (c *class) members() *Scope {
	if c.body == nil {
		c.body = c.outer.program.newScope(c.outer.Module, c.outer)
		for _, base := range slices.Backward(c.bases) {
			if own, isOwn := c.outer.program.Follow(base).(*class); isOwn {
				maps.Copy(c.body.names, own.members().names)
			}
		}
		c.body.block(c.definition.Body)
		for name, found := range c.body.names {
			if method, isMethod := found.value.(function); isMethod && method.scope == c.body {
				method.owner = c
				c.body.names[name] = binding{value: method}
			}
		}
	}
	return c.body
}

func (c *class) member(name string, self Value) Value {
	value := c.members().names[name].value
	method, isMethod := value.(function)
	if !isMethod {
		return value
	}
	method.self = self
	if _, parameters := method.definition.Definition(); len(parameters) == 0 || parameters[0].Keyword != "self" && parameters[0].Keyword != "cls" {
		method.owner = nil // a static method
	}
	return method
}

// outsideBase returns the name of the first class from outside the project that this one derives from.
func (c *class) outsideBase(depth int) (name string) {
	for _, base := range c.bases {
		switch base := c.outer.program.Follow(base).(type) {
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

func (c *class) make(arguments Arguments) *Object {
	made := c.outer.program.newObject(c.outsideBase(0), arguments)
	made.own = c
	if initialise, has := c.member("__init__", made).(function); has {
		made.Arguments = Arguments{Open: true} // until it passes some on
		initialise.run(arguments)
	}
	return made
}

// inherited follows super().method(…).
func (s *Scope) inherited(method string, arguments Arguments) Value {
	self, isObject := s.running.self.(*Object)
	if !isObject || s.running.owner == nil {
		return nil
	}
	for _, base := range s.running.owner.bases {
		if own, isOwn := s.program.Follow(base).(*class); isOwn {
			if found, has := own.member(method, self).(function); has {
				return found.run(arguments)
			}
		}
	}
	if method == "__init__" {
		self.Arguments = arguments
	}
	return nil
}
