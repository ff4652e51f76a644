package ledger

import (
	"botscent/internal/base/safefile"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// The store knows a project by its path, so the runs of one that was moved lie in another ledger.
// Equal content proves nothing here: a copy has it, and so has any project with the same install.

// birth tells a file or folder from every other, a later one with its inode included. A rename
// keeps it. It is zero where the system does not tell.
type birth struct {
	Inode uint64 `json:"inode"`
	// Time is in nanoseconds since the epoch.
	Time int64 `json:"time"`
}

// home is the project that a run belongs to.
type home struct {
	Path  string `json:"path"`
	Birth birth  `json:"birth,omitzero"`
}

func (l *Ledger) home() home { return home{l.project, birthOf(l.project)} }

// isVacated reports whether the project is no longer at its path, where another folder may be by now.
func (h home) isVacated() bool {
	_, err := os.Stat(h.Path)
	return os.IsNotExist(err) || err == nil && birthOf(h.Path) != h.Birth
}

// others returns the runs of each other project in the store.
func (l *Ledger) others() (others [][]*Run) {
	projects := filepath.Dir(filepath.Dir(l.dir))
	dirs, _ := fs.Glob(os.DirFS(projects), "*/"+folderName)
	for _, dir := range dirs {
		if other := (Ledger{dir: filepath.Join(projects, dir)}); other.dir != l.dir {
			runs, _ := other.runs()
			others = append(others, runs)
		}
	}
	return others
}

// leftBehind returns the runs that were made in this project when it had another path, oldest first.
func (l *Ledger) leftBehind() (left []*Run) {
	here := l.home()
	for _, runs := range l.others() {
		var former []home
		for _, run := range runs {
			if run.hasMovedTo(here) {
				former = append(former, run.Home, home{}) // the runs of 0.2.0 before it come along
			}
		}
		left = append(left, slices.DeleteFunc(runs, func(run *Run) bool { return !slices.Contains(former, run.Home) })...)
	}
	return left
}

func (r *Run) hasMovedTo(here home) bool {
	if r.Home == (home{}) {
		return r.madeAFileIn(here.Path)
	}
	// A move to another disk makes new files, and keeps their times.
	isHere := r.Home.Birth != birth{} && r.Home.Birth == here.Birth
	for name, written := range r.Written {
		isHere = isHere || safefile.Modified(filepath.Join(here.Path, name)).UnixNano() == written
	}
	return isHere && r.Home.isVacated()
}

// madeAFileIn is for a run of 0.2.0, which noted no home: a file with its content was born while it ran.
func (r *Run) madeAFileIn(project string) bool {
	began, ended := birthOf(r.dir).Time, safefile.Modified(filepath.Join(r.dir, runFile)).UnixNano()
	return slices.ContainsFunc(r.filesAsWrittenIn(project), func(name string) bool {
		born := birthOf(filepath.Join(project, name)).Time
		return began != 0 && began <= born && born <= ended
	})
}

func (r *Run) filesAsWrittenIn(project string) (names []string) {
	for _, row := range r.Rows {
		for _, file := range row.Files {
			if now, _ := (&Ledger{project: project}).Read(file.Path); file.After != "" && now.hash() == file.After {
				names = append(names, file.Path)
			}
		}
	}
	return names
}

// takeOver moves the runs that were left behind into this ledger. Call it with the lock held.
func (l *Ledger) takeOver() error {
	for _, run := range l.leftBehind() {
		dir := l.nextDir()
		if err := os.Rename(run.dir, dir); err != nil {
			return err
		}
		run.ledger, run.dir = l, dir
		if err := run.save(); err != nil {
			return err
		}
	}
	return nil
}

// nothingToUndo points to a run that may be this project's, though nothing proves it.
func (l *Ledger) nothingToUndo() error {
	for _, run := range slices.Backward(slices.Concat(l.others()...)) {
		if !run.isUndone() && run.filesAsWrittenIn(l.project) != nil {
			return fmt.Errorf("%w\nA --fix in another folder wrote the same code. If this is a copy of that project, run botscent undo there, or take the old bytes from %s", ErrNothingToUndo, run.dir)
		}
	}
	return ErrNothingToUndo
}
