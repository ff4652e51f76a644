package ledger

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"botscent/internal/base/safefile"
	"botscent/report"
)

// Change is one file of a remedy.
type Change struct {
	Path          string
	Before, After File
}

// Write makes all of the changes or none, and adds the row. The backups and the row reach the disk
// first, so that Undo can finish what a kill interrupts. Call it with the lock held.
func (r *Run) Write(row report.LedgerRow, changes []Change) error {
	root, err := os.OpenRoot(r.ledger.project)
	if err != nil {
		return withoutPath(err)
	}
	defer root.Close()
	for _, change := range changes {
		if err := cmp.Or(r.ledger.Writable(change), change.isCurrent(root)); err != nil {
			return err
		}
	}
	forget, err := r.record(root, row, changes)
	if err != nil {
		return err
	}
	for done, change := range changes {
		safefile.RemoveDrafts(root, path.Dir(change.Path))
		if err := r.change(root, change); err != nil {
			if !r.rollBack(root, changes[:done]) {
				return fmt.Errorf("%w, and the files before it were not put back: run botscent undo", err)
			}
			forget()
			return err
		}
	}
	_ = r.noteTimes(changes) // only a move to another disk needs them
	return nil
}

// record saves the old files and the row. forget takes the row out again, and with its last row the run.
func (r *Run) record(root *os.Root, row report.LedgerRow, changes []Change) (forget func(), err error) {
	folders := len(r.Folders)
	for _, change := range changes {
		r.Folders = append(r.Folders, safefile.MissingFolders(root, path.Dir(change.Path))...)
	}
	row.Files = filesOf(changes)
	r.Rows = append(r.Rows, row)
	forget = func() {
		removeFolders(root, r.Folders[folders:])
		if r.Rows, r.Folders = r.Rows[:len(r.Rows)-1], r.Folders[:folders]; len(r.Rows) > 0 {
			_ = r.save() // a row whose files are as before undoes to nothing
		} else if os.RemoveAll(r.dir) == nil {
			r.dir = ""
		}
	}
	if err := r.backUp(changes); err != nil {
		forget()
		return nil, noBackup(err)
	}
	return forget, nil
}

func filesOf(changes []Change) (files []report.ChangedFile) {
	for _, change := range changes {
		files = append(files, report.ChangedFile{Path: change.Path, Before: hashOf(change.Before.Content), After: hashOf(change.After.Content)})
	}
	return files
}

func (r *Run) noteTimes(changes []Change) error {
	for _, change := range changes {
		if change.After.Content != nil {
			r.Written[change.Path] = modified(filepath.Join(r.ledger.project, change.Path))
		}
	}
	return r.save()
}

func (c Change) isCurrent(root *os.Root) error {
	now, err := read(root, c.Path)
	if err == nil && hashOf(now.Content) != hashOf(c.Before.Content) {
		return fmt.Errorf("%s has changed since it was read: run the command again", c.Path)
	}
	return err
}

func (r *Run) backUp(changes []Change) error {
	for _, change := range changes {
		if change.Before.Content == nil {
			continue
		}
		if err := r.keep(hashOf(change.Before.Content), change.Before.Content); err != nil {
			return err
		}
		r.Modes[change.Path] = change.Before.Mode
		if change.After.Content == nil && change.Before.Owner != nil {
			r.Owners[change.Path] = *change.Before.Owner
		}
	}
	return r.save()
}

// change looks again, since the backups took time.
func (r *Run) change(root *os.Root, change Change) error {
	if err := change.isCurrent(root); err != nil {
		return err
	}
	if err := r.ledger.put(root, change.Path, change.After); err != nil {
		return fmt.Errorf("%s cannot be written (%w)", change.Path, withoutPath(err))
	}
	return nil
}

func (r *Run) rollBack(root *os.Root, done []Change) bool {
	whole := true
	for _, change := range done {
		whole = r.ledger.put(root, change.Path, change.Before) == nil && whole
	}
	return whole
}

// removeFolders leaves one that has got other files since.
func removeFolders(root *os.Root, folders []string) {
	for _, folder := range slices.Backward(folders) {
		if info, err := root.Lstat(folder); err == nil && info.IsDir() {
			_ = root.Remove(folder)
		}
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
