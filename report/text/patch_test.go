package text

import (
	"strings"
	"testing"

	"botscent/report"
)

func TestACopiedScriptBuriesNoEdit(t *testing.T) {
	made := func(name string, lines int) string {
		return "--- /dev/null\n+++ b/" + name + "\n@@ -0,0 +1 @@\n" + strings.Repeat("+in "+name+"\n", lines)
	}
	var page Page
	page.patch(report.Patch(made("static/botscent.js", 2*maxPatchLines) + "\\ No newline at end of file\n" + made("my-botscent.js", 1)))
	if got := page.String(); strings.Contains(got, "+in static") || !strings.Contains(got, "+++ b/static/botscent.js") || !strings.Contains(got, "+in my-botscent.js") {
		t.Errorf("got:\n%s", got)
	}
}
