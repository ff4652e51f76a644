// Package ledger writes edits into a project so that each can be taken back. docs/fix.md has its format.
package ledger

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"botscent/internal/base/safefile"
	"botscent/internal/history"
	"botscent/report"
)

const (
	// format is the version of a run's file.
	format  = 1
	runFile = "run.json"
	maxRuns = 100
	// lockPatience outlasts another run's edits, though not its open question.
	lockPatience = 30 * time.Second
	lockRetry    = 20 * time.Millisecond
)

// Ledger is one project's.
type Ledger struct {
	dir, project string
	// replace is safefile.Replace, unless a test makes the disk fail.
	replace func(root *os.Root, name string, data []byte, options safefile.Options) error
}

// Open touches no file. project is the absolute path of the folder that is edited.
func Open(kept *history.Store, project string) *Ledger {
	return &Ledger{filepath.Join(kept.Dir(), "ledger"), project, safefile.Replace}
}

// Lock keeps other runs from editing the project until unlock is called.
func (l *Ledger) Lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(l.dir, history.FolderMode); err != nil {
		return nil, noBackup(err)
	}
	lock := flock.New(filepath.Join(l.dir, "lock"), flock.SetPermissions(history.FileMode))
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	switch _, err := lock.TryLockContext(ctx, lockRetry); {
	case ctx.Err() != nil && err != nil:
		return nil, errors.New("another run is editing this project: wait until it has ended")
	case err != nil:
		return nil, noBackup(err)
	default:
		return func() { _ = lock.Close() }, nil // the lock ends with the process at the latest
	}
}

func noBackup(err error) error {
	return fmt.Errorf("no backup can be saved (%w): point BOTSCENT_STATE_DIR at a folder that you can write to", withoutPath(err))
}

// Run is what one --fix wrote.
type Run struct {
	Format int                `json:"ledger"`
	Rows   []report.LedgerRow `json:"rows"`
	// Modes has the permissions of each file that was there before.
	Modes map[string]fs.FileMode `json:"modes,omitempty"`
	// Folders are those that the run made, the outer ones first.
	Folders []string `json:"folders,omitempty"`

	ledger *Ledger
	dir    string // "" until the first row
}

// Begin starts a run, which leaves no trace until it writes.
func (l *Ledger) Begin() *Run {
	return &Run{Format: format, Modes: map[string]fs.FileMode{}, ledger: l}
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

// read returns a run without rows for one that was killed before its first.
func (l *Ledger) read(dir string) (*Run, error) {
	run := &Run{ledger: l, dir: dir}
	path := filepath.Join(run.dir, runFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return run, nil
	}
	if err == nil {
		err = json.Unmarshal(data, run)
	}
	switch {
	case run.Format > format:
		return nil, fmt.Errorf("%s was not read, since %w: update botscent", path, report.ErrNewer)
	case err != nil || run.Format != format:
		return nil, fmt.Errorf("%s is damaged: the old files are beside it; delete the folder once you have what you need", path)
	default:
		return run, nil
	}
}

// Rows returns every row, oldest first, and names the runs that cannot be read.
func (l *Ledger) Rows() (rows []report.LedgerRow, unreadable []string) {
	for _, number := range l.numbers() {
		if run, err := l.read(l.dirOf(number)); err != nil {
			unreadable = append(unreadable, err.Error())
		} else {
			rows = append(rows, run.Rows...)
		}
	}
	return rows, unreadable
}

// keep puts a file into the run's folder, and waits for the disk.
func (r *Run) keep(name string, data []byte) error {
	if r.dir == "" {
		numbers := r.ledger.numbers()
		dir := r.ledger.dirOf(slices.Max(append(numbers, 0)) + 1)
		if err := os.Mkdir(dir, history.FolderMode); err != nil {
			return err
		}
		r.dir = dir
		syncFolder(r.ledger.dir)
		for _, old := range numbers[:max(len(numbers)+1-maxRuns, 0)] {
			_ = os.RemoveAll(r.ledger.dirOf(old)) // the next run tries again
		}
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
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return r.keep(runFile, append(data, '\n'))
}

// hashOf is "" for a file that is not there.
func hashOf(content []byte) string {
	if content == nil {
		return ""
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func withoutPath(err error) error {
	if inFile, ok := errors.AsType[*fs.PathError](err); ok {
		return inFile.Err
	}
	if inRename, ok := errors.AsType[*os.LinkError](err); ok {
		return inRename.Err
	}
	return err
}
