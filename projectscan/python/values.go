package python

import (
	"strings"

	"botscent/internal/base/pycode"
)

// Value is what an expression gives. It is nil if only running the code can tell.
type Value interface{ isValue() }

// Text is a string or a path.
type Text string

// Constant is True, False, None or a number, as written.
type Constant string

// None is Python's.
const None Constant = "None"

// Imported is a dotted name that an import gave, such as os.path.join. Its module is loaded only by Follow.
type Imported struct {
	Name string
	from *Module
}

// Object is what calling a class, or anything from outside the project, gives.
type Object struct {
	// Class is the imported name that was called, or that the project's class derives from.
	Class string
	*Arguments
	// Calls are those of its methods, in order.
	Calls []Call
	// attributes are those that the project sets.
	attributes map[string]Value
	made       moment
	own        *class
	names      []*name
	// isAside says that a handler or a condition made it.
	isAside bool
}

// Call is one of an object's method.
type Call struct {
	Method string
	*Arguments
	moment
}

type function struct {
	definition *pycode.Statement
	scope      *Scope
	// self is set for a method.
	self Value
}

type class struct {
	definition *pycode.Statement
	outer      *Scope
	bases      *Arguments
	// body is nil until something of the class is needed.
	body *Scope
}

func (Text) isValue()        {}
func (Constant) isValue()    {}
func (Imported) isValue()    {}
func (*Collection) isValue() {}
func (function) isValue()    {}
func (*class) isValue()      {}
func (*Object) isValue()     {}

// Made returns the statement that makes the object.
func (o *Object) Made() Place { return o.made.place() }

// Attribute returns one, followed, and whether the project sets it, on the object or in its class.
func (o *Object) Attribute(name string) (Value, bool) {
	value, set := o.attributes[name]
	if !set && o.own != nil {
		value, set = o.own.member(name, o)
	}
	return Follow(value), set
}

// Follow returns what an imported name stands for. It stays Imported if it is a module, or not the project's.
func Follow(value Value) Value {
	for range maxDepth {
		imported, isImported := value.(Imported)
		if !isImported {
			return value
		}
		module, name := imported.split()
		scope := imported.from.load(module)
		// A package has its own modules as names that lead to themselves.
		if scope == nil || !scope.Has(name) || scope.names[name].value == value {
			return imported
		}
		value = scope.names[name].value
	}
	return nil
}

func (i Imported) member(name string) Imported {
	return Imported{strings.TrimSuffix(i.Name, ".") + "." + name, i.from}
}

func (i Imported) split() (module, name string) {
	at := strings.LastIndexByte(i.Name, '.')
	if at >= 0 && strings.Trim(i.Name[:at], ".") == "" {
		return i.Name[:at+1], i.Name[at+1:]
	}
	return i.Name[:max(at, 0)], i.Name[at+1:]
}
