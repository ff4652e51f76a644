package javascript

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

// maxInPlace is the length of a line that still reads well with the wrap inside it.
const maxInPlace = 100

// Wrapping says what to put withBotscent around.
type Wrapping struct {
	Entry string
	// Export is the one that runs, in a file whose Role, such as "middleware", gives new names their stem.
	Export, Role string
	// Options is source code, or "".
	Options string
}

// wrapper is a Wrapping in one file.
type wrapper struct {
	*Source
	Wrapping
	call  string // the file's name for withBotscent
	spare string
}

// Wrap returns the ways to wrap the export, the one that reads best first. Each keeps the file's other
// statements; which of them keeps the handler is for the caller to prove, since that spans files.
func (s *Source) Wrap(wrapping Wrapping) (ways [][]byte, err error) {
	w := &wrapper{Source: s, Wrapping: wrapping, spare: s.freeName(script.HandlerNames(wrapping.Role)...)}
	w.call = s.need(Export{"withBotscent", w.Entry})
	w.Options = strings.ReplaceAll(w.Options, "\n", s.style.newline())
	candidates := w.candidates()
	for _, splices := range candidates {
		if edited, err := s.changed(splices...); err == nil {
			ways = append(ways, edited)
		}
	}
	switch {
	case candidates == nil:
		return nil, errNoExport
	case ways == nil:
		return nil, errUnproved
	default:
		return ways, nil
	}
}

func (w *wrapper) candidates() [][]splice {
	statement, ok := w.exportOf(w.Export)
	switch {
	case !ok && w.isCommonJS():
		return w.commonJS()
	case !ok:
		return w.behindStar()
	case statement.Default:
		return w.defaultExport(statement)
	case statement.Decl != nil:
		return w.declaration(statement)
	default:
		return w.listItem(statement)
	}
}

func (w *wrapper) closing() string { return strings.TrimSuffix(", "+w.Options, ", ") + ")" }

func (w *wrapper) inPlace(value span) []splice {
	return []splice{textfile.Insert(w.code[value.first].Start, w.call+"("), textfile.Insert(w.code[value.last].End(), w.closing())}
}

func (w *wrapper) fitsInPlace(statement span) bool {
	text := w.textOf(statement)
	return !strings.Contains(text, "\n") && len(text+w.call+w.closing()) < maxInPlace
}

// exportLines exports the wrap of a name. With taken, the export's own name is in use in the file.
func (w *wrapper) exportLines(handler string, taken bool) []string {
	wrap := w.call + "(" + handler + w.closing()
	switch {
	case w.Export == "default":
		return []string{w.style.statement("export default " + wrap)}
	case taken:
		name := w.freeName("wrapped" + strings.ToUpper(w.Role[:1]) + w.Role[1:])
		return []string{w.style.statement("const " + name + " = " + wrap), w.style.statement("export { " + name + " as " + w.Export + " }")}
	default:
		return []string{w.style.statement("export const " + w.Export + " = " + wrap)}
	}
}

// below puts the lines after each of these tokens in turn, as a way of its own.
func (w *wrapper) below(changes []splice, lines []string, places ...int) (ways [][]splice) {
	for _, place := range places {
		ways = append(ways, append(slices.Clone(changes), w.after(place, append([]string{""}, lines...)...)))
	}
	return ways
}

func (w *wrapper) defaultExport(statement export) [][]splice {
	start, end := statement.first+2, len(w.code)-1
	keywords := w.drop(span{statement.first, statement.first + 1})
	if function, ok := statement.Decl.(*js.FuncDecl); ok && (w.word(start) == "function" || w.word(start) == "async") {
		if function.Name != nil {
			return w.below(keywords, w.exportLines(string(function.Name.Data), false), statement.last, end)
		}
		if w.word(start) == "async" {
			start++
		}
		name := w.drop(span{start, start})[0]
		name.Text = "function " + w.spare
		return w.below(append(keywords, name), w.exportLines(w.spare, false), statement.last, end)
	}
	named := w.below(append(keywords, textfile.Insert(w.code[statement.first].Start, "const "+w.spare+" = ")), w.exportLines(w.spare, false), statement.last, end)
	if w.fitsInPlace(statement.span) {
		return append([][]splice{w.inPlace(span{start, w.valueEnd(start)})}, named...)
	}
	return named
}

