package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"botscent/internal/base/redact"
)

// Patch is a unified diff of the user's source code. It has to stay exact, so each output makes it harmless for itself.
type Patch string

// MarshalJSON escapes what a terminal or CI would act on.
func (p Patch) MarshalJSON() ([]byte, error) {
	quoted, err := json.Marshal(string(p))
	var escaped strings.Builder
	for _, r := range strings.ReplaceAll(string(quoted), "##[", `##\u005b`) {
		if r <= 0xFFFF && (unicode.IsControl(r) || unicode.Is(unicode.Cf, r)) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return []byte(escaped.String()), err
}

// maxPatchLines shows any edit whole, and not all of a copied script.
const maxPatchLines = 400

func (p *Page) patch(patch Patch) {
	lines := strings.Split(strings.TrimSuffix(string(patch), "\n"), "\n")
	for _, line := range lines[:min(len(lines), maxPatchLines)] {
		ink := map[string]Ink{"+": Green, "-": Red, "@": Faint}[line[:min(len(line), 1)]]
		if strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ") {
			ink = Bold
		}
		// The bar keeps a line of the source from starting a line of the log.
		p.verbatim(marginWidth, p.paint("│ ", Faint)+p.paint(redact.Code(line), ink))
	}
	if more := len(lines) - maxPatchLines; more > 0 {
		p.Row(fmt.Sprintf("and %d more lines, which --dry --json shows", more), Faint, Cell{Width: marginWidth})
	}
}
