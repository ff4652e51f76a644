package alert

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/report"
)

// storedState is a file of format 1, which later releases must read.
const storedState = `{"alerts":1,"open":{"broken/adapters/a/b":{"id":"adapters","code":"guard-open","failures":[{"code":"guard-open","subject":"/admin"}]}},` +
	`"waiting":{"outage//":{"event":"recovered","runs":1}},"confirmed":{"a/b":{"reachable":null,"server-half":["unused-url"]}},"undelivered":["hello"]}`

func storeIn(dir string, warnings *strings.Builder) Run {
	return Run{Store: Store{Dir: dir, List: "/sites.yaml", Warn: func(format string, args ...any) { fmt.Fprintf(warnings, format, args...) }}}
}

// reopened saves what it finds, and returns that with its file.
func reopened(t *testing.T, run Run) *Saved[string] {
	saved := Open[string](t.Context(), run, "hook")
	defer saved.Close()
	saved.Save(saved.State, saved.Undelivered)
	return saved
}

func TestWhatAFileHolds(t *testing.T) {
	const empty = `{"alerts":1}`
	for _, c := range []struct{ before, warning, after string }{
		{storedState, "", storedState},
		{storedState[:60], "is damaged", empty},
		{`{}`, "is damaged", empty},
		{`{"alerts":1,"open":{"x":{}}}`, "is damaged", empty},
		{`{"alerts":2,"open":[]}`, "a newer release wrote it", `{"alerts":2,"open":[]}`},
	} {
		var warnings strings.Builder
		run := storeIn(t.TempDir(), &warnings)
		path := reopened(t, run).path
		testkit.Must(t, os.WriteFile(path, []byte(c.before), 0o600))
		saved := reopened(t, run)
		if said := warnings.String(); !strings.Contains(said, c.warning) || strings.Contains(said, path) != (c.warning != "") || saved.IsNew != (c.warning != "") {
			t.Errorf("%s: warned %q", c.before, said)
		}
		if got := testkit.Read(t, path); got != c.after {
			t.Errorf("%s became %s", c.before, got)
		}
		if want := []Failure{{Code: report.GuardOpen, Subject: "/admin"}}; c.warning == "" && !reflect.DeepEqual(saved.Open[Topic{Broken, "a/b", report.Adapters}].Failures, want) {
			t.Errorf("read %+v", saved.Open)
		}
	}
}

func TestFilesArePrivateAndApartAndIdleOnesGo(t *testing.T) {
	run := storeIn(t.TempDir(), new(strings.Builder))
	first := reopened(t, run).path
	for path, want := range map[string]os.FileMode{first: 0o600, filepath.Dir(first): 0o700} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
	testkit.Must(t, os.Chtimes(first, time.Time{}, time.Now().Add(-maxIdle-time.Hour)))
	run.Store.List = "/others.yaml"
	second := reopened(t, run)
	if files, _ := filepath.Glob(filepath.Join(filepath.Dir(first), "*")); !second.IsNew || !reflect.DeepEqual(files, []string{second.path, second.path + lockSuffix}) {
		t.Errorf("the folder has %v", files)
	}
}

func TestRunsAtOnceLoseNothing(t *testing.T) {
	run := storeIn(t.TempDir(), new(strings.Builder))
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			saved := Open[string](t.Context(), run, "hook")
			defer saved.Close()
			saved.Save(saved.State, append(saved.Undelivered, "one more"))
		})
	}
	runs.Wait()
	if got := reopened(t, run).Undelivered; len(got) != 8 {
		t.Errorf("got %q", got)
	}
}

func TestAStoreThatCannotBeWrittenIsNamedAndForgetful(t *testing.T) {
	var warnings strings.Builder
	dir := t.TempDir()
	testkit.Write(t, dir, testkit.Files{"alerts": "a file in the folder's place"})
	if saved := reopened(t, storeIn(dir, &warnings)); !saved.Forgetful || strings.Count(warnings.String(), "BOTSCENT_STATE_DIR") != 1 {
		t.Errorf("got %+v after %q", saved, warnings.String())
	}
}
