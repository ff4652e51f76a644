// Package projectscan reads a project on disk: its frameworks, its imports of
// Botscent, and what became of its proxy since a base revision. It returns facts,
// never outcomes, and it neither writes nor fetches.
package projectscan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/history"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/internal/manifest"
)

const head = "HEAD"

// Project is a directory that can be scanned.
type Project struct {
	dir  string
	disk files.Disk
	base string
}

// Open checks dir and base quickly. dir "" means the current directory if it is a
// project; otherwise Open returns nil, nil, or an error when given a base. base "" means HEAD.
// Every error is a usage error that names the next step.
func Open(ctx context.Context, dir, base string) (*Project, error) {
	root, err := resolveDir(cmp.Or(dir, "."))
	if dir == "" && (err != nil || !isProject(root)) {
		if base != "" {
			return nil, errors.New("--base has no project to compare: run the check in the project's folder, or name it with --project")
		}
		return nil, nil // a current directory that cannot be read is no project
	}
	if err != nil {
		return nil, fmt.Errorf("the project folder %s: %w; name the folder that holds package.json or pyproject.toml", shortName(dir), err)
	}
	if base != "" && base != head {
		if err := checkBase(ctx, root, base); err != nil {
			return nil, err
		}
	}
	return &Project{dir: cmp.Or(dir, "."), disk: root, base: cmp.Or(base, head)}, nil
}

// Dir returns the project's directory as it was given.
func (p *Project) Dir() string { return p.dir }

func resolveDir(dir string) (files.Disk, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("no such directory")
	}
	if err != nil {
		return "", files.WithoutPath(err)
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

func isProject(disk files.Disk) bool {
	for _, dir := range []string{".", "requirements"} {
		entries, _ := disk.List(dir)
		for _, entry := range entries {
			file := path.Join(dir, entry.Name)
			if !entry.Dir && (file == manifest.PackageJSON || file == manifest.PnpmWorkspace || namesLibrary(disk, file)) {
				return true
			}
		}
	}
	return false
}

// namesLibrary accepts a mention in a broken manifest, so that the scan can say that it is broken.
func namesLibrary(disk files.Disk, file string) bool {
	if !manifest.IsPython(file) {
		return false
	}
	text, _ := disk.Read(file)
	if !strings.Contains(strings.ToLower(text), imports.Library) {
		return false
	}
	declared, err := manifest.Parse(file, text)
	_, named := declared.Dependencies[imports.Library]
	return named || err != nil
}

// checkBase leaves unreadable history to the scan: that is no mistake of the user's.
func checkBase(ctx context.Context, root files.Disk, base string) error {
	repository := history.Find(string(root))
	if repository == nil {
		return fmt.Errorf("--base %s: the project is not in a git repository; check it out with git, or leave out --base", base)
	}
	if _, err := repository.Resolve(ctx, base); !errors.Is(err, history.ErrUnknownRevision) {
		return nil
	}
	if _, err := repository.Resolve(ctx, head); err != nil && !errors.Is(err, history.ErrNoCommit) {
		return nil
	}
	if repository.Shallow() {
		return fmt.Errorf("--base %s: this shallow clone has no such revision; fetch more with `git fetch --unshallow` "+
			"(in GitHub Actions, give actions/checkout `fetch-depth: 0`)", base)
	}
	return fmt.Errorf("--base %s: the repository has no such revision; name a branch, tag or commit that `git log` shows, or `git fetch` it first", base)
}
