package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"botscent/internal/base/safefile"
	"botscent/internal/history"
	"botscent/report"
)

// Change is one file of a remedy.
type Change struct {
	Path          string
	Before, After File
}

// IsNone reports whether the file's content stays as it is.
func (c Change) IsNone() bool { return c.Before.equals(c.After) }

// Write makes all of the changes or none, and adds the row. Call it with the lock held.
func (r *Run) Write(row report.LedgerRow, changes []Change) error {
	for _, change := range changes {
		if err := cmp.Or(r.ledger.Writable(change), r.ledger.isCurrent(change)); err != nil {
			return err
		}
	}
	_, err := r.transact(row, changes, func() ([]Change, error) { return r.ledger.apply(changes) })
	return err
}

// Watch lets another program change some of these files, and adds the row for those that did
// change. If it fails, all are put back. Call it with the lock held.
func (r *Run) Watch(row report.LedgerRow, names []string, program func() error) ([]Change, error) {
	var watched []Change
	for _, name := range names {
		file, err := r.ledger.Read(name)
		if err == nil && file.Content != nil {
			err = r.ledger.Writable(Change{name, file, file})
		}
		if err != nil {
			return nil, err
		}
		watched = append(watched, Change{name, file, file})
	}
	return r.transact(row, watched, func() (made []Change, err error) {
		err = program()
		for _, change := range watched {
			after, unreadable := r.ledger.Read(change.Path)
			made, err = append(made, Change{change.Path, change.Before, after}), errors.Join(err, unreadable)
		}
		if made = slices.DeleteFunc(made, Change.IsNone); err != nil {
			err = r.ledger.setAside(made, err)
		}
		return made, err
	})
}

// setAside keeps what putting the files back will replace, and adds to the failure where. A person may
// have edited one while the program ran, and nothing tells their change from the program's.
func (l *Ledger) setAside(made []Change, failure error) error {
	for _, change := range made {
		if change.Before.Content == nil || change.After.Content == nil {
			continue
		}
		kept := filepath.Join(l.dir, asideFolder, change.After.hash())
		_ = os.MkdirAll(filepath.Dir(kept), history.FolderMode) // the write tells
		if safefile.Write(kept, change.After.Content, safefile.Options{Mode: history.FileMode, Durable: true}) == nil {
			failure = fmt.Errorf("%w; what %s had become by then is in %s", failure, change.Path, kept)
		}
	}
	return failure
}

// transact lets act change the project. The backups and the row reach the disk first, so that Undo can finish
// what a kill interrupts. act returns what it has changed even if it fails, and that is then put back.
func (r *Run) transact(row report.LedgerRow, planned []Change, act func() ([]Change, error)) ([]Change, error) {
	folders := len(r.Folders)
	row.Files = filesOf(planned)
	r.Rows = append(r.Rows, row)
	if err := r.backUp(planned); err != nil {
		r.forget(folders)
		return nil, noBackup(err)
	}
	made, err := act()
	if err != nil && !r.ledger.rollBack(made) {
		return nil, fmt.Errorf("%w, and what had changed by then was not put back: run botscent undo, or take the old files from %s", err, r.dir)
	}
	if err != nil || len(made) == 0 {
		r.forget(folders)
		return nil, err
	}
	for _, change := range made {
		if change.After.Content != nil {
			r.Written[change.Path] = safefile.Modified(filepath.Join(r.ledger.project, change.Path)).UnixNano()
		}
	}
	r.Rows[len(r.Rows)-1].Files = filesOf(made)
	// If the saved row is right already, only a move to another disk would miss the times.
	if err := r.save(); err != nil && !slices.Equal(row.Files, filesOf(made)) {
		return nil, fmt.Errorf("the ledger cannot say what it changed (%w): the old files are in %s", safefile.WithoutPath(err), r.dir)
	}
	return made, nil
}

func filesOf(changes []Change) (files []report.ChangedFile) {
	for _, change := range changes {
		files = append(files, report.ChangedFile{Path: change.Path, Before: change.Before.hash(), After: change.After.hash()})
	}
	return files
}

func (r *Run) backUp(changes []Change) error {
	for _, change := range changes {
		r.Folders = append(r.Folders, safefile.MissingFolders(r.ledger.project, path.Dir(change.Path))...)
		if change.Before.Content == nil {
			continue
		}
		if err := r.keep(change.Before.hash(), change.Before.Content); err != nil {
			return err
		}
		r.Modes[change.Path] = change.Before.Mode
		if change.After.Content == nil && change.Before.Owner != nil {
			r.Owners[change.Path] = *change.Before.Owner
		}
	}
	return r.save()
}

// forget takes out the last row, with the folders that it made, and with its last row the run.
func (r *Run) forget(earlierFolders int) {
	r.ledger.removeFolders(r.Folders[earlierFolders:])
	if r.Rows, r.Folders = r.Rows[:len(r.Rows)-1], r.Folders[:earlierFolders]; len(r.Rows) > 0 {
		_ = r.save() // a row whose files are as before undoes to nothing
	} else if os.RemoveAll(r.dir) == nil {
		r.dir = ""
	}
}

// Settle gives the rows, in the order in which they were written, their states after the second check.
func (r *Run) Settle(states []report.RepairState) error {
	if len(r.Rows) != len(states) || len(states) == 0 {
		return nil
	}
	if saved, err := r.ledger.read(r.dir); err != nil || saved.isUndone() { // botscent undo came in between
		return err
	}
	for i, state := range states {
		r.Rows[i].State = state
	}
	return r.save()
}
