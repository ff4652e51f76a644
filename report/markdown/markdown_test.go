package markdown

import "testing"

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"snake_case stays": "snake_case stays",
		"a|b *c*":          `a\|b \*c\*`,
		"<b>":              "&lt;b&gt;",
		"@all":             "@" + noMention + "all",
		"- item":           `\- item`,
		"https://a":        `https\://a`,
	} {
		if got := Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNoLineEndsItsCodeBlock(t *testing.T) {
	if got := Code([]string{"```"}); got != "````\n```\n````\n" {
		t.Errorf("got %q", got)
	}
}
