package ledger

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"botscent/report"
)

// Watch lets another program change some of these files, and adds the row for those that it did
// change. If it fails, all are put back. Call it with the lock held.
func (r *Run) Watch(row report.LedgerRow, names []string, program func() error) (changes []Change, err error) {
	root, err := os.OpenRoot(r.ledger.project)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer root.Close()
	for _, name := range names {
		file, err := read(root, name)
		change := Change{name, file, file}
		if err == nil && file.Content != nil {
			err = r.ledger.Writable(change)
		}
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	forget, err := r.record(root, row, changes)
	if err != nil {
		return nil, err
	}
	err = program()
	for i, change := range changes {
		var unreadable error
		changes[i].After, unreadable = read(root, change.Path)
		err = errors.Join(err, unreadable)
	}
	changes = slices.DeleteFunc(changes, func(c Change) bool { return hashOf(c.Before.Content) == hashOf(c.After.Content) })
	switch {
	case err != nil && !r.rollBack(root, changes):
		return nil, fmt.Errorf("%w, and what it changed was not put back: the old files are in %s", err, r.dir)
	case err != nil || len(changes) == 0:
		forget()
		return nil, err
	}
	r.Rows[len(r.Rows)-1].Files = filesOf(changes)
	if err := r.noteTimes(changes); err != nil {
		return nil, fmt.Errorf("the ledger cannot say what it changed (%w): the old files are in %s", withoutPath(err), r.dir)
	}
	return changes, nil
}

// Put makes a change to one of the files that Watch has saved. Call it from that program.
func (r *Run) Put(change Change) error {
	root, err := os.OpenRoot(r.ledger.project)
	if err != nil {
		return withoutPath(err)
	}
	defer root.Close()
	return r.change(root, change)
}
