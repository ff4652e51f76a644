package javascript

import (
	"errors"
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

var errNoExport = errors.New("has no export that the scan can tell for its handler")

// export is the statement that exports one name.
type export struct {
	*js.ExportStmt
	span
	// declared are the names that the statement declares.
	declared []string
}

// exportOf finds the statement in the syntax, and its place through the source map.
func (s *Source) exportOf(name string) (found export, ok bool) {
	n := 0
	for _, statement := range s.tree.AST.List {
		candidate, isExport := statement.(*js.ExportStmt)
		if !isExport {
			continue
		}
		declared := declaredBy(candidate)
		isListed := slices.ContainsFunc(candidate.List, func(alias js.Alias) bool { return script.Unquote(alias.Binding) == name })
		if isListed || candidate.Default && name == "default" || slices.Contains(declared, name) {
			offset := s.tree.ExportOffset(n)
			for _, i := range s.find("export") {
				if s.code[i].Start <= offset {
					found, ok = export{candidate, span{i, s.statementEnd(i)}, declared}, true
				}
			}
			return found, ok
		}
		n++
	}
	return found, false
}

func declaredBy(statement *js.ExportStmt) (names []string) {
	if statement.Default {
		return nil
	}
	switch declaration := statement.Decl.(type) {
	case *js.FuncDecl:
		return []string{string(declaration.Name.Data)}
	case *js.VarDecl:
		for _, element := range declaration.List {
			script.Inspect(element.Binding, func(node js.INode) {
				if variable, ok := node.(*js.Var); ok && variable.Decl != js.NoDecl {
					names = append(names, string(variable.Data))
				}
			})
		}
	}
	return names
}

// listed returns the item of `export { … }` that exports name, and the list's other items.
func (s *Source) listed(in export, name string) (item span, others []span, ok bool) {
	if s.word(in.first+1) != "{" {
		return item, nil, false
	}
	for _, candidate := range s.items(in.first + 1) {
		if s.unquoted(candidate.last) == name {
			item, ok = candidate, true
		} else {
			others = append(others, candidate)
		}
	}
	return item, others, ok
}

// renamed gives a declared name another, and keeps the key of a shorthand in a pattern.
func (s *Source) renamed(at int, to string) splice {
	isShorthand := slices.ContainsFunc(s.find("{"), func(open int) bool {
		return slices.ContainsFunc(s.items(open), func(item span) bool { return item.first == at })
	})
	if isShorthand {
		to = s.word(at) + ": " + to
	}
	return s.replace(span{at, at}, to)
}

// RenameExport exports under to what is exported under from.
func (s *Source) RenameExport(from, to string) ([]byte, error) {
	statement, ok := s.exportOf(from)
	if !ok {
		return nil, errNoExport
	}
	var change splice
	switch item, _, isListed := s.listed(statement, from); {
	case isListed && s.word(item.first) == to:
		change = s.replace(item, to)
	case isListed:
		change = s.replace(item, s.word(item.first)+" as "+to)
	case len(s.find(from)) == 1 && len(s.find(to)) == 0:
		change = s.renamed(s.find(from)[0], to)
	default:
		change = s.after(statement.last, s.style.code("export { "+from+" as "+to+" };"))
	}
	edited, err := s.spliced([]splice{change})
	if err != nil || !s.keeps(edited, 1) {
		return nil, errUnproved
	}
	if _, exported := edited.exportOf(to); !exported {
		return nil, errUnproved
	}
	return edited.bytes(), nil
}
