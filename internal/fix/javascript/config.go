package javascript

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

// maxIndirections is more names and calls than stand between a config's export and its object.
const maxIndirections = 8

// ListItem is an entry in a configuration's list: its name as a string or, if Called, a call of its default export.
type ListItem struct {
	Entry  string
	Called bool
}

// AddToList puts the item first in the list under key, in the object that the file exports.
func (s *Source) AddToList(key string, item ListItem) ([]byte, error) {
	written := s.style.code("'" + item.Entry + "'")
	isItem := func(element js.IExpr) bool {
		text, _ := script.String(element)
		return text == item.Entry
	}
	if item.Called {
		name := s.need(Export{"default", item.Entry})
		written, isItem = name+"()", func(element js.IExpr) bool { return isCallOf(element, name) }
	}
	splices, err := s.listing(key, written)
	if err != nil {
		return nil, err
	}
	hasItem := func(node js.INode) bool {
		list, ok := node.(*js.ArrayExpr)
		return ok && slices.ContainsFunc(script.Elements(list), isItem)
	}
	return s.added(1, func(m *script.Module) bool {
		return count(m.AST, func(node js.INode) bool {
			name, value := script.Setting(node)
			return name == key && count(m.Value(value), hasItem) == 1
		}) == 1
	}, splices...)
}

// listing returns the splices that put item into the list, and make what is missing of the list and its object.
func (s *Source) listing(key, item string) ([]splice, error) {
	object := s.exportedObject()
	if s.reads(object-1, "(", ")") && strings.HasPrefix(s.word(object-2), "define") {
		return []splice{textfile.Insert(s.code[object].Start, "{ "+key+": ["+item+"] }")}, nil
	}
	if s.word(object) != "{" {
		return nil, errors.New("does not export its configuration as an object that is written out")
	}
	properties := s.items(object)
	at := slices.IndexFunc(properties, func(property span) bool { return s.unquoted(property.first) == key })
	switch {
	case slices.ContainsFunc(properties[at+1:], func(property span) bool { return s.maySet(property, key) }):
		return nil, fmt.Errorf("may take %s from another object", key)
	case at < 0:
		return []splice{s.prepend(object, key+": ["+item+"]", " ")}, nil
	}
	value, isShorthand := properties[at], properties[at].first == properties[at].last
	if !isShorthand {
		value.first += 2
	}
	list, end := s.literalAt(value.first), s.code[value.last].End()
	switch {
	case s.word(list) == "[" && s.keepsItems(s.skip(list)+1):
		return []splice{s.prepend(list, item, "")}, nil
	case isShorthand:
		return []splice{textfile.Insert(end, ": ["+item+", ..."+key+"]")}, nil
	case s.word(value.first-1) != ":" || s.mayGiveNothing(value):
		return nil, fmt.Errorf("does not write out its list of %s", key)
	default:
		return []splice{textfile.Insert(s.code[value.first].Start, "["+item+", ..."), textfile.Insert(end, "]")}, nil
	}
}

// keepsItems reports whether token i, which follows a list, leaves its first item as it is.
func (s *Source) keepsItems(i int) bool {
	return s.word(i) != "." || slices.Contains([]string{"filter", "concat", "flat"}, s.word(i+1))
}

// mayGiveNothing recognises the marks of a value that cannot always be spread.
// Those in its items, its arguments and its comparisons say nothing of it.
func (s *Source) mayGiveNothing(value span) bool {
	for i := value.first; i <= value.last; i++ {
		if slices.Contains([]string{"undefined", "null", "&&", "?."}, s.word(i)) && !slices.Contains([]string{"==", "===", "!=", "!=="}, s.word(i-1)) {
			return true
		}
		if isGroup := s.word(i) == "(" && !s.token(i-1).EndsValue(); !isGroup {
			i = s.skip(i)
		}
	}
	return false
}

// maySet reports whether a property is a computed one, or spreads anything but objects that are written out without key.
func (s *Source) maySet(property span, key string) bool {
	if s.word(property.first) != "..." {
		return s.word(property.first) == "[" || s.unquoted(property.first) == key
	}
	values := []int{s.literalAt(property.first + 1)}
	if s.word(values[0]) == "(" { // a condition, with its objects
		inside := values[0] + 1
		for values = nil; inside < property.last; inside = s.skip(inside) + 1 {
			if s.word(inside) == "?" {
				values = nil
			}
			if slices.Contains([]string{"?", ":", "&&", "||", "??"}, s.word(inside)) {
				values = append(values, s.literalAt(inside+1))
			}
		}
	}
	return values == nil || slices.ContainsFunc(values, func(open int) bool {
		return s.word(open) != "{" || slices.ContainsFunc(s.items(open), func(inner span) bool { return s.maySet(inner, key) })
	})
}

// exportedObject follows the default export through names, calls and functions, as in
// `export default defineConfig(() => ({ … }))`, and returns the token at which that ends.
func (s *Source) exportedObject() int {
	at := -1
	if statement, ok := s.exportOf("default"); ok {
		at = s.defaultValue(statement)
	} else if starts := s.find("module", ".", "exports", "="); len(starts) == 1 {
		at = starts[0] + 4
	}
	for range maxIndirections {
		switch at = s.literalAt(at); {
		case s.word(at) == "async" || s.word(at) == "await":
			at++
		case s.word(at) == "(" && s.word(s.skip(at)+1) == "=>":
			at = s.resultOf(s.skip(at) + 2)
		case s.word(at) == "(":
			at++
		case s.word(at) == "function" && s.word(at+1) == "(":
			at = s.resultOf(s.skip(at+1) + 1)
		case s.word(at+1) == "(" && s.word(s.skip(at+1)+1) == "(": // withOptions({ … })(config)
			at = s.skip(at+1) + 2
		case s.word(at+1) == "(" && (s.word(at+2) != "{" || len(s.items(at+1)) == 1): // an object before other arguments may be options
			at += 2
		}
	}
	return at
}

// resultOf returns the value of the function whose body starts at token i, or -1 unless it has one return.
func (s *Source) resultOf(i int) int {
	if s.word(i) != "{" {
		return i
	}
	returns := slices.DeleteFunc(s.find("return"), func(at int) bool { return at < i || at > s.skip(i) })
	if len(returns) != 1 {
		return -1
	}
	return returns[0] + 1
}

// literalAt follows a name to the value that it is declared with, if nothing else uses it.
func (s *Source) literalAt(i int) int {
	declared := s.find("const", s.word(i))
	uses := slices.DeleteFunc(s.find(s.word(i)), func(at int) bool { return s.word(at+1) == ":" && s.word(at-1) != "const" })
	if len(declared) != 1 || len(uses) != 2 || s.word(i+1) == "." || s.word(i+1) == "(" {
		return i
	}
	if equals := s.next(declared[0], "="); equals < s.statementEnd(declared[0]) {
		return equals + 1
	}
	return i
}

// prepend makes text the first item after the bracket at open, on a line of its own if the others have one.
func (s *Source) prepend(open int, text, padding string) splice {
	bracket, next := s.code[open], s.code[open+1]
	switch isEmpty := next.Nesting() < 0; {
	case next.StartsLine && isEmpty:
		return s.after(open, s.indentAt(next.Start)+s.style.step()+text+",")
	case next.StartsLine:
		return s.after(open, s.indentAt(next.Start)+text+",")
	case isEmpty && next.Start == bracket.End():
		return textfile.Insert(bracket.End(), padding+text+padding)
	case isEmpty:
		return textfile.Insert(bracket.End(), padding+text)
	default:
		return textfile.Insert(next.Start, text+", ")
	}
}
