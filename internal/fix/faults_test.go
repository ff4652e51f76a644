package fix

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/checks"
	"botscent/report"
)

const bareApp = "testdata/projects/next-16.txtar"

func TestWhatMayNotBeWrittenIsRefused(t *testing.T) {
	for reason, spoil := range map[string]func(proxy string) error{
		"read-only": func(proxy string) error { return os.Chmod(proxy, 0o444) },
		"is a link": func(proxy string) error {
			testkit.Must(t, os.Rename(proxy, proxy+".real"))
			return os.Symlink("proxy.ts.real", proxy)
		},
		"not UTF-8": func(proxy string) error {
			return os.WriteFile(proxy, []byte("\xff\xfe"+strings.Join(strings.Split("export default (q) => q", ""), "\x00")+"\x00"), 0o644)
		},
	} {
		w := fromArchive(t, bareApp)
		testkit.Must(t, spoil(filepath.Join(w.dir, "proxy.ts")))
		before := w.files()
		run := w.run(false)
		run.Mend(t.Context(), w.seen(), checks.Selection{Only: []report.ID{report.Adapters}})
		if got := run.Repairs()[0]; got.State != report.Refused || !strings.Contains(got.Reason, reason) || !maps.Equal(w.files(), before) {
			t.Errorf("%s: got %+v", reason, got)
		}
	}
}

func TestFileThatChangesWhileTheUserIsAskedIsLeftAlone(t *testing.T) {
	w := replaced(t, "export default (q) => q.ok\n")
	run := w.run(false)
	run.Approve = func(report.Repair) bool {
		testkit.Write(t, w.dir, testkit.Files{"proxy.ts": "// newer work\n"})
		return true
	}
	run.Mend(t.Context(), w.seen(), checks.Selection{})
	if got := run.Repairs()[0]; got.State != report.Refused || w.files()["proxy.ts"] != "// newer work\n" {
		t.Errorf("got %+v", got)
	}
}

func TestRunsAtOnceEditOnce(t *testing.T) {
	alone := fromArchive(t, bareApp)
	alone.mend(false)
	w := fromArchive(t, bareApp)
	seen := w.seen()
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if !w.run(false).Mend(t.Context(), seen, checks.Selection{}) {
				t.Error("a run took its first check for still true")
			}
		})
	}
	runs.Wait()
	if rows, _ := w.ledger.Rows(); len(rows) != 1 || !maps.Equal(w.files(), alone.files()) {
		t.Errorf("the ledger has %+v, and the project %q", rows, w.files())
	}
}

func TestNoRemedyDropsAnExportThatIsImported(t *testing.T) {
	const ready = "export { proxy } from 'botscent/next'\n"
	for _, c := range []struct {
		name   string
		now    testkit.Files
		reason string
	}{
		{"a constant", testkit.Files{"proxy.ts": ready + "export const LOCALES = []", "lib/a.ts": "import { LOCALES } from '@/proxy'"}, "lib/a.ts imports LOCALES from proxy.ts"},
		{"a type", testkit.Files{"proxy.ts": ready + "export type Role = 1", "a.vue": "<script>import type { Role } from './proxy'</script>"}, "a.vue imports Role"},
		{"a namespace", testkit.Files{"proxy.ts": ready + "export const A = 1", "a.ts": "export * from './proxy.js'"}, "a.ts imports proxy"},
		{"a file that moves", testkit.Files{"proxy.ts": "gone\n", "app/page.tsx": "", "src/proxy.ts": "import { withBotscent } from 'botscent/next'\nexport default withBotscent((q) => q.ok)", "a.ts": "import './src/proxy'"}, "a.ts imports the code"},
		{"an export that stays", testkit.Files{"proxy.ts": ready + "export const A = 1", "a.ts": "import run from './edge'\nimport { B } from './proxy'"}, ""},
	} {
		w := replaced(t, "export default (q) => q.ok\nexport const B = 1\n")
		testkit.Write(t, w.dir, c.now)
		if c.now["proxy.ts"] == "gone\n" {
			testkit.Must(t, os.Remove(filepath.Join(w.dir, "proxy.ts")))
		}
		if got := w.mend(false)[0]; !strings.Contains(got.Reason, c.reason) || (got.State == report.Applied) != (c.reason == "") {
			t.Errorf("%s: %s is %s: %s", c.name, got.Code, got.State, got.Reason)
		}
	}
}
