package python

import (
	"maps"
	"slices"
	"strconv"

	"botscent/internal/base/pycode"
)

// maxItems keeps a list that doubles itself small.
const maxItems = 1000

// Collection is a list, a tuple, a dictionary or the arguments of a call. Once a name has one, it is
// never changed: the name gets a changed copy, so that each way through a condition keeps its own.
type Collection struct {
	// Items go by position, and Named by a keyword or a key that is a string.
	Items []Value
	Named map[string]Value
	// Open says that it may have other items too.
	Open, Tuple bool
	// Start is the brackets in the source whose items come first. It is zero unless there is one such pair.
	Start Literal
}

// Arguments are those of a call.
type Arguments = Collection

// Literal is a list in the source, by the token of its statement that opens it.
type Literal struct {
	Place
	Token int
}

// Get returns an argument, followed, by its name or else its position. One that may be given counts as given, and unknown.
func (c *Collection) Get(position int, name string) (value Value, given bool) {
	if value, given = c.Named[name]; given {
		return Follow(value), true
	}
	if position < len(c.Items) {
		return Follow(c.Items[position]), true
	}
	return nil, c.Open
}

// Items returns those that a list is known to have, each followed. It returns nil for anything else.
func Items(value Value) (items []Value) {
	if list, isList := Follow(value).(*Collection); isList {
		for _, item := range list.Items {
			items = append(items, Follow(item))
		}
	}
	return items
}

// all returns the items by position, and then those by name.
func (c *Collection) all() []Value {
	values := slices.Clone(c.Items)
	for _, name := range slices.Sorted(maps.Keys(c.Named)) {
		values = append(values, c.Named[name])
	}
	return values
}

func (c *Collection) clone() *Collection {
	copied := &Collection{Tuple: c.Tuple, Start: c.Start}
	copied.extend(c)
	return copied
}

func (c *Collection) extend(other Value) {
	more, known := other.(*Collection)
	if !known || len(c.Items)+len(more.Items) > maxItems {
		c.Open = true
		return
	}
	c.Items, c.Open = append(c.Items, more.Items...), c.Open || more.Open
	for name, value := range more.Named {
		c.set(Text(name), value)
	}
}

func (c *Collection) set(key, value Value) {
	if name, isText := key.(Text); isText {
		if c.Named == nil {
			c.Named = map[string]Value{}
		}
		c.Named[string(name)] = value
	} else if at, isNumber := numberOf(key); isNumber && at < len(c.Items) {
		c.Items[at] = value
	} else {
		c.Open = true
	}
}

func itemOf(container, key Value) Value {
	c, known := container.(*Collection)
	if name, isText := key.(Text); known && isText {
		return c.Named[string(name)]
	}
	if at, isNumber := numberOf(key); known && isNumber && at < len(c.Items) {
		return c.Items[at]
	}
	return nil
}

func numberOf(value Value) (int, bool) {
	written, _ := value.(Constant)
	number, err := strconv.Atoi(string(written))
	return number, err == nil
}

// collect evaluates what is between the brackets of a list, a dictionary or a call.
func (s *Scope) collect(items []*pycode.Expr) *Collection {
	c := &Collection{}
	for _, item := range items {
		switch {
		case item.Kind == pycode.Starred:
			c.extend(s.Value(item.X))
		case item.Key != nil:
			c.set(s.Value(item.Key), s.evaluate(item))
		default:
			c.Items = append(c.Items, s.evaluate(item))
		}
	}
	return c
}

// change follows a method that changes a list or a dictionary.
func (s *Scope) change(target *pycode.Expr, old *Collection, method string, arguments *Arguments) {
	changed, effect := old.clone(), Alters
	first, _ := arguments.Get(0, "")
	key, hasKey := first.(Text)
	switch method {
	case "append":
		changed.extend(&Collection{Items: []Value{first}})
		effect = Appends
	case "extend":
		changed.extend(first)
		effect = Appends
	case "remove":
		changed.Items = slices.DeleteFunc(changed.Items, func(item Value) bool { return item == first })
		effect = Appends
	case "insert": // what is in a list matters here, and not its order
		changed.extend(&Collection{Items: []Value{itemOf(arguments, Constant("1"))}})
		changed.Start = Literal{}
	case "update":
		for _, more := range append(Items(arguments), &Collection{Named: arguments.Named, Open: arguments.Open}) {
			changed.extend(more)
		}
	case "setdefault":
		if _, given := old.Get(len(old.Items), string(key)); !given {
			changed.set(first, itemOf(arguments, Constant("1")))
		}
	case "pop", "popitem", "clear", "sort", "reverse":
		delete(changed.Named, string(key))
		changed.Open = changed.Open || !hasKey
	default:
		return
	}
	s.assign(target, changed, effect)
}

// either returns what holds of a value whichever way a condition goes.
func (p *Program) either(a, b Value) Value {
	if a == b {
		return a
	}
	first, isCollection := a.(*Collection)
	second, isOneToo := b.(*Collection)
	if !isCollection || !isOneToo || !p.spend(len(first.Items)+len(first.Named)) {
		return nil
	}
	both := &Collection{Open: first.Open || second.Open || len(first.Items) != len(second.Items), Tuple: first.Tuple}
	if first.Start == second.Start {
		both.Start = first.Start
	}
	for i, item := range first.Items {
		if slices.Contains(second.Items, item) {
			both.Items = append(both.Items, item)
		} else if i < len(second.Items) {
			both.Items = append(both.Items, p.either(item, second.Items[i]))
		}
	}
	for _, name := range union(slices.Collect(maps.Keys(first.Named)), slices.Collect(maps.Keys(second.Named))) {
		both.set(Text(name), p.either(first.Named[name], second.Named[name]))
	}
	return both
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
