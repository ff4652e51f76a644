package javascript

import (
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

var errOptions = errors.New("gives withBotscent options that depend on its other code, so they cannot be carried over")

// wrapArguments returns those of the file's one call of withBotscent.
func (s *Source) wrapArguments(entry string) ([]span, bool) {
	name, missing := s.need(Export{"withBotscent", entry})
	if missing != nil { // it may come from a namespace or a require
		name = "withBotscent"
	}
	calls := slices.Concat(s.find(name, "("), s.find(".", name, "("))
	if len(calls) != 1 {
		return nil, false
	}
	open := calls[0] + 1
	if s.word(open) != "(" {
		open++
	}
	arguments := s.items(open)
	return arguments, arguments != nil
}

// WrapOptions returns the source of the options that the file gives withBotscent, in a form that can stand in another file.
func (s *Source) WrapOptions(entry string) (string, error) {
	arguments, ok := s.wrapArguments(entry)
	if !ok {
		return "", errOptions
	}
	value := arguments[len(arguments)-1]
	if s.word(arguments[0].first) == "{" { // the library then reads no other
		value = arguments[0]
	}
	if name := s.word(value.first); value.first == value.last && len(s.find(name)) == 2 && len(s.find("const", name)) == 1 {
		for value.first = s.find("const", name)[0]; s.word(value.first-1) != "="; {
			value.first++
		}
		value.last = s.valueEnd(value.first)
	}
	if end := s.skip(value.first); s.word(value.first) == "{" && (s.word(end+1) == "as" || s.word(end+1) == "satisfies") {
		value.last = end // inside the call it needs no type
	}
	text := strings.ReplaceAll(s.textOf(value), "\r\n", "\n")
	alone, err := script.Parse(s.ctx, s.name, "Object("+text+"\n)")
	if err != nil || slices.ContainsFunc(alone.AST.Undeclared, func(name *js.Var) bool {
		return name.Uses > 0 && !slices.Contains([]string{"Object", "process", "undefined"}, string(name.Data))
	}) {
		return "", errOptions
	}
	if count(alone.AST, isObject) == 0 || count(alone.AST, isFunction) > 0 && s.word(value.first) != "{" {
		return "", errOptions
	}
	return text, nil
}

func isObject(node js.INode) bool {
	_, is := node.(*js.ObjectExpr)
	return is
}

func isFunction(node js.INode) bool {
	switch node.(type) {
	case *js.ArrowFunc, *js.FuncDecl:
		return true
	}
	return false
}

// SetOptions gives a wrap that the file has already these options.
func (s *Source) SetOptions(entry, options string) ([]byte, error) {
	arguments, ok := s.wrapArguments(entry)
	if !ok {
		return nil, errors.New("does not hold the wrap that the install's options belong in")
	}
	options = strings.ReplaceAll(options, "\n", s.style.newline())
	last := arguments[len(arguments)-1]
	change := textfile.Insert(s.code[last.last].End(), ", "+options)
	if len(arguments) > 1 {
		change = s.replace(last, options)
	}
	return s.changed(change)
}
