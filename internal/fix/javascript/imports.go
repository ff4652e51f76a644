package javascript

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

// Export is a name, which may be "default", that the module Entry exports.
type Export struct{ Name, Entry string }

// fileWide are the marks of comments that have to stay above all code.
var fileWide = []string{"#!", "@ts-check", "@ts-nocheck", "<reference", "@flow", "@jsx", "@license", "SPDX", "Copyright", "eslint-disable ", "eslint-disable*"}

// isCommonJS also takes a file that loads with require and has no import or export.
func (s *Source) isCommonJS() bool {
	isModule := slices.ContainsFunc(s.tree.AST.List, func(statement js.IStmt) bool {
		_, imports := statement.(*js.ImportStmt)
		_, exports := statement.(*js.ExportStmt)
		return imports || exports
	})
	return path.Ext(s.name) == ".cjs" || !isModule && len(s.find("require", "("))+len(s.find("module", ".", "exports"))+len(s.find("exports", ".")) > 0
}

// withImports adds statements below the file's directives and its own first imports.
func (s *Source) withImports(lines ...string) splice {
	last, hasImport := -1, false
	for i := 0; i < len(s.code); i = last + 1 {
		end := s.statementEnd(i)
		isImport := s.word(i) == "import" && s.word(i+1) != "(" && s.word(i+1) != "." || s.isRequire(span{i, end})
		if !isImport && (s.code[i].Kind != js.StringToken || s.valueEnd(i) != i) {
			break
		}
		last, hasImport = end, isImport
	}
	switch newline := s.style.newline(); {
	case hasImport:
		return s.after(last, lines...)
	case last >= 0:
		return s.after(last, append([]string{""}, lines...)...)
	case len(s.code) > 0:
		return textfile.Insert(s.belowHeader(), strings.Join(lines, newline)+newline+newline)
	case s.text == "" || strings.HasSuffix(s.text, "\n"):
		return textfile.Insert(len(s.text), strings.Join(lines, newline)+newline)
	default:
		return textfile.Insert(len(s.text), newline+strings.Join(lines, newline)+newline)
	}
}

// isRequire recognises a statement that ends in require("…").
func (s *Source) isRequire(statement span) bool {
	end := s.valueEnd(statement.first)
	return s.reads(end-3, "require", "(") && s.word(end) == ")" && end-3 >= statement.first
}

// belowHeader returns the offset after the comments that speak of the whole file, and before one that describes the first statement.
func (s *Source) belowHeader() (at int) {
	for i := 0; s.all[i].IsComment(); i++ {
		comment, next := s.all[i], s.all[i+1]
		lineEnds := strings.Count(s.text[comment.End():next.Start], "\n")
		if lineEnds > 1 || lineEnds == 1 && slices.ContainsFunc(fileWide, func(mark string) bool { return strings.Contains(comment.Text, mark) }) {
			at = next.Start - len(s.indentAt(next.Start))
		}
	}
	return at
}

// importLine takes one export, which may be "default", under a local name.
func (s *Source) importLine(export, local, from string) string {
	switch {
	case s.isCommonJS() && export == "default":
		return s.style.code("const " + local + " = require('" + from + "').default;")
	case s.isCommonJS() && export == local:
		return s.style.code("const { " + local + " } = require('" + from + "');")
	case s.isCommonJS():
		return s.style.code("const { " + export + ": " + local + " } = require('" + from + "');")
	case export == "default":
		return s.style.code("import " + local + " from '" + from + "';")
	case export == local:
		return s.style.code("import { " + local + " } from '" + from + "';")
	default:
		return s.style.code("import { " + export + " as " + local + " } from '" + from + "';")
	}
}