// declaration renames the handler only if nothing else mentions its name.
func (w *wrapper) declaration(statement export) (ways [][]splice) {
	mentions, end := w.find(w.Export), len(w.code)-1
	unexported := w.drop(span{statement.first, statement.first})
	others := w.besides(w.Export)
	if others == nil && w.reads(statement.first+1, "const", w.Export, "=") && w.fitsInPlace(statement.span) {
		ways = append(ways, w.inPlace(span{statement.first + 4, w.valueEnd(statement.first)}))
	}
	if len(mentions) == 1 {
		changes := []splice{w.renamed(mentions[0], w.spare)}
		if others == nil {
			changes = append(changes, unexported...)
		}
		return append(ways, w.below(changes, w.exportLines(w.spare, false), statement.last, end)...)
	}
	for _, i := range slices.Concat(w.find("export", "function", w.Export), w.find("export", "async", "function", w.Export)) {
		if i != statement.first { // TypeScript's overloads
			unexported = append(unexported, w.drop(span{i, i})...)
		}
	}
	lines := w.exportLines(w.Export, true)
	if others != nil {
		lines = append(lines, w.style.statement("export { "+strings.Join(others, ", ")+" }"))
	}
	return append(ways, w.below(unexported, lines, end)...) // last, since the name may be given another value
}

// listItem takes the handler out of `export { … }`, with or without `from`.
func (w *wrapper) listItem(statement export) [][]splice {
	item, ok := w.listed(statement, w.Export)
	if !ok {
		return nil
	}
	handler := w.unquoted(item.first)
	outside := func(name string) bool {
		return slices.ContainsFunc(w.find(name), func(i int) bool { return i < statement.first || i > statement.last })
	}
	if statement.Module != nil {
		local := handler
		if handler == "default" || handler == w.Export || outside(handler) {
			local = w.spare
		}
		w.importAs(Export{handler, script.Unquote(statement.Module)}, local)
		handler = local
	}
	lines := w.exportLines(handler, outside(w.Export))
	// The new export comes last, since the handler may be declared below the list.
	switch end := len(w.code) - 1; {
	case len(w.items(statement.first+1)) > 1:
		return w.below(w.withoutItem(item), lines, end)
	case statement.Module != nil || statement.last == end:
		return [][]splice{{w.replace(statement.span, strings.Join(lines, w.style.newline()))}}
	default:
		return w.below(w.drop(statement.span), lines, end)
	}
}

// withoutItem takes one of several items out of its list.
func (s *Source) withoutItem(item span) []splice {
	switch {
	case s.word(item.last+1) == "," && s.code[item.first].StartsLine && s.code[item.last+2].StartsLine:
		return []splice{s.overwrite(s.code[item.first].Start, s.code[item.last+2].Start, "")}
	case s.word(item.last+1) == ",":
		return s.drop(span{item.first, item.last + 1})
	default:
		return []splice{s.replace(span{item.first - 1, item.last}, "")}
	}
}

// behindStar shadows the name that the file's one `export * from` provides.
func (w *wrapper) behindStar() [][]splice {
	stars := w.find("export", "*", "from")
	if len(stars) != 1 || w.Export == "default" {
		return nil
	}
	w.importAs(Export{w.Export, w.unquoted(stars[0] + 3)}, w.spare)
	return w.below(nil, w.exportLines(w.spare, len(w.find(w.Export)) > 0), w.statementEnd(stars[0]))
}

// commonJS wraps the value where it is given, the last place first.
func (w *wrapper) commonJS() (ways [][]splice) {
	for i := range w.code {
		switch value := i + 4; {
		case w.reads(i, "exports", ".", w.Export, "=") && value < len(w.code):
			ways = append(ways, w.inPlace(span{value, w.valueEnd(value)}))
		case w.reads(i, "module", ".", "exports", "=", "{"):
			ways = append(ways, w.property(value)...)
		case w.reads(i, "module", ".", "exports", "=") && w.Export == "default" && value < len(w.code):
			ways = append(ways, w.inPlace(span{value, w.valueEnd(value)}))
		}
	}
	slices.Reverse(ways)
	return ways
}

func (w *wrapper) property(open int) (ways [][]splice) {
	for _, item := range w.items(open) {
		key, prefix := item.first, ""
		if w.word(key) == "async" && item.last > key {
			key, prefix = key+1, "async "
		}
		switch {
		case w.unquoted(key) != w.Export:
		case key == item.last:
			ways = append(ways, []splice{textfile.Insert(w.code[key].End(), ": "+w.call+"("+w.Export+w.closing())})
		case w.word(key+1) == ":":
			ways = append(ways, w.inPlace(span{key + 2, item.last}))
		default:
			head := w.replace(span{item.first, key}, w.word(key)+": "+w.call+"("+prefix+"function ")
			ways = append(ways, []splice{head, textfile.Insert(w.code[item.last].End(), w.closing())})
		}
	}
	return ways
}
