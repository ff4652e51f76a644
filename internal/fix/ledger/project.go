package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"botscent/internal/base/safefile"
)

// maxFile is far more than the largest lockfile.
const maxFile = 64 << 20

// File is one version of a project's file. Content is nil if there is none.
type File struct {
	Content []byte
	// Mode is 0 for a new file's usual one.
	Mode fs.FileMode
	// Owner is nil for a new file's usual one.
	Owner *safefile.Owner
}

// Read returns a file that may be edited: one inside the project, with no link on the way to it.
func (l *Ledger) Read(name string) (File, error) {
	root, err := os.OpenRoot(l.project)
	if err != nil {
		return File{}, withoutPath(err)
	}
	defer root.Close()
	return read(root, name)
}

func read(root *os.Root, name string) (File, error) {
	if !fs.ValidPath(name) || strings.Contains("/"+strings.ToLower(name), "/.git/") {
		return File{}, fmt.Errorf("%s is outside the project's own files", name)
	}
	var info fs.FileInfo
	walked := "."
	for part := range strings.SplitSeq(name, "/") {
		walked = path.Join(walked, part)
		var err error
		switch info, err = root.Lstat(walked); {
		case errors.Is(err, fs.ErrNotExist):
			return File{}, nil
		case err != nil:
			return File{}, fmt.Errorf("%s cannot be read (%w)", name, withoutPath(err))
		case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0:
			return File{}, fmt.Errorf("%s is a link, and nothing is written through one", walked)
		}
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return File{}, fmt.Errorf("%s is not a regular file of at most 64 MiB", name)
	}
	content, err := root.ReadFile(name)
	if err != nil {
		return File{}, fmt.Errorf("%s cannot be read (%w)", name, withoutPath(err))
	}
	return File{append([]byte{}, content...), info.Mode().Perm(), new(safefile.OwnerOf(info))}, nil
}

// Writable says why a change may not be made, or returns nil. Replacing a file would get round its own protection.
func (l *Ledger) Writable(change Change) error {
	info, err := os.Lstat(filepath.Join(l.project, change.Path))
	switch user := os.Geteuid(); {
	case err != nil:
	case info.Mode()&0o222 == 0:
		return fmt.Errorf("%s is read-only", change.Path)
	case safefile.HasOtherNames(info):
		return fmt.Errorf("%s is a hard link, and nothing is written through one: put a copy in its place", change.Path)
	case change.After.Content == nil && user > 0 && safefile.OwnerOf(info).User != user:
		return fmt.Errorf("%s is another user's, and could not be given back to them: run the command as its owner", change.Path)
	}
	return l.mayWrite(change.Path)
}

// mayWrite asks for the file, and for the nearest folder above it.
func (l *Ledger) mayWrite(name string) error {
	for at := name; ; at = path.Dir(at) {
		switch err := safefile.MayWrite(filepath.Join(l.project, at)); {
		case err == nil && at != name:
			return nil
		case at == "." || err != nil && !errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%s cannot be written by this user (%w): run the command as one who may write it and its folder", name, err)
		}
	}
}

// put makes a file this version, at once. One that is there keeps its mode and its owner.
func (l *Ledger) put(root *os.Root, name string, file File) error {
	_, absent := root.Lstat(name)
	if file.Content == nil {
		if errors.Is(absent, fs.ErrNotExist) {
			return nil
		}
		return root.Remove(name)
	}
	if err := safefile.MakeFolders(root, path.Dir(name)); err != nil {
		return err
	}
	options := safefile.Options{Mode: cmp.Or(file.Mode, 0o666), Durable: true, OnlyThisName: true}
	if err := l.replace(root, name, file.Content, options); err != nil || absent == nil || file.Mode == 0 {
		return err
	}
	if file.Owner != nil {
		_ = root.Lchown(name, file.Owner.User, file.Owner.Group) // the content counts for more
	}
	return root.Chmod(name, file.Mode) // past the umask
}
