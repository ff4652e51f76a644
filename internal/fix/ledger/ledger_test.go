package ledger

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"botscent/internal/base/safefile"
	"botscent/internal/base/testkit"
	"botscent/report"
)

var (
	original = testkit.Files{"proxy.ts": "old\n", "gone.ts": "removed\n"}
	row      = report.LedgerRow{Time: time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC), Version: "0.2.0", Code: "proxy-replaced", State: report.Applied}
	remedy   = []Change{
		{"proxy.ts", File{Content: []byte("old\n"), Mode: 0o644}, File{Content: []byte("new\n")}},
		{"src/deep/new.ts", File{}, File{Content: []byte("made\n")}},
		{"gone.ts", File{Content: []byte("removed\n"), Mode: 0o644}, File{}},
	}
)

func ledgerIn(t *testing.T, state, key, project string) *Ledger {
	l := &Ledger{filepath.Join(state, key, folderName), project, safefile.Replace}
	testkit.Must(t, os.MkdirAll(l.dir, 0o700))
	return l
}

func newLedger(t *testing.T) *Ledger {
	l := ledgerIn(t, t.TempDir(), "a", t.TempDir())
	testkit.Write(t, l.project, original)
	return l
}

// filesIn lists folders too, with no content.
func filesIn(t *testing.T, dir string) testkit.Files {
	files := testkit.Files{}
	testkit.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(filepath.Join(dir, name)); name != "." {
			files[name] = string(content)
		}
		return err
	}))
	return files
}

// failAt calls fail in place of the nth write, to the store or to the project.
func (l *Ledger) failAt(n int, fail func(*os.Root, string) error) {
	l.replace = func(root *os.Root, name string, data []byte, options safefile.Options) error {
		if n--; n == 0 {
			return fail(root, name)
		}
		return safefile.Replace(root, name, data, options)
	}
}

// writes is two backups, the row, and two files.
const writes = 5

func TestFullDiskAtAnyWriteChangesNothing(t *testing.T) {
	for n := 1; n <= writes; n++ {
		l := newLedger(t)
		l.failAt(n, func(*os.Root, string) error { return syscall.ENOSPC })
		err := l.Begin().Write(row, remedy)
		if rows, unreadable := l.Rows(); !errors.Is(err, syscall.ENOSPC) || !maps.Equal(filesIn(t, l.project), original) || rows != nil || unreadable != nil || l.numbers() != nil {
			t.Errorf("write %d: got %v, %q and the rows %v", n, err, filesIn(t, l.project), rows)
		}
	}
}

// A file that cannot be replaced at once, as another user's, is written in place.
func TestAFileThatIsLeftHalfWrittenIsPutBack(t *testing.T) {
	l := newLedger(t)
	l.failAt(writes-1, func(root *os.Root, name string) error {
		testkit.Must(t, root.WriteFile(name, []byte("ne"), 0o644))
		return syscall.ENOSPC
	})
	if err := l.Begin().Write(row, remedy); !errors.Is(err, syscall.ENOSPC) || !maps.Equal(filesIn(t, l.project), original) {
		t.Errorf("got %v and %q", err, filesIn(t, l.project))
	}
}

func TestKillAtAnyWriteIsUndone(t *testing.T) {
	for n := 1; n <= writes; n++ {
		l := newLedger(t)
		l.failAt(n, func(root *os.Root, name string) error {
			testkit.Must(t, root.WriteFile(filepath.Join(filepath.Dir(name), safefile.DraftPrefix+"half"), nil, 0o600))
			runtime.Goexit()
			return nil
		})
		killed := make(chan struct{})
		go func() {
			defer close(killed)
			t.Errorf("write %d was not reached: %v", n, l.Begin().Write(row, remedy))
		}()
		<-killed
		if _, err := l.Undo(t.Context()); !maps.Equal(filesIn(t, l.project), original) {
			t.Errorf("write %d: got %v and %q", n, err, filesIn(t, l.project))
		}
	}
}

func TestUndoGoesBackRunByRunAndKeepsLaterWork(t *testing.T) {
	l := newLedger(t)
	testkit.Must(t, l.Begin().Write(row, remedy))
	first := filesIn(t, l.project)
	testkit.Must(t, l.Begin().Write(row, []Change{{"proxy.ts", remedy[0].After, File{Content: []byte("newer\n")}}}))
	if _, err := l.Undo(t.Context()); err != nil || !maps.Equal(filesIn(t, l.project), first) {
		t.Fatalf("got %v", err)
	}
	testkit.Write(t, l.project, testkit.Files{"proxy.ts": "later work\n"})
	later := filesIn(t, l.project)
	if _, err := l.Undo(t.Context()); err == nil || !strings.Contains(err.Error(), remedy[0].Before.hash()) || !maps.Equal(filesIn(t, l.project), later) {
		t.Fatalf("got %v, want where the old bytes are", err)
	}
	testkit.Write(t, l.project, testkit.Files{"proxy.ts": "new\n"})
	if _, err := l.Undo(t.Context()); err != nil || !maps.Equal(filesIn(t, l.project), original) {
		t.Fatalf("got %v", err)
	}
	if _, err := l.Undo(t.Context()); !errors.Is(err, ErrNothingToUndo) {
		t.Errorf("got %v", err)
	}
}

