package ledger

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"botscent/internal/base/testkit"
)

// tick outlasts the grain of a file's times.
const tick = 20 * time.Millisecond

func TestWriteAndUndoKeepOwnersAndModes(t *testing.T) {
	l := newLedger(t)
	testkit.GiveAway(t, l.project)
	want := [3]uint32{7, 8, 0o660}
	changes := []Change{{Path: "proxy.ts", After: remedy[0].After}, remedy[1], {Path: "gone.ts"}}
	for _, i := range []int{0, 2} {
		file := filepath.Join(l.project, changes[i].Path)
		testkit.Must(t, errors.Join(os.Chown(file, 7, 8), os.Chmod(file, 0o660)))
		changes[i].Before, _ = l.Read(changes[i].Path)
	}
	testkit.Must(t, l.Begin().Write(row, changes))
	edited, made, folder := testkit.Access(t, l.project, "proxy.ts"), testkit.Access(t, l.project, "src/deep/new.ts"), testkit.Access(t, l.project, "src")
	if edited != want || made[0] != testkit.Stranger || folder[0] != testkit.Stranger {
		t.Errorf("the edited file has %v, the new one %v, and its folder %v", edited, made, folder)
	}
	_, err := l.Undo(t.Context())
	if edited, back := testkit.Access(t, l.project, "proxy.ts"), testkit.Access(t, l.project, "gone.ts"); err != nil || edited != want || back != want {
		t.Errorf("after undo: %v, %v and %v", edited, back, err)
	}
}

func TestWhatTheUserMayNotWriteIsRefusedAndLeavesNoRun(t *testing.T) {
	for reason, spoil := range map[string]func(dir string) error{
		"proxy.ts cannot be written by this user":        func(dir string) error { return os.Chown(dir+"/proxy.ts", 0, 0) },
		"src/deep/new.ts cannot be written by this user": func(dir string) error { return os.Mkdir(dir+"/src", 0o755) },
		"gone.ts is another user's": func(dir string) error {
			return errors.Join(os.Chown(dir+"/gone.ts", 0, 0), os.Chmod(dir+"/gone.ts", 0o666))
		},
		"proxy.ts is a hard link": func(dir string) error { return os.Link(dir+"/proxy.ts", dir+"/twin.ts") },
	} {
		l := newLedger(t)
		testkit.GiveAway(t, l.project)
		testkit.Must(t, spoil(l.project))
		before := filesIn(t, l.project)
		var err error
		testkit.AsStranger(t, func() { err = l.Begin().Write(row, remedy) })
		if err == nil || !strings.Contains(err.Error(), reason) || !maps.Equal(filesIn(t, l.project), before) || l.numbers() != nil {
			t.Errorf("%s: got %v", reason, err)
		}
	}
}

func TestUndoChangesNothingIfOneFileMayNotBeWritten(t *testing.T) {
	l := newLedger(t)
	testkit.Must(t, l.Begin().Write(row, remedy))
	testkit.GiveAway(t, l.project)
	testkit.GiveAway(t, filepath.Dir(filepath.Dir(l.dir)))
	testkit.Must(t, os.Chown(l.project+"/src/deep", 0, 0))
	before := filesIn(t, l.project)
	testkit.AsStranger(t, func() {
		if _, err := l.Undo(t.Context()); err == nil || !strings.Contains(err.Error(), "new.ts cannot be written") || !maps.Equal(filesIn(t, l.project), before) {
			t.Errorf("got %v", err)
		}
	})
}

func TestTheLedgerFollowsAMoveAndNoCopy(t *testing.T) {
	for _, c := range []struct {
		name, command   string
		follows, legacy bool
	}{
		{"renamed", "mv old new", true, false},
		{"renamed and touched", "mv old new; touch new/proxy.ts new/src/deep/new.ts", true, false},
		{"renamed, with another project in its place", "mv old new; mkdir old", true, false},
		{"moved to another disk", "cp -a old new; rm -r old", true, false},
		{"copied", "cp -a old new", false, false},
		{"copied, and the original edited", "cp -a old new; echo more >> old/proxy.ts", false, false},
		{"another project with the same code", "cp -r old new; rm -r old", false, false},
		{"renamed after a run of 0.2.0", "mv old new", true, true},
		{"copied after a run of 0.2.0", "cp -a old new", false, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			state, home := t.TempDir(), t.TempDir()
			if birthOf(home) == (birth{}) {
				t.Skip("this disk keeps no times of birth")
			}
			old, now := ledgerIn(t, state, "a", home+"/old"), ledgerIn(t, state, "b", home+"/new")
			testkit.Write(t, old.project, original)
			testkit.Must(t, old.Begin().Write(row, remedy))
			if c.legacy {
				testkit.Write(t, old.dirOf(1), testkit.Files{runFile: testkit.Read(t, "testdata/format-1/000001", runFile)})
			}
			time.Sleep(tick)
			testkit.Must(t, exec.Command("sh", "-ec", "cd "+home+"; "+c.command).Run())
			rows, _ := now.Rows()
			_, err := now.Undo(t.Context())
			if undone := maps.Equal(filesIn(t, now.project), original); undone != c.follows || (rows != nil) != c.follows || (old.numbers() == nil) != c.follows {
				t.Errorf("undone: %t (%v), with the rows %v", undone, err, rows)
			}
			if !c.follows && !strings.Contains(err.Error(), old.dirOf(1)) {
				t.Errorf("got %v, want where the old bytes are", err)
			}
		})
	}
}
