package fix

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"botscent/internal/base/testkit"
	"botscent/report"
)

// shapes are the ways in which real proxies export their handler.
func shapes(t *testing.T) []string {
	return strings.Split(testkit.Read(t, "testdata/shapes.txt"), "----\n")
}

func replaced(t testing.TB, old string) workshop {
	return newWorkshop(t, testkit.Files{
		"package.json": `{"dependencies": {"next": "16.1.0", "botscent": "1.0.1"}}`, "instrumentation-client.ts": "import 'botscent/auto'\n",
		"edge.ts": "export const proxy = (q) => q.ok\n", "proxy.ts": old,
	}, testkit.Files{"proxy.ts": "export { proxy } from 'botscent/next'\n"})
}

func TestEveryShapeIsWrapped(t *testing.T) {
	var wrapped []string
	for _, old := range shapes(t) {
		w := replaced(t, old)
		if repairs := w.mend(false); repairs[0].State != report.Applied {
			t.Errorf("%q: %s", old, repairs[0].Reason)
		}
		wrapped = append(wrapped, w.files()["proxy.ts"])
	}
	testkit.Golden(t, "testdata/shapes.golden", strings.Join(wrapped, "----\n"))
}

func TestAnySpellingIsFixedOnceAndUndoneWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes a hundred repositories")
	}
	rapid.Check(t, func(draw *rapid.T) {
		const comment = "// export default function proxy() { it's not code"
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(draw, "line end")
		old := rapid.SampledFrom([]string{"", "\uFEFF", "/* caf\xe9 */\n"}).Draw(draw, "start")
		comments := 0
		for line := range strings.Lines(rapid.SampledFrom(shapes(t)).Draw(draw, "shape")) {
			if rapid.Bool().Draw(draw, "comment") {
				old, comments = old+comment+"\n", comments+1
			}
			old += line
		}
		old = strings.ReplaceAll(strings.TrimSuffix(old, rapid.SampledFrom([]string{"", "\n"}).Draw(draw, "end")), "\n", lineEnd)
		w := replaced(t, old)
		before := w.files()
		if repairs := w.mend(false); repairs[0].State != report.Applied {
			draw.Fatalf("%q: %s", old, repairs[0].Reason)
		}
		after := w.files()
		now := after["proxy.ts"]
		mixed := strings.Contains(old, "\r") && strings.Count(now, "\r\n") != strings.Count(now, "\n")
		if mixed || strings.Count(now, comment) != comments || strings.HasPrefix(now, "\uFEFF") != strings.HasPrefix(old, "\uFEFF") {
			draw.Fatalf("%q became %q", old, now)
		}
		if w.mend(false); !maps.Equal(w.files(), after) {
			draw.Fatalf("a second run edited %q", now)
		}
		if _, err := w.ledger.Undo(t.Context()); err != nil || !maps.Equal(w.files(), before) {
			draw.Fatalf("undo: %v", err)
		}
	})
}
