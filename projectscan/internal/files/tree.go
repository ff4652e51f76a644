// Package files lists and reads a project's files without leaving the project.
//
// tree.go reads the disk, and overlay.go the disk with edits. walk.go visits every file that ignore.go
// does not hide, and search.go looks for a word in them.
package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"botscent/internal/base/limit"
	"botscent/internal/base/safefile"
	"botscent/internal/base/script"
	"botscent/internal/base/textfile"
)

// MaxSize bounds the memory that one file takes.
const MaxSize = 4 << 20

// Reasons that a file is not read. None holds a path.
var (
	ErrTooLarge   = limit.Error("larger than the 4 MiB that the scan reads")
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

// Source returns the JavaScript or TypeScript file of this stem among a directory's entries, or "".
func Source(dir string, entries []Entry, stem string) string {
	for _, extension := range script.Extensions() {
		if slices.Contains(entries, Entry{Name: stem + extension}) {
			return path.Join(dir, stem+extension)
		}
	}
	return ""
}

// Disk is the working copy under an absolute path that has no links in it.
type Disk string

// List implements Tree.
func (d Disk) List(dir string) ([]Entry, error) {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return nil, safefile.WithoutPath(err)
	}
	defer root.Close()
	isDir := func(name string) bool {
		info, err := root.Stat(name)
		return err == nil && info.IsDir()
	}
	if dir = path.Clean(dir); !isDir(dir) {
		return nil, nil
	}
	// The directory is now known to be inside. Listed through the root, each entry would cost a system call.
	found, err := os.ReadDir(filepath.Join(string(d), dir))
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{entry.Name(), entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && isDir(dir+"/"+entry.Name())}
	}
	return entries, safefile.WithoutPath(err)
}

// Read implements Tree.
func (d Disk) Read(file string) (string, error) {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return "", safefile.WithoutPath(err)
	}
	defer root.Close()
	if file = path.Clean(file); !fs.ValidPath(file) {
		return "", fs.ErrNotExist
	}
	text, err := readText(root.OpenFile(file, readFlags, 0))
	switch _, isSystems := errors.AsType[syscall.Errno](err); {
	case errors.Is(err, syscall.ENOTDIR):
		return "", fs.ErrNotExist
	case err != nil && !isSystems && !errors.Is(err, ErrNotRegular) && !limit.Is(err):
		return "", ErrLinkOut // os.Root does not export that error
	}
	return text, err
}

// ReadText reads and decodes a regular file of at most MaxSize bytes.
func ReadText(name string) (string, error) { return readText(os.OpenFile(name, readFlags, 0)) }

// readText takes what opening a file has returned.
func readText(file *os.File, err error) (string, error) {
	if err != nil {
		return "", safefile.WithoutPath(err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return "", safefile.WithoutPath(err)
	case !info.Mode().IsRegular():
		return "", ErrNotRegular
	case info.Size() > MaxSize:
		return "", ErrTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, MaxSize))
	return textfile.Decode(data.Bytes()), safefile.WithoutPath(err)
}

// readFlags do not block even if the file is a pipe.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK
