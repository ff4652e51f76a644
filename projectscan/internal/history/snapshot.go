package history

import (
	"context"
	"encoding/hex"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"botscent/internal/base/textfile"
	"botscent/projectscan/internal/files"
)

// Modes of a tree's entries.
const (
	modeDir       = "40000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

const maxLinkHops = 8

// treeEntry holds slices of its tree's content, so that a trace decodes thousands of trees quickly.
type treeEntry struct{ mode, name, rawID string }

func (e treeEntry) id() string { return hex.EncodeToString([]byte(e.rawID)) }

// Snapshot is a project as one commit has it. It implements files.Tree, and
// keeps a file that was not there apart from an object that cannot be read.
type Snapshot struct {
	// Commit is the id, and Parents those of the commits before it.
	Commit  string
	Parents []string

	ctx          context.Context
	repository   *Repository
	project      string // absolute; in the repository, or above it when that is a submodule
	root         treeEntry
	trees, known map[string][]treeEntry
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
	rawID, _ := hex.DecodeString(tree[0]) // a bad id leads to no object
	snapshot := &Snapshot{
		Commit: commit, Parents: headers(data, "parent"),
		ctx: ctx, repository: r, project: project, root: treeEntry{mode: modeDir, rawID: string(rawID)}, trees: map[string][]treeEntry{},
	}
	return snapshot, nil
}

// Parent returns the project at one of the snapshot's Parents. The two share the trees that are the same.
func (s *Snapshot) Parent(commit string) (*Snapshot, error) {
	parent, err := s.repository.Snapshot(s.ctx, commit, s.project)
	if err == nil {
		parent.known = s.trees
	}
	return parent, err
}

// Fingerprint is equal for two commits in which the files of dir whose names start with one of stems are the same.
func (s *Snapshot) Fingerprint(dir string, stems []string) (fingerprint string, err error) {
	found, err := s.find(s.RepositoryPath(dir), 0)
	if found.mode != modeDir {
		return "", err
	}
	children, err := s.children(found)
	for _, child := range children {
		if slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(child.name, stem) }) {
			fingerprint += child.name + "\x00" + child.rawID
		}
	}
	return fingerprint, err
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
	return entry.id(), nil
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
	data, err := s.Bytes(file)
	return textfile.Decode(data), err
}

// Bytes returns a file as it was committed.
func (s *Snapshot) Bytes(file string) ([]byte, error) {
	found, err := s.find(s.RepositoryPath(file), 0)
	switch {
	case err != nil:
		return nil, err
	case found.mode == "" || found.mode == modeDir || found.mode == modeSubmodule:
		return nil, fs.ErrNotExist
	}
	return s.repository.object(s.ctx, "blob", found.id())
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
	target, err := s.repository.object(s.ctx, "blob", entry.id())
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
	for _, decoded := range []map[string][]treeEntry{s.trees, s.known} {
		if entries, ok := decoded[tree.rawID]; ok {
			s.trees[tree.rawID] = entries
			return entries, nil
		}
	}
	data, err := s.repository.object(s.ctx, "tree", tree.id())
	if err != nil {
		return nil, err
	}
	var entries []treeEntry
	for content, idLength := string(data), len(tree.rawID); content != ""; {
		head, rest, ok := strings.Cut(content, "\x00")
		if !ok || len(rest) < idLength {
			return nil, errMissingObject
		}
		mode, name, _ := strings.Cut(head, " ")
		entries = append(entries, treeEntry{strings.TrimPrefix(mode, "0"), name, rest[:idLength]})
		content = rest[idLength:]
	}
	s.trees[tree.rawID] = entries
	return entries, nil
}
