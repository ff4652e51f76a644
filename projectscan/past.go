package projectscan

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/history"
	"botscent/projectscan/proxy"
)

// past is the project at the base, as one repository has it.
type past struct {
	repository *history.Repository // nil if there is none
	disk       files.Disk
	history    History
	head       string
	revision   string
	snapshot   *history.Snapshot // nil if there is no commit, or err is set
	err        error
	submodule  string // the repository's path in the project, if it is below it
}

func openPast(ctx context.Context, repository *history.Repository, disk files.Disk, revision string) *past {
	p := &past{repository: repository, disk: disk, revision: revision}
	if repository == nil {
		return p
	}
	p.head, p.err = repository.Resolve(ctx, head)
	commit := p.head
	if revision != head {
		commit, p.err = repository.Resolve(ctx, revision)
	}
	if errors.Is(p.err, history.ErrNoCommit) {
		p.history, p.err = NoCommit, nil
		return p
	}
	p.history = Committed
	if p.err == nil {
		p.snapshot, p.err = repository.Snapshot(ctx, commit, string(disk))
	}
	return p
}

// of returns the past of the package in dir. One in a submodule is compared with
// the commit that the base records for it, and one in a repository of its own with its HEAD.
func (p *past) of(ctx context.Context, dir string) *past {
	own := history.Find(filepath.Join(string(p.disk), dir))
	if own == nil || p.repository != nil && own.Root == p.repository.Root {
		return p
	}
	inside, _ := filepath.Rel(string(p.disk), own.Root)
	inside = filepath.ToSlash(inside)
	outer := p.of(ctx, path.Dir(inside))
	if outer.err != nil {
		return outer
	}
	revision := head
	if outer.snapshot != nil {
		recorded, err := outer.snapshot.Submodule(inside)
		if err != nil {
			return &past{err: err}
		}
		if recorded != "" {
			revision = recorded
		} else if entries, _ := outer.snapshot.List(inside); len(entries) > 0 {
			return outer
		}
	}
	inner := openPast(ctx, own, p.disk, revision)
	inner.submodule = inside
	return inner
}

// nameObjects says how git shows the old proxy.
func (p *past) nameObjects(old *proxy.Old) {
	object := func(file string) string {
		if file == "" {
			return ""
		}
		return p.revision + ":" + p.snapshot.RepositoryPath(file)
	}
	old.Object, old.LostObject, old.Repository = object(old.File), object(old.LostFile), p.submodule
}

// workingCopy fills in, from the base, the directories that a sparse checkout leaves out: they are not deleted.
func (p *past) workingCopy(disk files.Disk) files.Tree {
	if p.snapshot != nil && p.repository.Sparse() {
		return sparseCopy{disk, p.snapshot}
	}
	return disk
}

type sparseCopy struct {
	disk files.Disk
	base files.Tree
}

func (s sparseCopy) holder(dir string) files.Tree {
	if _, err := os.Lstat(filepath.Join(string(s.disk), dir)); errors.Is(err, fs.ErrNotExist) && fs.ValidPath(dir) {
		return s.base
	}
	return s.disk
}

func (s sparseCopy) List(dir string) ([]files.Entry, error) { return s.holder(dir).List(dir) }
func (s sparseCopy) Read(file string) (string, error)       { return s.holder(path.Dir(file)).Read(file) }
