package imports

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

type pythonToken struct {
	text     string
	isString bool
	line     int
}

// pythonLine is a logical line: brackets and backslashes join physical ones.
type pythonLine struct {
	indent int
	tokens []pythonToken
}

func (f *finder) python(text string) {
	configures := isConfiguration(f.file) || strings.Contains(text, "MIDDLEWARE")
	typesOnlyBelow := -1 // the indent of an open `if TYPE_CHECKING:`
	var transport Transport
	for _, line := range pythonLines(text) {
		transport = cmp.Or(pythonTransport(line.tokens), transport)
		if typesOnlyBelow >= 0 && line.indent > typesOnlyBelow {
			continue
		}
		typesOnlyBelow = -1
		if t := line.tokens; len(t) > 2 && t[0].text == "if" && strings.HasSuffix(t[1].text, "TYPE_CHECKING") && t[2].text == ":" {
			typesOnlyBelow = line.indent
			continue
		}
		f.pythonStatements(line.tokens, configures)
	}
	for i := range f.uses {
		f.uses[i].Transport = transport
	}
}

func pythonTransport(tokens []pythonToken) Transport {
	for i := 2; i < len(tokens); i++ {
		if name := tokens[i-2].text; tokens[i-1].text == "=" && (name == "transport" || name == "BOTSCENT_TRANSPORT") {
			return cmp.Or(map[string]Transport{"True": TransportAlways, "False": TransportNever}[tokens[i].text], TransportComputed)
		}
	}
	return ""
}

func (f *finder) pythonStatements(tokens []pythonToken, configures bool) {
	var keyword string // "import" or "from" while in such a statement
	for i, token := range tokens {
		var last string
		if i > 0 && !tokens[i-1].isString {
			last = tokens[i-1].text
		}
		switch startsStatement := i == 0 || last == ";" || last == ":"; {
		case token.isString && last == "(" && i > 1 && isImportCall(tokens[i-2].text):
			f.add(pythonEntry(token.text), token.line)
		case token.isString && configures:
			f.add(dottedEntry(token.text), token.line)
		case token.isString:
		case startsStatement:
			keyword = token.text
		case keyword == "from" && last == "from", keyword == "import" && (last == "import" || last == ","):
			f.add(pythonEntry(token.text), token.line)
		}
		if token.isString && strings.Contains(token.text, "<script") && strings.Contains(token.text, "head>") {
			f.markup(token.text, token.line, false)
		}
	}
}

func isImportCall(callee string) bool {
	return slices.Contains([]string{"import_module", "import_string", "__import__"}, callee[strings.LastIndex(callee, ".")+1:])
}

// pythonEntry returns "botscent" or "botscent.module" for a dotted name inside the package.
func pythonEntry(name string) string {
	parts := strings.Split(name, ".")
	if parts[0] != Library || strings.ContainsFunc(name, func(r rune) bool { return !inPythonName(r) }) {
		return ""
	}
	return strings.Join(parts[:min(2, len(parts))], ".")
}

// dottedEntry accepts the path of a class, as in Django's MIDDLEWARE, and not a logger's name.
func dottedEntry(value string) string {
	value = strings.Replace(value, ":", ".", 1)
	if parts := strings.Split(value, "."); len(parts) < 3 || !strings.ContainsFunc(parts[len(parts)-1], unicode.IsUpper) {
		return ""
	}
	return pythonEntry(value)
}

func inPythonName(r rune) bool {
	return r == '_' || r == '.' || r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// pythonLines splits source into names with their dots, strings and single characters. It drops comments.
func pythonLines(text string) (lines []pythonLine) {
	var current pythonLine
	number, brackets := 1, 0
	for rest := text + "\n"; rest != ""; {
		length := 1
		switch c := rest[0]; {
		case c == '#':
			length = strings.IndexByte(rest, '\n')
		case c == '\\':
			length = min(2, len(rest))
		case c == '\n' && brackets == 0:
			if current.tokens != nil {
				lines = append(lines, current)
			}
			current = pythonLine{}
		case c == ' ' || c == '\t' || c == '\n' || c == '\f':
			if current.tokens == nil {
				current.indent++
			}
		case c == '"' || c == '\'':
			var content string
			content, length = pythonString(rest)
			current.tokens = append(current.tokens, pythonToken{content, true, number})
		default:
			length = max(1, strings.IndexFunc(rest, func(r rune) bool { return !inPythonName(r) }))
			brackets = max(0, brackets+strings.Count("([{", rest[:1])-strings.Count(")]}", rest[:1]))
			current.tokens = append(current.tokens, pythonToken{rest[:length], false, number})
		}
		number += strings.Count(rest[:length], "\n")
		rest = rest[length:]
	}
	return append(lines, current)
}

// pythonString reads the string that starts text, and returns its content and whole length.
func pythonString(text string) (content string, length int) {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], quote):
			return text[len(quote):i], i + len(quote)
		case text[i] == '\n' && len(quote) == 1:
			return "", i
		}
	}
	return "", len(text)
}
