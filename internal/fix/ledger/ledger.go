// Package ledger writes edits into a project so that each can be taken back. ledger.go keeps the
// runs in the store, project.go reads and writes the project's files, write.go and undo.go go forth
// and back, and moved.go finds the runs of a project that was moved. docs/reference/formats.md has the format.
package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"botscent/internal/base/safefile"
	"botscent/internal/history"
	"botscent/report"
)

const (
	// format is the version of a run's file.
	format     = 1
	runFile    = "run.json"
	folderName = "ledger"
	// asideFolder is beside the runs, and has what was replaced when a package manager failed.
	asideFolder = "set-aside"
	// maxUndone bounds the runs that are only history. One that stands has the only copy of its files, and is never removed.
	maxUndone = 100
	// lockPatience outlasts another run's edits, though not its open question.
	lockPatience = 30 * time.Second
)

// Ledger is one project's.
type Ledger struct {
	dir, project string
	// replace is safefile.Replace, unless a test makes the disk fail.
	replace func(root *os.Root, name string, data []byte, options safefile.Options) error
}

// Open touches no file. project is the absolute path of the folder that is edited.
func Open(kept *history.Store, project string) *Ledger {
	return &Ledger{filepath.Join(kept.Dir(), folderName), project, safefile.Replace}
}

// Lock keeps other runs from editing the project until unlock is called. It first sees to what
// earlier runs left: at the project's former path, or when they were killed.
func (l *Ledger) Lock(ctx context.Context) (unlock func(), err error) {
	lock, err := history.Lock(ctx, filepath.Join(l.dir, "lock"), lockPatience)
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return nil, errors.New("another run is editing this project: wait until it has ended")
	} else if err != nil {
		return nil, noBackup(err)
	}
	unlock = func() { _ = lock.Close() } // the lock ends with the process at the latest
	if err := l.takeOver(); err != nil {
		unlock()
		return nil, noBackup(err)
	}
	l.tidy()
	return unlock, nil
}

// tidy removes drafts, runs that wrote nothing, and the oldest that were undone. What stays waits for the next time.
func (l *Ledger) tidy() {
	runs, _ := l.runs()
	folders, undone := []string{"."}, 0
	for _, run := range slices.Backward(runs) {
		for _, row := range run.Rows {
			for _, file := range row.Files {
				folders = append(folders, path.Dir(file.Path))
			}
		}
		if run.isUndone() && len(run.Rows) > 0 {
			undone++
		}
		if len(run.Rows) == 0 || run.isUndone() && undone > maxUndone {
			_ = os.RemoveAll(run.dir)
		}
	}
	if root, err := os.OpenRoot(l.project); err == nil {
		defer root.Close()
		for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
			safefile.RemoveDrafts(root, folder)
		}
	}
}

func noBackup(err error) error {
	return fmt.Errorf("no backup can be saved (%w): point BOTSCENT_STATE_DIR at a folder that you can write to", safefile.WithoutPath(err))
}

// Run is what one --fix wrote.
type Run struct {
	Format int                `json:"ledger"`
	Rows   []report.LedgerRow `json:"rows"`
	// Modes has the permissions of each file that was there before.
	Modes map[string]fs.FileMode `json:"modes,omitempty"`
	// Owners has the owner of each file that the run removed.
	Owners map[string]safefile.Owner `json:"owners,omitempty"`
	// Folders are those that the run made, the outer ones first.
	Folders []string `json:"folders,omitempty"`
	// Home and Written, which has each file's time in nanoseconds, know the project again after a move.
	Home    home             `json:"home,omitzero"`
	Written map[string]int64 `json:"written,omitempty"`

	ledger *Ledger
	dir    string // "" until the first row
}

// Begin starts a run, which leaves no trace until it writes.
func (l *Ledger) Begin() *Run {
	return &Run{Format: format, Modes: map[string]fs.FileMode{}, Owners: map[string]safefile.Owner{}, Written: map[string]int64{}, ledger: l}
}

// numbers returns those of the runs, oldest first.
func (l *Ledger) numbers() (numbers []int) {
	entries, _ := os.ReadDir(l.dir)
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func (l *Ledger) dirOf(number int) string { return filepath.Join(l.dir, fmt.Sprintf("%06d", number)) }

func (l *Ledger) nextDir() string { return l.dirOf(slices.Max(append(l.numbers(), 0)) + 1) }

// read returns a run without rows for one that was killed before its first.
func (l *Ledger) read(dir string) (*Run, error) {
	run := &Run{ledger: l, dir: dir}
	file := filepath.Join(run.dir, runFile)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return run, nil
	}
	if err == nil {
		err = json.Unmarshal(data, run)
	}
	switch {
	case run.Format > format:
		return nil, fmt.Errorf("%s was not read, since %w: update botscent", file, report.ErrNewer)
	case err != nil || run.Format != format:
		return nil, fmt.Errorf("%s is damaged: the old files are beside it; delete the folder once you have what you need", file)
	default:
		return run, nil
	}
}

// runs returns them oldest first, and names those that cannot be read.
func (l *Ledger) runs() (runs []*Run, unreadable []string) {
	for _, number := range l.numbers() {
		if run, err := l.read(l.dirOf(number)); err != nil {
			unreadable = append(unreadable, err.Error())
		} else {
			runs = append(runs, run)
		}
	}
	return runs, unreadable
}

// Rows returns every row, oldest first, and names the runs that cannot be read.
func (l *Ledger) Rows() (rows []report.LedgerRow, unreadable []string) {
	runs, unreadable := l.runs()
	for _, run := range append(runs, l.leftBehind()...) {
		rows = append(rows, run.Rows...)
	}
	return rows, unreadable
}

// keep puts a file into the run's folder, and waits for the disk.
func (r *Run) keep(name string, data []byte) error {
	if r.dir == "" {
		dir := r.ledger.nextDir()
		if err := os.Mkdir(dir, history.FolderMode); err != nil {
			return err
		}
		r.dir = dir
		syncFolder(r.ledger.dir)
	}
	root, err := os.OpenRoot(r.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	defer syncFolder(r.dir)
	return r.ledger.replace(root, name, data, safefile.Options{Mode: history.FileMode, Durable: true})
}

// syncFolder makes a new name last. Windows cannot, and does not need to.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

func (r *Run) save() error {
	r.Home = r.ledger.home()
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return r.keep(runFile, append(data, '\n'))
}