// TestFormatOneOpens keeps the promise: testdata/format-1 is never made again.
func TestFormatOneOpens(t *testing.T) {
	l := ledgerIn(t, t.TempDir(), "a", t.TempDir())
	testkit.Must(t, os.CopyFS(l.dir, os.DirFS("testdata/format-1")))
	testkit.Write(t, l.project, testkit.Files{"proxy.ts": "new\n", "src/deep/new.ts": "made\n"})
	if rows, _ := l.Rows(); len(rows) != 1 || len(rows[0].Files) != 3 || !rows[0].Time.Equal(row.Time) {
		t.Errorf("got %+v", rows)
	}
	if _, err := l.Undo(t.Context()); err != nil || !maps.Equal(filesIn(t, l.project), original) {
		t.Errorf("got %v and %q", err, filesIn(t, l.project))
	}
}

// TestLedgerOfTheLastReleaseUndoesWhole has two runs of the real 0.2.0: it restored a proxy, and moved one that the user had misplaced.
func TestLedgerOfTheLastReleaseUndoesWhole(t *testing.T) {
	const wrapped = "import { withBotscent } from 'botscent/next'\n\nexport const proxy = withBotscent((request) => request.ok)\n"
	l := ledgerIn(t, t.TempDir(), "a", t.TempDir())
	testkit.Must(t, os.CopyFS(l.dir, os.DirFS("testdata/written-by-0.2.0")))
	testkit.Write(t, l.project, testkit.Files{"src/proxy.ts": wrapped})
	if rows, _ := l.Rows(); len(rows) != 2 || rows[0].Code != "proxy-replaced" || rows[1].State != report.Fixed || rows[1].Version != "0.2.0" {
		t.Errorf("got %+v", rows)
	}
	_, err := l.Undo(t.Context())
	if back, _ := l.Read("proxy.ts"); err != nil || back.Mode != 0o640 || !maps.Equal(filesIn(t, l.project), testkit.Files{"src": "", "proxy.ts": wrapped}) {
		t.Fatalf("got %v and %q", err, filesIn(t, l.project))
	}
	testkit.Must(t, os.Rename(l.project+"/proxy.ts", l.project+"/src/proxy.ts"))
	if _, err := l.Undo(t.Context()); err != nil || testkit.Read(t, l.project, "src/proxy.ts") != "// never committed\nexport { proxy } from 'botscent/next'\n" {
		t.Errorf("got %v and %q", err, filesIn(t, l.project))
	}
}

func TestLaterRunsEvictNoBackup(t *testing.T) {
	l := newLedger(t)
	testkit.Must(t, l.Begin().Write(row, remedy))
	for number := 2; number < maxUndone+10; number++ {
		testkit.Write(t, l.dirOf(number), testkit.Files{runFile: `{"ledger": 1, "rows": [{"state": "undone"}]}`})
	}
	if _, err := l.Undo(t.Context()); err != nil || !maps.Equal(filesIn(t, l.project), original) || len(l.numbers()) != maxUndone+1 {
		t.Errorf("got %v, and %d runs", err, len(l.numbers()))
	}
}

func TestTheNextRunRemovesAKilledRunsDraft(t *testing.T) {
	l := newLedger(t)
	testkit.Must(t, l.Begin().Write(row, remedy))
	before := filesIn(t, l.project)
	testkit.Write(t, l.project, testkit.Files{"src/deep/" + safefile.DraftPrefix + "A": "half"})
	unlock, err := l.Lock(t.Context())
	testkit.Must(t, err)
	if unlock(); !maps.Equal(filesIn(t, l.project), before) {
		t.Errorf("got %q", filesIn(t, l.project))
	}
}

func TestDamagedOrNewerRunIsNamedAndNotUndone(t *testing.T) {
	for text, want := range map[string]string{`{"ledger": 1, "ro`: "damaged", `{"ledger": 2}`: "newer"} {
		l := newLedger(t)
		testkit.Must(t, l.Begin().Write(row, remedy))
		testkit.Write(t, l.dirOf(2), testkit.Files{runFile: text})
		_, unreadable := l.Rows()
		if _, err := l.Undo(t.Context()); err == nil || !strings.Contains(err.Error(), want) || len(unreadable) != 1 {
			t.Errorf("%s: got %v and %q", want, err, unreadable)
		}
	}
}
