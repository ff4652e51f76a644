package fix

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/report"
)

// TestRemedies compares each project after --fix with its golden file, and holds it to what is true of every remedy.
func TestRemedies(t *testing.T) {
	archives, _ := filepath.Glob("testdata/projects/*.txtar")
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			w := fromArchive(t, archive)
			before := w.files()
			planned := w.mend(true)
			if !maps.Equal(w.files(), before) {
				t.Fatal("--dry wrote to the project")
			}
			repairs, after := w.mend(false), w.files()
			testkit.Golden(t, strings.TrimSuffix(archive, "txtar")+"golden", outcome(repairs, before, after))
			if w.mend(false); !maps.Equal(w.files(), after) {
				t.Error("a second run edited again")
			}
			if _, err := w.ledger.Undo(t.Context()); !maps.Equal(w.files(), before) {
				t.Errorf("undo did not give back every byte: %v", err)
			}
			for _, repair := range planned {
				apply := exec.Command("git", "-C", w.dir, "apply", "--allow-empty")
				apply.Stdin = strings.NewReader(string(repair.Diff))
				testkit.Must(t, apply.Run())
			}
			if !maps.Equal(w.files(), after) {
				t.Error("the patches of --dry give another project than --fix")
			}
		})
	}
}

func outcome(repairs []report.Repair, before, after testkit.Files) (text string) {
	for _, repair := range repairs {
		text += strings.TrimSpace(fmt.Sprintf("%s %s, destructive: %t. %s", repair.Code, repair.State, repair.Destructive, repair.Reason)) + "\n"
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, stays := after[name]; !stays {
			text += "-- " + name + " is gone --\n"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if after[name] != before[name] {
			text += "-- " + name + " --\n" + after[name]
		}
	}
	return text
}
