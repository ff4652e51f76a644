package sitelist

import (
	"cmp"
	"errors"
	"io"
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
			// Text copied from a web page has no-break spaces where YAML needs plain ones.
			text.WriteString(strings.ReplaceAll(strings.TrimRightFunc(line, isBlank), "\u00a0", " "))
		}
		text.WriteByte('\n')
	}
	loader, err := yaml.NewLoader(strings.NewReader(text.String()))
	if err != nil {
		return nil, syntaxMistake(err, lines)
	}
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := loader.Load(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, noSites(1)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxMistake(err, lines)
		case len(document.Content) == 0 || isEmpty(document.Content[0]): // a stray ---
		case root != nil:
			return nil, mistakef(document.Line, "a second YAML document starts here; move its sites into the first, or into another file")
		default:
			root = document.Content[0]
		}
	}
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
