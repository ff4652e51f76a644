package javascript

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// maxIndirections is more names and calls than stand between a config's export and its object.
const maxIndirections = 4

// ListItem is an entry in a configuration's list: its name as a string or, if Called, a call of its default export.
type ListItem struct {
	Entry  string
	Called bool
}

// AddToList puts the item first in the list under key, in the object that the file exports.
func (s *Source) AddToList(key string, item ListItem) ([]byte, error) {
	if !item.Called {
		return s.addToList(key, s.style.code("'"+item.Entry+"'"), nil, func(element js.IExpr) bool {
			text, _ := script.String(element)
			return text == item.Entry
		})
	}
	name, imports := s.need(Export{"default", item.Entry})
	return s.addToList(key, name+"()", s.importing(imports), func(element js.IExpr) bool {
		call, ok := element.(*js.CallExpr)
		return ok && script.IsName(call.X, name)
	})
}

func (s *Source) addToList(key, item string, more []splice, isItem func(js.IExpr) bool) ([]byte, error) {
	object, ok := s.exportedObject()
	if !ok {
		return nil, errors.New("does not export its configuration as an object that is written out")
	}
	properties := s.items(object)
	at := slices.IndexFunc(properties, func(property span) bool { return s.unquoted(property.first) == key })
	if slices.ContainsFunc(properties[at+1:], func(property span) bool { return s.word(property.first) == "..." || s.word(property.first) == "[" }) {
		return nil, fmt.Errorf("may take %s from another object", key)
	}
	change := s.prepend(object, key+": ["+item+"]", " ")
	if at >= 0 {
		list := s.literalAt(properties[at].first + 2)
		if properties[at].first == properties[at].last {
			list = s.literalAt(properties[at].first)
		}
		if s.word(list) != "[" {
			return nil, fmt.Errorf("does not write out its list of %s", key)
		}
		change = s.prepend(list, item, "")
	}
	return s.added(1, func(tree *js.AST) bool {
		constants := script.ConstantsOf(tree)
		return count(tree, func(node js.INode) bool {
			name, value := script.Setting(node)
			return name == key && slices.ContainsFunc(script.Elements(constants.Value(value)), isItem)
		}) == 1
	}, append(more, change)...)
}

// exportedObject returns the opening brace of the object in `export default defineConfig({ … })` and its like.
func (s *Source) exportedObject() (int, bool) {
	starts := s.find("module", ".", "exports", "=")
	offset := 4
	if statement, ok := s.exportOf("default"); ok {
		starts, offset = []int{statement.first}, 2
	}
	if len(starts) != 1 {
		return 0, false
	}
	at := starts[0] + offset
	for range maxIndirections {
		if at = s.literalAt(at); s.word(at) == "(" {
			at++
		} else if s.word(at+1) == "(" {
			at += 2
		}
	}
	return at, s.word(at) == "{"
}

// literalAt follows a name to the value that it is declared with, if nothing else uses it.
func (s *Source) literalAt(i int) int {
	declared := s.find("const", s.word(i))
	uses := slices.DeleteFunc(s.find(s.word(i)), func(at int) bool { return s.word(at+1) == ":" && s.word(at-1) != "const" })
	if len(declared) != 1 || len(uses) != 2 || s.word(i+1) == "." || s.word(i+1) == "(" {
		return i
	}
	for i = declared[0]; i < len(s.code) && s.word(i-1) != "="; {
		i++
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
		return insert(bracket.End(), padding+text+padding)
	case isEmpty:
		return insert(bracket.End(), padding+text)
	default:
		return insert(next.Start, text+", ")
	}
}
