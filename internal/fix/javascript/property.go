package javascript

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// WrapProperty puts wrap around the function that the default export has under key. The wrap calls
// that without `this`, so a function that may need it is bound. The caller knows that there is such a function.
func (s *Source) WrapProperty(wrap Export, key string) ([]byte, error) {
	statement, ok := s.exportOf("default")
	if !ok {
		return nil, errors.New("has no default export")
	}
	w := &wrapper{Source: s, Wrapping: Wrapping{Export: key}, call: s.need(wrap), spare: s.freeName("worker", "handlers")}
	open := s.literalAt(s.defaultValue(statement))
	if s.word(open) == "{" && w.ignoresThis(open) {
		// A comma between type arguments fails this way, and not the next.
		if edited, err := s.proved(1, w.wrapsProperty, slices.Concat(w.property(open)...)...); err == nil {
			return edited, nil
		}
	}
	if s.reads(open, "Object", ".", "freeze") || s.word(open) == "{" && s.reads(s.skip(open)+1, "as", "const") {
		return nil, errors.New("exports an object whose " + key + " cannot be given another value")
	}
	inferred := s.word(open) == "{" && !s.reads(open-1, "=") || s.reads(open-3, "const")
	return s.proved(1, w.wrapsProperty, w.rebound(statement, inferred)...)
}

func (w *wrapper) wrapsProperty(edited *Source) bool {
	return count(edited.module.AST, func(node js.INode) bool {
		name, value := script.Setting(node)
		return name == w.Export && isCallOf(value, w.call)
	}) == 1
}

// defaultValue returns the first token of what a statement exports as the default, or -1 if that is another file's.
func (s *Source) defaultValue(statement export) int {
	if statement.Default {
		return statement.first + 2
	}
	if item, ok := s.listed(statement, "default"); ok && statement.Module == nil {
		return item.first
	}
	return -1
}

// ignoresThis reports whether the object at open has the function, with nothing after it that may replace it, and it works without the object.
func (w *wrapper) ignoresThis(open int) bool {
	items := w.items(open)
	at := slices.IndexFunc(items, func(item span) bool {
		return w.unquoted(item.first) == w.Export || w.reads(item.first, "async", w.Export)
	})
	if at < 0 || slices.ContainsFunc(items[at:], func(item span) bool { return w.word(item.first) == "..." }) {
		return false
	}
	function := items[at]
	if isName := function.last == function.first || function.last == function.first+2; isName {
		name := w.word(function.last)
		if len(w.find("function", name))+len(w.find("const", name)) == 0 { // it is written elsewhere
			return false
		}
		function = span{0, len(w.code) - 1}
	}
	return !slices.ContainsFunc(w.code[function.first:function.last+1], func(token script.Token) bool {
		return token.Kind == js.ThisToken || token.Kind == js.SuperToken
	})
}

// rebound gives the exported object a name, and assigns it the wrap. A copy would lose its class's methods and part from its state.
// Unless its type is inferred from its literal, the function may be optional to TypeScript.
func (w *wrapper) rebound(statement export, inferred bool) []splice {
	assignment := func(object string) string {
		function := object + "." + w.Export
		if strings.HasSuffix(path.Ext(strings.TrimSuffix(w.module.Path, "x")), "ts") && !inferred {
			function += "!"
		}
		return w.style.statement(object + "." + w.Export + " = " + w.call + "(" + function + ".bind(" + object + "))")
	}
	exported := w.style.statement("export default " + w.spare)
	switch value := w.defaultValue(statement); {
	case value < 0:
		item, _ := w.listed(statement, "default")
		w.importAs(Export{w.unquoted(item.first), script.Unquote(statement.Module)}, w.spare)
		if len(w.items(statement.first+1)) == 1 {
			return []splice{w.replace(statement.span, assignment(w.spare)+w.style.newline()+exported)}
		}
		return append(w.withoutItem(item), w.after(len(w.code)-1, "", assignment(w.spare), exported))
	case !statement.Default || w.code[value].IsWord() && slices.Contains([]string{"", ";", "satisfies"}, w.word(value+1)) || w.valueEnd(value) == value:
		return []splice{w.after(len(w.code)-1, "", assignment(w.word(value)))}
	default:
		return []splice{w.replace(span{statement.first, value - 1}, "const "+w.spare+" ="), w.after(statement.last, "", assignment(w.spare), exported)}
	}
}