// need returns the file's name for an export of an entry, and the line that imports it if the file does not yet.
func (s *Source) need(wanted Export) (local string, lines []string) {
	export, entry, wish := wanted.Name, wanted.Entry, wanted.Name
	for _, statement := range s.tree.AST.List {
		imported, ok := statement.(*js.ImportStmt)
		if !ok || script.Unquote(imported.Module) != entry {
			continue
		}
		if export == "default" && imported.Default != nil {
			return string(imported.Default), nil
		}
		for _, alias := range imported.List {
			if string(alias.Name) == export || alias.Name == nil && string(alias.Binding) == export {
				return string(alias.Binding), nil
			}
		}
	}
	if export == "default" {
		wish, _, _ = strings.Cut(entry, "/")
	}
	local = s.freeName(wish)
	if s.importNote != "" {
		lines = append(lines, "// "+s.importNote)
	}
	return local, append(lines, s.importLine(export, local, entry))
}

// NotingImports returns the file with a comment for above each name that an edit has to import. "" is none.
func (s *Source) NotingImports(comment string) *Source {
	noted := *s
	noted.importNote = comment
	return &noted
}

// importing returns the splice for the lines of need, if there are any.
func (s *Source) importing(lines []string) []splice {
	if lines == nil {
		return nil
	}
	return []splice{s.withImports(lines...)}
}

func loads(entry string) func(js.INode) bool {
	return func(node js.INode) bool {
		specifier, ok := script.Specifier(node)
		return ok && script.Unquote(specifier) == entry
	}
}

// AddImport imports an entry for its effect, unless the file does.
func (s *Source) AddImport(entry string) ([]byte, error) {
	if count(s.tree.AST, loads(entry)) > 0 {
		return s.bytes(), nil
	}
	line := "import '" + entry + "';"
	if s.isCommonJS() {
		line = "require('" + entry + "');"
	}
	return s.added(0, func(tree *js.AST) bool { return count(tree, loads(entry)) == 1 }, s.withImports(s.style.code(line)))
}

// ImportName defines a name that the file uses already.
func (s *Source) ImportName(export Export) ([]byte, error) {
	return s.added(0, func(tree *js.AST) bool { return count(tree, loads(export.Entry)) > 0 }, s.withImports(s.importLine(export.Name, export.Name, export.Entry)))
}

// ReplaceSpecifier changes the specifier of each import of from.
func (s *Source) ReplaceSpecifier(from, to string) ([]byte, error) {
	var splices []splice
	script.Inspect(s.tree.AST, func(node js.INode) {
		if specifier, _ := script.Specifier(node); loads(from)(node) {
			if at := s.tree.Offset(specifier) + len(`"`); strings.HasPrefix(s.text[min(at, len(s.text)):], from) {
				splices = append(splices, splice{Start: at, End: at + len(from), Text: to})
			}
		}
	})
	edited, err := s.spliced(splices)
	if err != nil || splices == nil || count(edited.tree.AST, loads(from)) > 0 || !s.keeps(edited, len(splices)) {
		return nil, errUnproved
	}
	return edited.bytes(), nil
}

// ReplaceImportedName takes the export to from entry, where the file takes from. What it passed on, it now exports as exportAs.
func (s *Source) ReplaceImportedName(entry, from, to, exportAs string) ([]byte, error) {
	var splices []splice
	for _, open := range s.find("{") {
		if end := s.skip(open); s.word(end+1) != "from" || s.unquoted(end+2) != entry {
			continue
		}
		for _, item := range s.items(open) {
			as := exportAs
			if s.word(open-1) != "export" {
				as = s.word(item.last)
			}
			if s.word(item.first) == from {
				splices = append(splices, s.replace(item, strings.TrimSuffix(to+" as "+as, " as "+to)))
			}
		}
	}
	for _, i := range s.find("import", "withBotscent", "from") {
		if from == "default" && s.unquoted(i+3) == entry {
			splices = append(splices, s.replace(span{i + 1, i + 1}, "{ withBotscent }"))
		}
	}
	if len(splices) != 1 {
		return nil, errors.New("does not show whether it means " + to + " or withBotscent")
	}
	return s.changed(splices...)
}
