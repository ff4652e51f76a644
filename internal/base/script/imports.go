package script

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// Import is an import, a re-export or a require, as the tokens show it.
type Import struct {
	Specifier string
	// Start is the specifier's offset in the source.
	Start int
	// Names are the exports that it takes by name, "default" among them. Whole says that it may take any.
	Names     []string
	Whole     bool
	TypesOnly bool
}

// Imports reads source that need not parse, such as a component with markup around its code. Unlike the syntax tree, it has the types.
func Imports(source string) (imports []Import) {
	code, statement := slices.DeleteFunc(Tokens(source), Token.IsComment), -1
	word := func(i int) string {
		if i < 0 {
			return ""
		}
		return code[i].Text
	}
	for i, token := range code {
		if token.Kind == js.ImportToken || token.Kind == js.ExportToken {
			statement = i
		}
		if token.Kind != js.StringToken && token.Kind != js.TemplateToken {
			continue
		}
		found := Import{Specifier: Unquote([]byte(token.Text)), Start: token.Start}
		switch {
		case word(i-1) == "import":
		case word(i-1) == "(" && (word(i-2) == "import" || word(i-2) == "require"):
			found.Whole = true
		case word(i-1) == "from" && statement >= 0:
			found.readClause(code[statement+1 : i-1])
		default:
			continue
		}
		imports, statement = append(imports, found), -1
	}
	return imports
}

// readClause takes the tokens between import or export, and from.
func (m *Import) readClause(clause []Token) {
	if m.TypesOnly = len(clause) > 1 && clause[0].Text == "type" && clause[1].Text != ","; m.TypesOnly {
		clause = clause[1:]
	}
	for i, token := range clause {
		switch {
		case token.Text == "*":
			m.Whole = true
		case i == 0 && token.IsWord():
			m.Names = append(m.Names, "default")
		case (token.Text == "{" || token.Text == ",") && i+2 < len(clause) && clause[i+1].Nesting() == 0 && clause[i+1].Text != "*":
			name := clause[i+1]
			if next := clause[i+2]; name.Text == "type" && next.IsWord() && next.Text != "as" {
				name = next
			}
			m.Names = append(m.Names, Unquote([]byte(name.Text)))
		}
	}
}

// ExportsType reports whether source exports a TypeScript type of this name, which its syntax tree lacks.
func ExportsType(source, name string) bool {
	code, inList := slices.DeleteFunc(Tokens(source), Token.IsComment), false
	for i := 2; i+1 < len(code); i++ {
		exported := code[i-2].Text == "export" || i > 2 && code[i-3].Text == "export" && code[i-2].Text == "declare"
		inList = code[i].Text != "}" && (inList || code[i-1].Text == "{" && (exported || i > 2 && code[i-3].Text == "export" && code[i-2].Text == "type"))
		declares := exported && (code[i-1].Text == "type" || code[i-1].Text == "interface")
		if code[i].Text == name && (declares || inList && code[i+1].Text != "as") {
			return true
		}
	}
	return false
}
