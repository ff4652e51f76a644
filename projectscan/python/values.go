package python

import (
	"maps"
	"slices"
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

// Imported is a dotted name that an import gave, such as os.path.join.
type Imported struct{ Name, from string }

// List is a list or a tuple.
type List struct {
	Items []Value
	// Open says that it may have other items too.
	Open, Tuple bool
	// Starts are the brackets in the source whose items come first; several if conditions choose among them.
	Starts []Literal
}

// Literal is a list in the source, by the token of its statement that opens it.
type Literal struct {
	Place
	Token int
}

// Dict is a dictionary's items whose keys are strings.
type Dict struct {
	Items map[string]Value
	// Open says that it may have other items too.
	Open bool
}

// Object is what calling a class, or anything from outside the project, gives.
type Object struct {
	// Class is the imported name that was called, or that the project's class derives from.
	Class string
	Arguments
	// Attributes are those that the project sets.
	Attributes map[string]Value
	// Calls are those of its methods, in order. The first, without a Method, is the one that made it.
	Calls []Call
	own   *class
	names []*name
}

// Made returns the statement that makes the object.
func (o *Object) Made() Place { return o.Calls[0].place() }

// Call is one of an object's method.
type Call struct {
	Method string
	Arguments
	moment
}

// Arguments are those of a call.
type Arguments struct {
	Positional []Value
	Named      map[string]Value
	// Open says that * or ** may pass others too.
	Open bool
}

// Get returns an argument by its name or, unless that is negative, its position. One that may be given counts as given, and unknown.
func (a Arguments) Get(position int, name string) (value Value, given bool) {
	if value, given = a.Named[name]; given {
		return value, true
	}
	if position >= 0 && position < len(a.Positional) {
		return a.Positional[position], true
	}
	return nil, a.Open
}

type function struct {
	definition *pycode.Statement
	scope      *Scope
	// self and owner are set for a method.
	self  Value
	owner *class
}

type class struct {
	definition *pycode.Statement
	outer      *Scope
	bases      []Value
	// body is nil until something of the class is needed.
	body *Scope
}

func (Text) isValue()     {}
func (Constant) isValue() {}
func (Imported) isValue() {}
func (*List) isValue()    {}
func (*Dict) isValue()    {}
func (*Object) isValue()  {}
func (function) isValue() {}
func (*class) isValue()   {}

func (i Imported) member(name string) Imported {
	if strings.HasSuffix(i.Name, ".") {
		return Imported{i.Name + name, i.from}
	}
	return Imported{i.Name + "." + name, i.from}
}

func (i Imported) split() (module, name string) {
	at := strings.LastIndexByte(i.Name, '.')
	if at >= 0 && strings.Trim(i.Name[:at], ".") == "" {
		return i.Name[:at+1], i.Name[at+1:]
	}
	return i.Name[:max(at, 0)], i.Name[at+1:]
}

// maxItems keeps a list that doubles itself small.
const maxItems = 1000

func (l *List) plus(other Value) *List {
	sum := *l
	more, isList := other.(*List)
	if !isList || len(l.Items)+len(more.Items) > maxItems {
		sum.Open = true
		return &sum
	}
	sum.Items, sum.Open = slices.Concat(l.Items, more.Items), l.Open || more.Open
	return &sum
}

// either returns what holds of a value whichever way a condition goes.
func either(a, b Value) Value {
	if a == b {
		return a
	}
	switch a := a.(type) {
	case *List:
		if b, isList := b.(*List); isList {
			return eitherList(a, b)
		}
	case *Dict:
		if b, isDict := b.(*Dict); isDict {
			return &Dict{eitherItems(a.Items, b.Items), a.Open || b.Open}
		}
	}
	return nil
}

func eitherList(a, b *List) *List {
	common := &List{Open: a.Open || b.Open, Tuple: a.Tuple, Starts: union(a.Starts, b.Starts)}
	for i, item := range a.Items {
		if _, isDict := item.(*Dict); isDict && i < len(b.Items) {
			common.Items = append(common.Items, either(item, b.Items[i]))
		} else if slices.Contains(b.Items, item) {
			common.Items = append(common.Items, item)
		}
	}
	common.Open = common.Open || len(common.Items) < max(len(a.Items), len(b.Items))
	return common
}

// eitherItems makes an item unknown that only one side has.
func eitherItems(a, b map[string]Value) map[string]Value {
	items := map[string]Value{}
	for _, side := range []map[string]Value{a, b} {
		for key := range maps.Keys(side) {
			items[key] = either(a[key], b[key])
		}
	}
	return items
}

func union[T comparable](a, b []T) []T {
	all := slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
