package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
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
