// Package history reads a git repository's committed files. It uses go-git, and
// the git program for what go-git cannot read. It never writes and never fetches.
//
// repository.go finds a repository and chooses between the two: library.go is go-git, and program.go
// and batch.go the program. snapshot.go reads the files of one commit, and index.go what is tracked.
package history

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"botscent/internal/base/limit"
	"botscent/projectscan/internal/files"
)

// Why a revision has no commit. Every other error means that history is unreadable.
var (
	ErrNoCommit        = errors.New("the repository has no commit yet")
	ErrUnknownRevision = errors.New("unknown revision")
)

// ErrForbidden is history that is there, and not ours to read.
var ErrForbidden = errors.New("this user may not read all of .git")

var (
	errNoGitDir      = errors.New(".git does not lead to a repository")
	errBrokenHead    = errors.New("HEAD does not lead to a commit")
	errMissingObject = errors.New("a git object is missing or damaged")
	errNeedsProgram  = errors.New("reading it needs the git program, which is not on PATH")
)

// Repository is a working tree and its history. It is not safe for concurrent use.
type Repository struct {
	Root      string // the top of the working tree
	gitDir    string
	commonDir string // differs from gitDir in a linked worktree
	opening   sync.Once
	library   *library
	batch     *batch
	index     *Index
}

// Close ends what reading has opened.
func (r *Repository) Close() {
	if r.library != nil {
		r.library.close()
	}
	if r.batch != nil {
		r.batch.close()
	}
}

