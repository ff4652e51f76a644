package ledger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"botscent/internal/base/safefile"
	"botscent/report"
)

// ErrNothingToUndo says that no run is left whose edits stand.
var ErrNothingToUndo = errors.New("there is nothing to undo: this project has no --fix that still stands")

func (r *Run) isUndone() bool {
	return !slices.ContainsFunc(r.Rows, func(row report.LedgerRow) bool { return row.State != report.Undone })
}

// Undo takes back the last run that stands, and returns what it changed. If any of its files has
// other content than the run gave it or found, it changes none.
func (l *Ledger) Undo(ctx context.Context) ([]Change, error) {
	if len(l.numbers()) == 0 && l.leftBehind() == nil {
		return nil, l.nothingToUndo()
	}
	unlock, err := l.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	for _, number := range slices.Backward(l.numbers()) {
		run, err := l.read(l.dirOf(number))
		if err != nil {
			return nil, err
		}
		if !run.isUndone() {
			return run.undo()
		}
	}
	return nil, l.nothingToUndo()
}

func (r *Run) undo() ([]Change, error) {
	changes, err := r.reversal()
	if err != nil {
		return nil, err
	}
	if _, err := r.ledger.apply(changes); err != nil {
		return nil, fmt.Errorf("%w: mend that, and run botscent undo again", err)
	}
	for i := range r.Rows {
		r.Rows[i].State = report.Undone
	}
	r.ledger.removeFolders(r.Folders)
	if err := r.save(); err != nil {
		return nil, fmt.Errorf("the files are back, but the ledger cannot say so (%w): run botscent undo again once it can be written", safefile.WithoutPath(err))
	}
	return changes, nil
}

// reversal leads each file from whichever of the run's versions it has back to the first.
func (r *Run) reversal() (changes []Change, problems error) {
	var names []string
	versions := map[string][]string{}
	for _, row := range r.Rows {
		for _, file := range row.Files {
			if versions[file.Path] == nil {
				names = append(names, file.Path)
			}
			versions[file.Path] = append(versions[file.Path], file.Before, file.After)
		}
	}
	for _, name := range names {
		first := versions[name][0]
		backup, old := filepath.Join(r.dir, filepath.Base(first)), File{Mode: r.Modes[name]}
		if owner, removed := r.Owners[name]; removed {
			old.Owner = &owner
		}
		where := "--fix made it, so there are no old bytes"
		if first != "" {
			content, _ := os.ReadFile(backup) // the hash tells
			old.Content, where = append([]byte{}, content...), "its old bytes are in "+backup
		}
		switch now, err := r.ledger.Read(name); {
		case err != nil:
			problems = errors.Join(problems, fmt.Errorf("%w; %s", err, where))
		case !slices.Contains(versions[name], now.hash()):
			problems = errors.Join(problems, fmt.Errorf("%s has changed since --fix wrote it; %s", name, where))
		case now.hash() == first:
		case old.hash() != first:
			problems = errors.Join(problems, fmt.Errorf("the backup of %s, %s, is missing or damaged", name, backup))
		default:
			changes, problems = append(changes, Change{name, now, old}), errors.Join(problems, r.ledger.mayWrite(name))
		}
	}
	if problems != nil {
		return nil, errors.Join(problems, errors.New("nothing was changed: put the files back by hand, or take back your own edits and run botscent undo again"))
	}
	return changes, nil
}
