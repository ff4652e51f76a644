package projectscan

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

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
	sparse     bool             // the checkout leaves files out
	submodule  string           // the repository's path in the project, if it is below it
	inner      map[string]*past // by submodule
}

func (p *past) close() {
	if p.repository != nil {
		p.repository.Close()
	}
	for _, inner := range p.inner {
		inner.close()
	}
}

// at returns the same repository at another commit.
func (p *past) at(snapshot *history.Snapshot) *past {
	other := *p
	other.snapshot, other.revision = snapshot, shortCommit(snapshot.Commit)
	return &other
}

// shortCommit returns as much of an id as git needs in a large repository.
func shortCommit(id string) string { return id[:min(len(id), 10)] }

func openPast(ctx context.Context, repository *history.Repository, disk files.Disk, revision string) *past {
	p := &past{repository: repository, disk: disk, revision: revision, inner: map[string]*past{}}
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
		p.sparse = p.err == nil && repository.Sparse()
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
	if known := p.inner[inside]; known != nil {
		return known
	}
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
	inner.submodule, p.inner[inside] = inside, inner
	return inner
}

// nameObjects says how git shows an old file.
func (p *past) nameObjects(old *proxy.Old) {
	if old != nil && old.File != "" {
		old.Object, old.Repository, old.Commit = p.revision+":"+p.snapshot.RepositoryPath(old.File), p.submodule, p.snapshot.Commit
		p.nameObjects(old.Lost)
	}
}

// leftOut returns what a sparse checkout has not put on the disk, by paths from the project.
func (p *past) leftOut(ctx context.Context) (names []string) {
	if !p.sparse {
		return nil
	}
	for _, name := range p.repository.Index(ctx).LeftOut {
		inside, _ := filepath.Rel(string(p.disk), filepath.Join(p.repository.Root, name))
		names = append(names, filepath.ToSlash(inside))
	}
	return names
}

// whole fills in, from HEAD, the files that a sparse checkout leaves out: they are not deleted.
func (p *past) whole(ctx context.Context, working files.Tree) files.Tree {
	if !p.sparse {
		return working
	}
	committed, err := p.repository.Snapshot(ctx, p.head, string(p.disk))
	if err != nil {
		return working
	}
	return sparseCopy{working, committed, p.repository.Index(ctx)}
}

type sparseCopy struct {
	working files.Tree
	head    *history.Snapshot
	index   *history.Index
}

func (s sparseCopy) List(dir string) ([]files.Entry, error) {
	entries, err := s.working.List(dir)
	committed, _ := s.head.List(dir)
	for _, entry := range committed {
		if !slices.Contains(entries, entry) && s.index.LeavesOut(s.head.RepositoryPath(path.Join(dir, entry.Name))) {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

func (s sparseCopy) Read(file string) (string, error) {
	text, err := s.working.Read(file)
	if errors.Is(err, fs.ErrNotExist) && s.index.LeavesOut(s.head.RepositoryPath(file)) {
		return s.head.Read(file)
	}
	return text, err
}
