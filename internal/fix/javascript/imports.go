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
	return path.Ext(s.module.Path) == ".cjs" || !s.module.ESModule && len(s.find("require", "("))+len(s.find("module", ".", "exports"))+len(s.find("exports", ".")) > 0
}

// withImports adds statements below the file's directives and its own first imports.
func (s *Source) withImports(lines []string) splice {
	last, hasImport := -1, false
	for i := 0; i < len(s.code); i = last + 1 {
		end := s.statementEnd(i)
		isImport := s.word(i) == "import" && s.word(i+1) != "(" && s.word(i+1) != "." || s.isRequire(i)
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

// isRequire recognises the start of a statement that ends in require("…"), and calls nothing else.
func (s *Source) isRequire(first int) bool {
	end := s.valueEnd(first)
	for open := s.next(first, "("); open < end && s.word(open-1) == "require"; open = s.next(s.skip(open), "(") {
		if s.skip(open) == end {
			return true
		}
	}
	return false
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

// aliased writes `name as local`, or with another link, unless the two are one.
func aliased(name, link, local string) string {
	if name == local {
		return name
	}
	return name + link + local
}

// importClause is what stands between import and from.
func importClause(export, local string) string {
	if export == "default" {
		return local
	}
	return "{ " + aliased(export, " as ", local) + " }"
}

// importAs has the edit take an export under a local name.
func (s *Source) importAs(export Export, local string) {
	line := "import " + importClause(export.Name, local) + " from '" + export.Entry + "';"
	switch {
	case s.isCommonJS() && export.Name == "default":
		line = "const " + local + " = require('" + export.Entry + "').default;"
	case s.isCommonJS():
		line = "const { " + aliased(export.Name, ": ", local) + " } = require('" + export.Entry + "');"
	}
	s.imports = append(s.imports, s.style.code(line))
}

// imported returns the name that an import statement gives an export, or "".
func (s *Source) imported(export Export) string {
	for _, name := range s.module.AST.Declared {
		if origin := s.module.Variable(name); origin.From == export.Entry && slices.Equal(origin.Path, []string{export.Name}) {
			return string(name.Data)
		}
	}
	return ""
}

// need returns the file's name for an export, and has the edit import it if the file does not yet.
func (s *Source) need(export Export) string {
	if local := s.imported(export); local != "" {
		return local
	}
	wish := export.Name
	if wish == "default" {
		wish, _, _ = strings.Cut(export.Entry, "/")
	}
	if s.importNote != "" {
		s.imports = append(s.imports, "// "+s.importNote)
	}
	local := s.freeName(wish)
	s.importAs(export, local)
	return local
}

// NotingImports sets a comment for above each name that the edit has to import. "" is none.
func (s *Source) NotingImports(comment string) *Source {
	s.importNote = comment
	return s
}

func timesLoaded(m *script.Module, entry string) int {
	return len(slices.DeleteFunc(m.Loads(), func(specifier string) bool { return specifier != entry }))
}

// AddImport imports an entry for its effect, unless the file does.
func (s *Source) AddImport(entry string) ([]byte, error) {
	if timesLoaded(s.module, entry) > 0 {
		return []byte(s.mark + s.text), nil
	}
	line := "import '" + entry + "';"
	if s.isCommonJS() {
		line = "require('" + entry + "');"
	}
	s.imports = append(s.imports, s.style.code(line))
	return s.added(0, func(m *script.Module) bool { return timesLoaded(m, entry) == 1 })
}

// ImportName defines a name that the file uses already.
func (s *Source) ImportName(export Export) ([]byte, error) {
	s.importAs(export, export.Name)
	return s.added(0, func(m *script.Module) bool { return timesLoaded(m, export.Entry) > 0 })
}

// ReplaceSpecifier changes the specifier of each import of from, also of one that takes only types.
func (s *Source) ReplaceSpecifier(from, to string) ([]byte, error) {
	var splices []splice
	for _, found := range script.Imports(s.text) {
		if at := found.Start + len(`"`); found.Specifier == from && strings.HasPrefix(s.text[at:], from) {
			splices = append(splices, splice{Start: at, End: at + len(from), Text: to})
		}
	}
	isGone := func(edited *Source) bool { return splices != nil && timesLoaded(edited.module, from) == 0 }
	return s.proved(timesLoaded(s.module, from), isGone, splices...)
}

// clausesOf returns the name or the list that stands before each `from "entry"`.
func (s *Source) clausesOf(entry string) (clauses []span) {
	for _, from := range s.find("from") {
		clause := span{from - 1, from - 1}
		if s.word(clause.last) == "}" {
			clause.first = s.opener(clause.last)
		}
		if s.unquoted(from+1) == entry {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

// ReplaceImportedName takes the export to from entry, where the file takes from. What it passed on, it now exports as exportAs.
func (s *Source) ReplaceImportedName(entry, from, to, exportAs string) ([]byte, error) {
	var splices []splice
	for _, clause := range s.clausesOf(entry) {
		if from == "default" && s.reads(clause.first-1, "import", "withBotscent") {
			splices = append(splices, s.replace(clause, "{ withBotscent }"))
		}
		for _, item := range s.items(clause.first) {
			as := exportAs
			if s.word(clause.first-1) != "export" {
				as = s.word(item.last)
			}
			if s.word(item.first) == from {
				splices = append(splices, s.replace(item, aliased(to, " as ", as)))
			}
		}
	}
	if len(splices) != 1 {
		return nil, errors.New("does not show whether it means " + to + " or withBotscent")
	}
	return s.changed(splices...)
}

// TakeExport makes the one name that the file takes from an entry stand for this export, which may be the default.
func (s *Source) TakeExport(export Export) ([]byte, error) {
	var splices []splice
	for _, clause := range s.clausesOf(export.Entry) {
		names := []span{clause}
		if clause.first < clause.last {
			names = s.items(clause.first)
		}
		if len(names) == 1 && s.word(clause.first-1) == "import" {
			splices = append(splices, s.replace(clause, importClause(export.Name, s.word(names[0].last))))
		}
	}
	for _, equals := range s.find("=", "require", "(") {
		if local := equals - 1; s.unquoted(equals+3) == export.Entry && s.code[local].IsWord() && s.word(equals+5) != "." {
			splices = append(splices, s.replace(span{local, local}, "{ "+aliased(export.Name, ": ", s.word(local))+" }"))
		}
	}
	if len(splices) != 1 {
		return nil, errors.New("does not take one name from " + export.Entry)
	}
	return s.changed(splices...)
}