// Find returns the repository that holds dir, or nil. dir is absolute and has no links in it.
func Find(dir string) *Repository {
	for ; ; dir = filepath.Dir(dir) {
		if gitDir, ok := gitDirOf(dir); ok {
			repository := &Repository{Root: dir, gitDir: gitDir, commonDir: gitDir}
			if common, err := files.ReadText(filepath.Join(gitDir, "commondir")); err == nil {
				repository.commonDir = relativeTo(gitDir, common)
			}
			return repository
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
	}
}

// gitDirOf accepts a damaged .git too: it must read as unreadable, not as absent.
func gitDirOf(dir string) (string, bool) {
	dotGit := filepath.Join(dir, ".git")
	if !exists(dotGit) {
		return "", false
	}
	if info, err := os.Stat(dotGit); err == nil && info.IsDir() {
		entries, err := os.ReadDir(dotGit)
		return dotGit, err != nil || len(entries) > 0
	}
	text, _ := files.ReadText(dotGit)
	if target, ok := strings.CutPrefix(text, "gitdir:"); ok {
		return relativeTo(dir, target), true
	}
	return dotGit, true
}

func relativeTo(dir, name string) string {
	name = filepath.FromSlash(strings.TrimSpace(name))
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// ExcludeFile returns the path of the repository's own ignore file.
func (r *Repository) ExcludeFile() string { return filepath.Join(r.commonDir, "info", "exclude") }

// Shallow reports whether the clone lacks older commits.
func (r *Repository) Shallow() bool { return exists(filepath.Join(r.commonDir, "shallow")) }

// Partial reports whether the clone was made with a filter, and so lacks objects that its remote has.
func (r *Repository) Partial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.commonDir, "objects", "pack"))
	return slices.ContainsFunc(packs, func(pack fs.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}

// Sparse reports whether the working tree leaves out committed directories.
func (r *Repository) Sparse() bool { return r.setting("core", "sparseCheckout") == "true" }

func (r *Repository) setting(section, key string) string {
	for _, file := range []string{filepath.Join(r.gitDir, "config.worktree"), filepath.Join(r.commonDir, "config")} {
		text, _ := files.ReadText(file)
		settings := config.New()
		// What was read before a line that go-git rejects still holds.
		_ = config.NewDecoder(strings.NewReader(text)).Decode(settings)
		if value := settings.Section(section).Option(key); value != "" {
			return strings.ToLower(value)
		}
	}
	return ""
}

func (r *Repository) usesReftable() bool { return exists(filepath.Join(r.commonDir, "reftable")) }

// goGit returns nil for a format that go-git would misread.
func (r *Repository) goGit() *library {
	r.opening.Do(func() {
		if !r.usesReftable() && slices.Contains([]string{"", "sha1"}, r.setting("extensions", "objectFormat")) {
			r.library = openLibrary(r.gitDir, r.commonDir)
		}
	})
	return r.library
}

// Resolve returns the id of the commit that revision names.
func (r *Repository) Resolve(ctx context.Context, revision string) (string, error) {
	id, err := r.resolve(ctx, revision)
	return id, r.explain(err)
}

// explain tells a lack of permission from damage, which both readers report alike.
func (r *Repository) explain(err error) error {
	if err == nil || limit.Is(err) {
		return err
	}
	for _, pattern := range []string{".", "HEAD", "packed-refs", "refs", "refs/heads", "refs/heads/*", "objects", "objects/*", "objects/pack/*"} {
		names, _ := fs.Glob(os.DirFS(r.commonDir), pattern)
		for _, name := range append(names, pattern) {
			if mayNotOpen(filepath.Join(r.commonDir, name)) {
				return ErrForbidden
			}
		}
	}
	return err
}

func mayNotOpen(name string) bool {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

func (r *Repository) resolve(ctx context.Context, revision string) (string, error) {
	if _, err := files.ReadText(filepath.Join(r.gitDir, "HEAD")); err != nil {
		return "", errNoGitDir
	}
	id, err := r.lookUp(ctx, revision)
	switch {
	case err == nil:
		return id, nil
	case revision != "HEAD":
		return "", err
	case r.unborn(errors.Is(err, ErrUnknownRevision)):
		return "", ErrNoCommit
	case errors.Is(err, ErrUnknownRevision):
		return "", errBrokenHead
	}
	return "", err
}

// lookUp believes the git program where it finds the commit, or knows the name to be wrong.
func (r *Repository) lookUp(ctx context.Context, revision string) (string, error) {
	if r.goGit() == nil {
		return program(r.Root).resolve(ctx, revision)
	}
	id, libraryErr := r.library.resolve(revision, r.Shallow())
	if libraryErr == nil {
		return id, nil
	}
	id, err := program(r.Root).resolve(ctx, revision)
	if err == nil || errors.Is(err, ErrUnknownRevision) && !errors.Is(libraryErr, errMissingObject) {
		return id, err
	}
	return "", libraryErr
}

// unborn tells a branch that never had a commit from one whose ref was lost.
// Both libraries report the two alike, so this looks at the files.
func (r *Repository) unborn(headIsUnknown bool) bool {
	if r.usesReftable() {
		return headIsUnknown
	}
	head, _ := files.ReadText(filepath.Join(r.gitDir, "HEAD"))
	branch, ok := strings.CutPrefix(strings.TrimSpace(head), "ref: ")
	// git makes refs/ along with the repository, so its absence is damage.
	if !ok || !exists(filepath.Join(r.commonDir, "refs")) {
		return false
	}
	for _, trace := range []string{branch, "logs/" + branch} {
		if _, err := os.Lstat(filepath.Join(r.commonDir, trace)); !errors.Is(err, fs.ErrNotExist) {
			return false
		}
	}
	packed, err := files.ReadText(filepath.Join(r.commonDir, "packed-refs"))
	return errors.Is(err, fs.ErrNotExist) || err == nil && !strings.Contains(packed, " "+branch+"\n")
}

// object returns the content of the object of this kind ("commit", "tree" or "blob").
func (r *Repository) object(ctx context.Context, kind, id string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if library := r.goGit(); library != nil {
		found, data, err := library.object(id)
		if found == kind || errors.Is(err, files.ErrTooLarge) {
			return data, err
		}
	}
	data, err := r.fromProgram(ctx, kind, id)
	return data, r.explain(err)
}

func (r *Repository) fromProgram(ctx context.Context, kind, id string) (data []byte, err error) {
	if r.batch == nil {
		if r.batch, err = program(r.Root).startBatch(ctx); err != nil {
			return nil, err
		}
	}
	if data, err = r.batch.object(kind, id); err != nil {
		r.batch.close()
		r.batch = nil
	}
	return data, err
}
