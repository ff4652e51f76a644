package python

import (
	"slices"
	"strings"

	"botscent/internal/base/pycode"
	"botscent/internal/base/textfile"
)

// AddStatement puts a line of code after all of the statement, at its indentation. code has double quotes, and
// calls by its Name the import that it needs, if any; that goes to the top of the file.
func AddStatement(code string, needed pycode.Import) Edit {
	return func(s *source) []textfile.Splice {
		local, importLine := s.nameFor(needed)
		code := strings.Replace(strings.ReplaceAll(code, `"`, s.quote(s.statement.Tokens)), needed.Name, local, 1)
		whole, first := s.statement.Whole(), s.indexOf(s.statement)
		s.expect(first+len(outline(whole, 0)), s.outline[first].depth, code)
		added := s.after(whole[len(whole)-1], code)
		if importLine == "" {
			return []textfile.Splice{added}
		}
		imported, following := s.placeImport(importLine)
		s.expect(s.indexOf(following), 0, importLine)
		return []textfile.Splice{imported, added}
	}
}

func (s *source) expect(index, depth int, line string) {
	s.outline = slices.Insert(s.outline, index, entry{depth, pycode.Code(pycode.Tokens(line))})
}

// after follows the layout of the statement before: on its line if that has several, and after blank lines if it has a body.
func (s *source) after(last *pycode.Statement, code string) textfile.Splice {
	if last.Inline || last.Next != nil && last.Next.Inline {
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
func (s *source) lineAt(offset int, line string) textfile.Splice {
	if offset != s.lineStart(offset) {
		return textfile.Insert(offset, s.lineEnd+line)
	}
	return textfile.Insert(offset, line+s.lineEnd)
}

// lineStart returns the offset of the line that holds offset, after any byte-order mark.
func (s *source) lineStart(offset int) int {
	return max(strings.LastIndexAny(s.text[:offset], "\r\n")+1, len(s.text)-len(strings.TrimPrefix(s.text, "\uFEFF")))
}

// before returns the statements at the top of the file that run before the one that is edited.
func (s *source) before() []*pycode.Statement {
	start := s.statement.Tokens[0].Start
	holder := slices.IndexFunc(s.module, func(top *pycode.Statement) bool { return top.End > start })
	return s.module[:holder]
}

// nameFor returns the name under which the file can have an import, and the line to add for it, if any.
func (s *source) nameFor(wanted pycode.Import) (local, line string) {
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
func (s *source) placeImport(line string) (textfile.Splice, *pycode.Statement) {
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
