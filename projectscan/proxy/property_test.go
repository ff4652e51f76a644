package proxy

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"botscent/internal/base/textfile"
)

// Programs as tokens between spaces, so that anything can be put between any two.
// A token that ends in "~" must stay on the line of the next.
const (
	gateTokens = `import { NextResponse } from 'next/server' ; function NAME ( PARAM ) { ` +
		`if ( ! PARAM . cookies . get ( 'session' ) ) return~ NextResponse . redirect ( new URL ( '/in' , PARAM . url ) ) ; } `
	loadTokens = `import { withBotscent } from 'botscent/next' ; `
)

func spelled(t *rapid.T, tokens string) string {
	quote := rapid.SampledFrom([]string{"'", `"`}).Draw(t, "quote")
	names := strings.NewReplacer(
		"NAME", rapid.SampledFrom([]string{"gate", "auth", "$1", "tür"}).Draw(t, "name"),
		"PARAM", rapid.SampledFrom([]string{"req", "request", "_"}).Draw(t, "parameter"),
		"'", quote,
	)
	gaps := rapid.SampledFrom([]string{" ", "\t", "\n", "\n\n  ", " /* withBotscent(gate) */ ", " // export default 1\n", "/*! kept */"})
	var text strings.Builder
	for token := range strings.FieldsSeq(names.Replace(tokens)) {
		if word, glued := strings.CutSuffix(token, "~"); glued {
			text.WriteString(word + " ")
		} else {
			text.WriteString(word + gaps.Draw(t, "gap"))
		}
	}
	lineEnd := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end")
	return textfile.Decode([]byte(strings.ReplaceAll(text.String(), "\n", lineEnd)))
}

func TestSpellingNeverChangesTheFinding(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		if err := seed.Value.Set("20260101"); err != nil {
			t.Fatal(err)
		}
	}
	versions := map[State]string{
		Wrapped:     loadTokens + gateTokens + "export const proxy = withBotscent ( NAME ) ;",
		WrapsOther:  loadTokens + edited(gateTokens, "! ", "") + "export const proxy = withBotscent ( NAME ) ;",
		Replaced:    loadTokens + gateTokens + "export const proxy = withBotscent ( { transport : 'always' } ) ;",
		NotExported: loadTokens + gateTokens + "export const proxy = NAME ; export default withBotscent ( NAME ) ;",
	}
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SampledFrom([]State{Wrapped, WrapsOther, Replaced, NotExported}).Draw(t, "state")
		file := rapid.SampledFrom([]string{"proxy.ts", "proxy.js", "src/proxy.jsx", "src/proxy.tsx"})
		base := memory{file.Draw(t, "old file"): spelled(t, gateTokens+"export const proxy = NAME ;")}
		now := memory{file.Draw(t, "new file"): spelled(t, versions[want])}
		if got := judged(base, now); got.State != want {
			t.Fatalf("got %+v, want %q for %q", got, want, now)
		}
	})
}

// FuzzJudge holds that no file crashes the scan, and that none is a change from itself.
func FuzzJudge(f *testing.F) {
	for _, seed := range []string{
		wrapped, readyMade, theirs + "export default (r) => theirs(r, `${r}`)",
		"module.exports = { ...require('botscent/next'), config: { matcher: [, '/:a(b)*'] } }",
		load + "let [a = a, ...b] = c; export default withBotscent(class extends a { static { b?.[0] } })",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := judged(memory{"proxy.ts": text}, memory{"proxy.ts": text})
		got.Matcher.Skips("/page")
		if got.State == Replaced || got.State == Deleted || got.State == Removed || got.State == Wrapped {
			t.Errorf("an untouched file is %q", got.State)
		}
	})
}
