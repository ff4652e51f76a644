// Package files lists and reads a project's files without leaving the project.
package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"botscent/internal/textfile"
)

// MaxSize bounds the memory that one file takes.
const MaxSize = 4 << 20

// Reasons that a file is not read. None holds a path.
var (
	ErrTooLarge   = errors.New("too large to parse")
	ErrNotRegular = errors.New("not a regular file")
	ErrLinkOut    = errors.New("a link that leaves the project")
)

// Tree is one version of a project. Paths are slash paths from its root, which is ".".
type Tree interface {
	// List returns nothing, and no error, for a directory that does not exist.
	List(dir string) ([]Entry, error)
	// Read returns decoded text, or fs.ErrNotExist.
	Read(file string) (string, error)
}

// Entry is one name in a directory.
type Entry struct {
	Name string
	Dir  bool
}

// Disk is the working copy under an absolute path that has no links in it.
type Disk string

// List implements Tree.
func (d Disk) List(dir string) ([]Entry, error) {
	if !d.isDir(dir) {
		return nil, nil
	}
	found, err := os.ReadDir(filepath.Join(string(d), filepath.FromSlash(dir)))
	entries := make([]Entry, len(found))
	for i, entry := range found {
		isLink := entry.Type()&fs.ModeSymlink != 0
		entries[i] = Entry{entry.Name(), entry.IsDir() || isLink && d.isDir(dir+"/"+entry.Name())}
	}
	return entries, WithoutPath(err)
}

// Read implements Tree.
func (d Disk) Read(file string) (string, error) {
	target, err := d.locate(file)
	if err != nil {
		return "", err
	}
	return ReadText(target)
}

func (d Disk) isDir(name string) bool {
	target, err := d.locate(name)
	if err != nil {
		return false
	}
	info, err := os.Stat(target)
	return err == nil && info.IsDir()
}

func (d Disk) locate(name string) (string, error) {
	if !fs.ValidPath(filepath.ToSlash(filepath.Clean(name))) {
		return "", fs.ErrNotExist
	}
	target, err := filepath.EvalSymlinks(filepath.Join(string(d), filepath.FromSlash(name)))
	if errors.Is(err, syscall.ENOTDIR) {
		return "", fs.ErrNotExist
	}
	if err != nil {
		return "", WithoutPath(err)
	}
	if inside, err := filepath.Rel(string(d), target); err != nil || !filepath.IsLocal(inside) {
		return "", ErrLinkOut
	}
	return target, nil
}

// ReadText reads and decodes a regular file of at most MaxSize bytes.
func ReadText(name string) (string, error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return "", WithoutPath(err)
	case !info.Mode().IsRegular():
		return "", ErrNotRegular
	case info.Size() > MaxSize:
		return "", ErrTooLarge
	}
	file, err := open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize))
	return textfile.Decode(data), WithoutPath(err)
}

// open does not block even if the file became a pipe since it was listed.
func open(name string) (*os.File, error) {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return file, WithoutPath(err)
}

// WithoutPath strips the absolute path from an error of the os package.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
