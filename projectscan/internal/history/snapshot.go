package history

import (
	"bytes"
	"context"
	"encoding/hex"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"botscent/internal/textfile"
	"botscent/projectscan/internal/files"
)

// Modes of a tree's entries.
const (
	modeDir       = "40000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

const maxLinkHops = 8

type treeEntry struct{ mode, name, id string }

// Snapshot is a project as one commit has it. It implements files.Tree, and
// keeps a file that was not there apart from an object that cannot be read.
type Snapshot struct {
	ctx        context.Context
	repository *Repository
	project    string // absolute; in the repository, or above it when that is a submodule
	root       treeEntry
	trees      map[string][]treeEntry
}

// Snapshot returns the files of commit, by their paths from the directory project.
func (r *Repository) Snapshot(ctx context.Context, commit, project string) (*Snapshot, error) {
	data, err := r.object(ctx, "commit", commit)
	if err != nil {
		return nil, err
	}
	tree := headers(data, "tree")
	if len(tree) != 1 {
		return nil, errMissingObject
	}
	return &Snapshot{ctx, r, project, treeEntry{mode: modeDir, id: tree[0]}, map[string][]treeEntry{}}, nil
}

// FromTop returns the same files by their paths from the top of the repository.
func (s *Snapshot) FromTop() *Snapshot {
	top := *s
	top.project = s.repository.Root
	return &top
}

// RepositoryPath returns a project path as git names it.
func (s *Snapshot) RepositoryPath(name string) string {
	inside, _ := filepath.Rel(s.repository.Root, filepath.Join(s.project, filepath.FromSlash(name)))
	return filepath.ToSlash(inside)
}

// Submodule returns the commit that is recorded for the submodule at dir, or "".
func (s *Snapshot) Submodule(dir string) (string, error) {
	entry, err := s.find(s.RepositoryPath(dir), 0)
	if entry.mode != modeSubmodule {
		return "", err
	}
	return entry.id, nil
}

// List implements files.Tree.
func (s *Snapshot) List(dir string) ([]files.Entry, error) {
	found, err := s.find(s.RepositoryPath(dir), 0)
	if found.mode != modeDir {
		return nil, err
	}
	children, err := s.children(found)
	entries := make([]files.Entry, len(children))
	for i, child := range children {
		entries[i] = files.Entry{Name: child.name, Dir: child.mode == modeDir || child.mode == modeSubmodule}
	}
	return entries, err
}

// Read implements files.Tree.
func (s *Snapshot) Read(file string) (string, error) {
	found, err := s.find(s.RepositoryPath(file), 0)
	switch {
	case err != nil:
		return "", err
	case found.mode == "" || found.mode == modeDir || found.mode == modeSubmodule:
		return "", fs.ErrNotExist
	}
	data, err := s.repository.object(s.ctx, "blob", found.id)
	return textfile.Decode(data), err
}

// find returns the zero entry for a path that the commit does not have.
func (s *Snapshot) find(name string, hops int) (treeEntry, error) {
	if name == "." {
		return s.root, nil
	}
	if !fs.ValidPath(name) || hops > maxLinkHops {
		return treeEntry{}, nil
	}
	parent, err := s.find(path.Dir(name), hops)
	if parent.mode != modeDir {
		return treeEntry{}, err
	}
	children, err := s.children(parent)
	entry := childNamed(children, path.Base(name))
	if entry.mode != modeLink {
		return entry, err
	}
	target, err := s.repository.object(s.ctx, "blob", entry.id)
	if err != nil || path.IsAbs(string(target)) {
		return treeEntry{}, err
	}
	return s.find(path.Join(path.Dir(name), string(target)), hops+1)
}

// childNamed falls back to another case, which on macOS and Windows is the same file.
func childNamed(children []treeEntry, name string) treeEntry {
	i := slices.IndexFunc(children, func(child treeEntry) bool { return child.name == name })
	if i < 0 {
		i = slices.IndexFunc(children, func(child treeEntry) bool { return strings.EqualFold(child.name, name) })
	}
	if i < 0 {
		return treeEntry{}
	}
	return children[i]
}

// children decodes a tree itself, because go-git's decoder knows one length of id.
func (s *Snapshot) children(tree treeEntry) ([]treeEntry, error) {
	if entries, ok := s.trees[tree.id]; ok {
		return entries, nil
	}
	data, err := s.repository.object(s.ctx, "tree", tree.id)
	if err != nil {
		return nil, err
	}
	var entries []treeEntry
	for idLength := len(tree.id) / 2; len(data) > 0; {
		head, rest, ok := bytes.Cut(data, []byte{0})
		if !ok || len(rest) < idLength {
			return nil, errMissingObject
		}
		mode, name, _ := strings.Cut(string(head), " ")
		entries = append(entries, treeEntry{strings.TrimPrefix(mode, "0"), name, hex.EncodeToString(rest[:idLength])})
		data = rest[idLength:]
	}
	s.trees[tree.id] = entries
	return entries, nil
}
