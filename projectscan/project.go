// Package projectscan reads a project on disk: its frameworks, its imports of
// Botscent, and what became of its proxy since a base revision. It returns facts,
// never outcomes, and it neither writes nor fetches.
//
// It is given the frameworks (framework.go), finds the packages (packages.go, surroundings.go), and shows
// each framework a package's files (folder.go) and scripts (command.go). scan.go is the order of the work.
// past.go, trace.go and moves.go read git, proxies.go compares with it, and proofs.go answers what a
// repair asks before it writes.
package projectscan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"botscent/internal/base/safefile"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/history"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/internal/manifest"
)

const head = "HEAD"

// Project is a directory that can be scanned.
type Project struct {
	*Scanner
	dir  string
	disk files.Disk
	base string
	// traces says that no base was named, so the commit of the install is looked for.
	traces bool
	// changed is nil, or the files to read in place of the disk's.
	changed Changes
}

// Changes has the new content of files, which is nil for one that is gone.
type Changes map[string][]byte

// With returns the project as it would be after these changes.
func (p *Project) With(changes Changes) *Project {
	changed := *p
	changed.changed = Changes{}
	maps.Copy(changed.changed, p.changed)
	maps.Copy(changed.changed, changes)
	return &changed
}

// Root returns the project's absolute path, without links.
func (p *Project) Root() string { return string(p.disk) }

func (p *Project) tree() files.Tree { return files.Overlay{Under: p.disk, Changed: p.changed} }

// IsProject reports whether dir looks like a project, so that it is scanned without being named.
func (s *Scanner) IsProject(dir string) bool {
	root, err := resolveDir(dir)
	return err == nil && s.isProject(root)
}

// HoldsProjects reports whether dir is the top of a repository with a project in one of its folders, such as backend.
func (s *Scanner) HoldsProjects(dir string) bool {
	root, err := resolveDir(dir)
	if err != nil {
		return false
	}
	if _, err := os.Lstat(filepath.Join(string(root), ".git")); err != nil {
		return false
	}
	if home, _ := os.UserHomeDir(); home == string(root) { // a repository of settings, around unrelated projects
		return false
	}
	entries, _ := root.List(".")
	for _, entry := range entries {
		if entry.Dir && !strings.HasPrefix(entry.Name, ".") && s.isProject(files.Disk(filepath.Join(string(root), entry.Name))) {
			return true
		}
	}
	return false
}

// OpenError is the error of Open. It says what is wrong; the caller knows how the user can change it.
type OpenError struct {
	Fault OpenFault
	error
}

// OpenFault is why a project cannot be opened.
type OpenFault int

// The faults.
const (
	BadFolder OpenFault = iota
	BaseWithoutRepository
	UnknownBase
	BaseBeyondShallowClone
)

// Open checks dir and base quickly; base "" means HEAD, and the commit of the install. Its error is an *OpenError.
func (s *Scanner) Open(ctx context.Context, dir, base string) (*Project, error) {
	root, err := resolveDir(dir)
	if err != nil {
		return nil, &OpenError{BadFolder, fmt.Errorf("the project folder %s: %w", shortName(dir), err)}
	}
	if base != "" && base != head {
		if err := checkBase(ctx, root, base); err != nil {
			return nil, err
		}
	}
	return &Project{Scanner: s, dir: dir, disk: root, base: cmp.Or(base, head), traces: base == ""}, nil
}

// Dir returns the project's directory as it was given.
func (p *Project) Dir() string { return p.dir }

// Identity is equal for two Projects whose scans would be.
type Identity struct {
	root, base string
	traces     bool
}

// Identity returns what the project was opened with, links resolved.
func (p *Project) Identity() Identity { return Identity{string(p.disk), p.base, p.traces} }

// Head returns the project's commit id without a scan, or "" if it has none.
func (p *Project) Head(ctx context.Context) string {
	past := openPast(ctx, history.Find(string(p.disk)), p.disk, head)
	defer past.close()
	return past.head
}

// Repository returns the top of the working tree that holds the project, or "".
func (p *Project) Repository() string {
	if repository := history.Find(string(p.disk)); repository != nil {
		return repository.Root
	}
	return ""
}

func resolveDir(dir string) (files.Disk, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("no such directory")
	}
	if err != nil {
		return "", safefile.WithoutPath(err)
	}
	if info, err := os.Stat(absolute); err != nil || !info.IsDir() {
		return "", errors.New("not a directory")
	}
	return files.Disk(absolute), nil
}

// shortName keeps the layout of the user's disk out of logs that get shared.
func shortName(dir string) string {
	if filepath.IsAbs(dir) {
		return filepath.Join("...", filepath.Base(dir))
	}
	return dir
}

// isProject accepts a broken Python manifest that mentions the library, so that the scan can say that it is broken.
func (s *Scanner) isProject(disk files.Disk) bool {
	var marks []string
	for _, dir := range []string{".", "requirements"} {
		entries, _ := disk.List(dir)
		for _, entry := range entries {
			switch file := path.Join(dir, entry.Name); {
			case entry.Dir || !s.marksPackage(file):
			case dir == "." && manifest.Is(file) && !manifest.IsPython(file):
				return true
			default:
				marks = append(marks, file)
			}
		}
	}
	root := readPackages(disk, marks)["."]
	_, required := root.python[imports.Library]
	return required || s.serves(root) || slices.ContainsFunc(root.broken, func(broken FileProblem) bool {
		text, _ := disk.Read(broken.File)
		return strings.Contains(strings.ToLower(text), imports.Library)
	})
}

// checkBase leaves unreadable history to the scan: that is no mistake of the user's.
func checkBase(ctx context.Context, root files.Disk, base string) error {
	repository := history.Find(string(root))
	if repository == nil {
		return &OpenError{BaseWithoutRepository, fmt.Errorf("the base %s: the project is not in a git repository", base)}
	}
	defer repository.Close()
	if _, err := repository.Resolve(ctx, base); !errors.Is(err, history.ErrUnknownRevision) {
		return nil
	}
	if _, err := repository.Resolve(ctx, head); err != nil && !errors.Is(err, history.ErrNoCommit) {
		return nil
	}
	if repository.Shallow() {
		return &OpenError{BaseBeyondShallowClone, fmt.Errorf("the base %s: this shallow clone has no such revision", base)}
	}
	return &OpenError{UnknownBase, fmt.Errorf("the base %s: the repository has no such revision", base)}
}
