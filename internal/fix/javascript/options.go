package javascript

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

var errOptions = errors.New("gives withBotscent options that depend on its other code, so they cannot be carried over")

// wrapArguments returns those of the file's one call of withBotscent, or nil.
func (s *Source) wrapArguments(entry string) []span {
	name := cmp.Or(s.imported(Export{"withBotscent", entry}), "withBotscent") // it may come from a namespace or a require
	calls := slices.Concat(s.find(name, "("), s.find(".", name, "("))
	if len(calls) != 1 {
		return nil
	}
	return s.items(s.next(calls[0], "("))
}

// WrapOptions returns the source of the options that the file gives withBotscent, in a form that can stand in another file.
func (s *Source) WrapOptions(entry string) (string, error) {
	arguments := s.wrapArguments(entry)
	if arguments == nil {
		return "", errOptions
	}
	value := arguments[len(arguments)-1]
	if s.word(arguments[0].first) == "{" { // the library then reads no other
		value = arguments[0]
	}
	if literal := s.literalAt(value.first); value.first == value.last && literal != value.first {
		value = span{literal, s.valueEnd(literal)}
	}
	if end := s.skip(value.first); s.word(value.first) == "{" && (s.word(end+1) == "as" || s.word(end+1) == "satisfies") {
		value.last = end // inside the call it needs no type
	}
	text := strings.ReplaceAll(s.textOf(value), "\r\n", "\n")
	alone, err := script.Parse(s.ctx, s.module.Path, "Object("+text+"\n)")
	if err != nil || slices.ContainsFunc(alone.AST.Undeclared, func(name *js.Var) bool {
		return name.Uses > 0 && !slices.Contains([]string{"Object", "process", "undefined"}, string(name.Data))
	}) {
		return "", errOptions
	}
	isFunction := func(node js.INode) bool {
		_, body := script.Function(node)
		return body != nil
	}
	if script.All[*js.ObjectExpr](alone.AST) == nil || count(alone.AST, isFunction) > 0 && s.word(value.first) != "{" {
		return "", errOptions
	}
	return text, nil
}

// SetOptions gives a wrap that the file has already these options.
func (s *Source) SetOptions(entry, options string) ([]byte, error) {
	arguments := s.wrapArguments(entry)
	if arguments == nil {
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
