package python

import (
	"slices"
	"strings"

	"botscent/internal/base/pycode"
	"botscent/internal/base/textfile"
)

// Addition is a statement to add after another.
type Addition struct {
	After pycode.Anchor
	// Code is one line, with double quotes. It calls the imported thing by its Name.
	Code string
	// Import is what the code needs, or the zero value.
	Import pycode.Import
}

// AddStatement puts a statement after all of another, at its indentation, and its import at the top of the file.
func AddStatement(content []byte, add Addition) ([]byte, error) {
	s, err := open(content, add.After)
	if err != nil {
		return nil, err
	}
	code := strings.ReplaceAll(add.Code, `"`, s.quote(s.statement.Tokens))
	local, importLine := s.nameFor(add.Import)
	if local != add.Import.Name {
		code = strings.Replace(code, add.Import.Name, local, 1)
	}
	rest := pycode.Rest(s.module, s.statement)
	whole := pycode.Whole(rest)
	wanted, first := outline(s.module, 0), s.indexOf(s.statement)
	wanted = slices.Insert(wanted, first+len(outline(whole, 0)), entry{wanted[first].depth, codeOf(code)})
	added := s.after(whole[len(whole)-1], rest[len(whole):], code)
	if importLine == "" {
		return s.apply(wanted, added)
	}
	imported, following := s.placeImport(importLine)
	return s.apply(slices.Insert(wanted, s.indexOf(following), entry{0, codeOf(importLine)}), imported, added)
}

// after follows the layout of the statement before: on its line if that has several, and after blank lines if it has a body.
func (s source) after(last *pycode.Statement, later []*pycode.Statement, code string) splice {
	if last.Inline || len(later) > 0 && later[0].Inline {
		return textfile.Insert(last.Tokens[len(last.Tokens)-1].End(), "; "+code)
	}
	line := last.Indent + code
	if last.Body != nil {
		line = s.lineEnd + line
	}
	if last.Keyword() == "def" && last.Indent == "" {
		line = s.lineEnd + line
	}
	return s.lineAt(last.End, line)
}

// lineAt keeps a file that ends without a line break that way.
func (s source) lineAt(offset int, line string) splice {
	if offset != s.lineStart(offset) {
		return textfile.Insert(offset, s.lineEnd+line)
	}
	return textfile.Insert(offset, line+s.lineEnd)
}

// before returns the statements at the top of the file that run before the one that is edited.
func (s source) before() []*pycode.Statement {
	start := s.statement.Tokens[0].Start
	holder := slices.IndexFunc(s.module, func(top *pycode.Statement) bool { return top.End > start })
	return s.module[:holder]
}

// nameFor returns the name under which the file can have an import, and the line to add for it, if any.
func (s source) nameFor(wanted pycode.Import) (local, line string) {
	if wanted.Name == "" {
		return "", ""
	}
	for _, top := range s.before() {
		for _, taken := range top.Imports() {
			if taken.Module == wanted.Module && taken.Name == wanted.Name {
				return taken.Local(), ""
			}
		}
	}
	local, line = wanted.Name, "from "+wanted.Module+" import "+wanted.Name
	for slices.ContainsFunc(s.module, func(top *pycode.Statement) bool { return top.Mentions(local) }) {
		local += "_"
	}
	if local != wanted.Name {
		line += " as " + local
	}
	return local, line
}

// placeImport puts the line among the last imports before the edit, so that it follows a docstring,
// __future__ and any patching of modules. It also returns the statement that comes next.
func (s source) placeImport(line string) (splice, *pycode.Statement) {
	earlier := s.before()
	end := len(earlier)
	for end > 0 && earlier[end-1].Imports() == nil {
		end--
	}
	start := end
	for start > 0 && earlier[start-1].Imports() != nil {
		start--
	}
	// Sorted imports have the standard library's first; a package that sorts after ours and is no part of it marks our place.
	for _, other := range earlier[start:end] {
		if top, _, _ := strings.Cut(other.Imports()[0].Module, "."); other.Keyword() == "from" && !other.Inline && top > "botscent" && !isStandard(top) {
			return s.lineAt(s.lineStart(other.Tokens[0].Start), line), other
		}
	}
	if end == 0 && len(earlier) > 0 && earlier[0].Tokens[0].Kind == pycode.Quoted {
		end = 1
	}
	for end > 0 && s.module[end].Inline {
		end++
	}
	if end == 0 {
		return s.lineAt(s.lineStart(s.module[0].Tokens[0].Start), line), s.module[0]
	}
	return s.lineAt(s.module[end-1].End, line), s.module[end]
}

// isStandard knows the modules that applications commonly take names from. A miss only costs the order of two imports.
func isStandard(module string) bool {
	return slices.Contains(strings.Fields("collections concurrent contextlib contextvars copy dataclasses datetime decimal email enum functools hashlib http "+
		"importlib io itertools json logging math operator os pathlib queue random re secrets string sys tempfile threading time types typing urllib uuid zoneinfo"), module)
}
