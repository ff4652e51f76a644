package ledger

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"botscent/report"
)

// Change is one file of a remedy.
type Change struct {
	Path          string
	Before, After File
}

// Writable says why a change cannot be made, or returns nil. Replacing a file would get round its own protection.
func (c Change) Writable() error {
	if c.Before.Content != nil && c.Before.Mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only", c.Path)
	}
	return nil
}

// Write makes all of the changes or none, and adds the row. The backups and the row reach the disk
// first, so that Undo can finish what a kill interrupts. Call it with the lock held.
func (r *Run) Write(row report.LedgerRow, changes []Change) error {
	root, err := os.OpenRoot(r.ledger.project)
	if err != nil {
		return withoutPath(err)
	}
	defer root.Close()
	folders := len(r.Folders)
	for _, change := range changes {
		if err := errors.Join(change.Writable(), change.isCurrent(root)); err != nil {
			r.Folders = r.Folders[:folders]
			return err
		}
		row.Files = append(row.Files, report.ChangedFile{Path: change.Path, Before: hashOf(change.Before.Content), After: hashOf(change.After.Content)})
		r.Folders = append(r.Folders, missingFolders(root, change.Path)...)
	}
	r.Rows = append(r.Rows, row)
	forget := func() {
		removeFolders(root, r.Folders[folders:])
		r.Rows, r.Folders = r.Rows[:len(r.Rows)-1], r.Folders[:folders]
	}
	if err := r.backUp(changes); err != nil {
		forget()
		return noBackup(err)
	}
	for done, change := range changes {
		if err := r.change(root, change); err != nil {
			if !r.rollBack(root, changes[:done]) {
				return fmt.Errorf("%w, and the files before it were not put back: run botscent undo", err)
			}
			forget()
			_ = r.save() // a row whose files are as before undoes to nothing
			return err
		}
	}
	return nil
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
