package sitelist

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"botscent/internal/base/redact"
)

// parseDocument returns the root of the one YAML document in lines, with its aliases unexpanded.
func parseDocument(lines []string) (*yaml.Node, error) {
	var text strings.Builder
	for _, line := range lines {
		// YAML refuses a tab even on a line that is blank or only a comment.
		if withoutComment(line) != "" {
			text.WriteString(withPlainSpaces(strings.TrimRightFunc(line, isBlank)))
		}
		text.WriteByte('\n')
	}
	var documents []yaml.Node
	if err := yaml.Load([]byte(text.String()), &documents, yaml.WithAllDocuments()); err != nil {
		return nil, syntaxMistake(err, lines)
	}
	documents = slices.DeleteFunc(documents, func(d yaml.Node) bool { return len(d.Content) == 0 || isEmpty(d.Content[0]) }) // a stray ---
	switch len(documents) {
	case 0:
		return nil, noSites(1)
	case 1:
		return documents[0].Content[0], nil
	default:
		return nil, mistakef(documents[1].Line, "a second YAML document starts here; move its sites into the first, or into another file")
	}
}

// withPlainSpaces mends text from a web page, which has no-break spaces where YAML needs plain ones. In a
// value of expect that follows a plain space they are the checked page's own, as in a price.
func withPlainSpaces(line string) string {
	at := strings.Index(line+"expect: ", "expect: ")
	return strings.ReplaceAll(line[:at], "\u00a0", " ") + line[at:]
}

func syntaxMistake(err error, lines []string) error {
	const nextStep = "check the indentation, brackets and quotes, and quote a URL that is inside { } or [ ]"
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return mistakef(1, "this is not valid YAML; %s", nextStep)
	}
	line := max(1, failure.Mark.Line)
	if line >= len(lines) { // the end of the file says less than where the unfinished part began
		line = cmp.Or(failure.ContextMark.Line, len(lines))
	}
	line = min(line, len(lines))
	switch failure.Stage {
	case yaml.ReaderStage:
		return mistakef(lineWithControl(lines), "the line has a control character; remove it, and save the list as UTF-8 text")
	case yaml.ScannerStage, yaml.ParserStage:
		if strings.HasPrefix(strings.TrimLeft(lines[line-1], " "), "\t") {
			return mistakef(line, "the line is indented with a tab, which YAML forbids; indent with spaces")
		}
		return mistakef(line, "this is not valid YAML (%s); %s", redact.Clean(failure.Message, maxName), nextStep)
	default: // these messages repeat the value
		return mistakef(line, "an alias or a tag here cannot be resolved; define &name before *name, or quote the value")
	}
}

// lineWithControl finds what YAML's reader refused, since its error has no line.
func lineWithControl(lines []string) int {
	return 1 + max(0, slices.IndexFunc(lines, func(line string) bool { return strings.ContainsFunc(line, isControl) }))
}

func isControl(r rune) bool { return (unicode.IsControl(r) && r != '\t') || r == 0xFFFE || r == 0xFFFF }
