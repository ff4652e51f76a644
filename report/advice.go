package report

import "strings"

// Advice is how to fix a problem. In JSON it is one text, with the code on the lines after the first.
type Advice struct {
	Text   string `clean:"1200"`
	Blocks []CodeBlock
}

// CodeBlock is lines to copy whole, so they are never wrapped.
type CodeBlock struct {
	// Shell marks commands. Other lines are code, which goes into File if that is known.
	Shell bool     `json:"shell,omitempty"`
	File  string   `json:"file,omitempty"`
	Lines []string `json:"lines"`
}

// Snippet returns the lines of all the blocks.
func (a Advice) Snippet() (lines []string) {
	for _, block := range a.Blocks {
		lines = append(lines, block.Lines...)
	}
	return lines
}

func (a Advice) String() string { return strings.Join(append([]string{a.Text}, a.Snippet()...), "\n") }

// IsZero reports whether there is no advice.
func (a Advice) IsZero() bool { return a.Text == "" && len(a.Blocks) == 0 }

// MarshalText implements encoding.TextMarshaler.
func (a Advice) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Advice) UnmarshalText(text []byte) error {
	first, snippet, hasSnippet := strings.Cut(string(text), "\n")
	if *a = (Advice{Text: first}); hasSnippet {
		a.Blocks = []CodeBlock{{Lines: strings.Split(snippet, "\n")}}
	}
	return nil
}
