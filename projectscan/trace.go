package projectscan

import (
	"errors"
	"path"
	"slices"

	"botscent/internal/base/script"
)

// maxTraced commits take a few seconds.
const maxTraced = 100_000

// Why a trace ends before the install.
var (
	ErrShallow = errors.New("the clone is too shallow")
	ErrPartial = errors.New("the clone is partial, and lacks the old files")
	errTooLong = errors.New("the install is more than 100,000 commits back")
)

// moment is a package at one commit.
type moment struct {
	*past
	dir string
}

// arrival is a commit that has Botscent in a file, with a parent that has not.
type arrival struct{ commit, before moment }

// trace follows one of a package's files back to where Botscent came into it.
type trace struct {
	// stems start the names that the file can have, in the package's root or src/.
	stems []string
	// uses also returns other files that its answer rests on.
	uses func(moment) (uses bool, read []string, err error)
}

// arrivals returns the install first, then the merges that brought it to a line of history without it.
// It reads trees alone, except where the file changes.
func (t trace) arrivals(from moment) (found []arrival, err error) {
	uses, read, err := t.uses(from)
	for steps := 0; uses && err == nil; steps++ {
		if steps == maxTraced {
			return nil, errTooLong
		}
		var without []arrival
		if from, read, without, err = t.back(from, read); from.past == nil {
			return append(without, found...), err
		}
		found = append(found, without...)
	}
	return nil, err
}

// untraced notes a file whose install could not be found.
func (s *scan) untraced(f *Folder, file string, err error) {
	if !errors.Is(err, ErrShallow) && !errors.Is(err, errTooLong) && f.base.repository.Partial() {
		err = ErrPartial
	}
	s.Untraced = append(s.Untraced, UntracedFile{File: file, IsHook: file == f.Hook, Reason: err})
}

// back returns a parent that has Botscent too, if there is one, and the parents that have not.
func (t trace) back(commit moment, read []string) (next moment, nextRead []string, without []arrival, err error) {
	own, err := t.fingerprint(commit, read)
	if err != nil {
		return moment{}, nil, nil, err
	}
	var changed []moment
	for _, id := range commit.snapshot.Parents {
		snapshot, err := commit.snapshot.Parent(id)
		if err != nil && commit.repository.Shallow() {
			err = ErrShallow
		}
		if err != nil {
			return moment{}, nil, nil, err
		}
		parent := moment{commit.at(snapshot), commit.dir}
		if theirs, err := t.fingerprint(parent, read); err != nil || theirs != own {
			changed = append(changed, moment{parent.past, parent.formerDir(commit.snapshot, commit.dir)})
		} else if next.past == nil {
			next, nextRead = parent, read
		}
	}
	for _, parent := range changed {
		switch uses, theirs, err := t.uses(parent); {
		case err != nil && next.past == nil:
			return moment{}, nil, nil, err
		case err != nil:
		case !uses:
			without = append(without, arrival{commit, parent})
		case next.past == nil:
			next, nextRead = parent, theirs
		}
	}
	return next, nextRead, without, nil
}

func (t trace) fingerprint(at moment, read []string) (whole string, err error) {
	add := func(dir string, stems ...string) {
		part, partErr := at.snapshot.Fingerprint(dir, stems)
		whole, err = whole+part+"\n", errors.Join(err, partErr)
	}
	add(at.dir, t.stems...)
	add(path.Join(at.dir, "src"), t.stems...)
	for _, file := range read {
		if !slices.Contains(t.stems, script.Stem(file)) {
			add(path.Dir(file), path.Base(file))
		}
	}
	return whole, err
}
