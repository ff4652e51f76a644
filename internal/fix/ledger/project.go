package ledger

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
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

func (f File) equals(other File) bool {
	return bytes.Equal(f.Content, other.Content) && (f.Content == nil) == (other.Content == nil)
}

// hash is "" for a file that is not there.
func (f File) hash() string {
	if f.Content == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(f.Content))
}

// Read returns a file that may be edited: one inside the project, with no link on the way to it.
func (l *Ledger) Read(name string) (File, error) {
	root, err := os.OpenRoot(l.project)
	if err != nil {
		return File{}, safefile.WithoutPath(err)
	}
	defer root.Close()
	if !fs.ValidPath(name) || strings.Contains("/"+strings.ToLower(name), "/.git/") {
		return File{}, fmt.Errorf("%s is outside the project's own files", name)
	}
	var info fs.FileInfo
	walked := "."
	for part := range strings.SplitSeq(name, "/") {
		walked = path.Join(walked, part)
		switch info, err = root.Lstat(walked); {
		case errors.Is(err, fs.ErrNotExist):
			return File{}, nil
		case err != nil:
			return File{}, fmt.Errorf("%s cannot be read (%w)", name, safefile.WithoutPath(err))
		case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0:
			return File{}, fmt.Errorf("%s is a link, and nothing is written through one", walked)
		}
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return File{}, fmt.Errorf("%s is not a regular file of at most 64 MiB", name)
	}
	content, err := root.ReadFile(name)
	if err != nil {
		return File{}, fmt.Errorf("%s cannot be read (%w)", name, safefile.WithoutPath(err))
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

func (l *Ledger) isCurrent(change Change) error {
	now, err := l.Read(change.Path)
	if err == nil && !now.equals(change.Before) {
		return fmt.Errorf("%s has changed since it was read: run the command again", change.Path)
	}
	return err
}

// apply returns the changes that it has made. It looks at each file again, since the backups took time.
func (l *Ledger) apply(changes []Change) ([]Change, error) {
	for done, change := range changes {
		if err := l.isCurrent(change); err != nil {
			return changes[:done], err
		}
		if err := l.put(change.Path, change.After); err != nil {
			if l.isCurrent(change) != nil { // a write in place can stop halfway
				done++
			}
			return changes[:done], fmt.Errorf("%s cannot be written (%w)", change.Path, safefile.WithoutPath(err))
		}
	}
	return changes, nil
}

func (l *Ledger) rollBack(made []Change) bool {
	whole := true
	for _, change := range made {
		whole = l.put(change.Path, change.Before) == nil && whole
	}
	return whole
}

// put makes a file this version, at once. One that is there keeps its mode and its owner.
func (l *Ledger) put(name string, file File) error {
	root, err := os.OpenRoot(l.project)
	if err != nil {
		return err
	}
	defer root.Close()
	safefile.RemoveDrafts(root, path.Dir(name))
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

// removeFolders leaves one that has got other files since.
func (l *Ledger) removeFolders(folders []string) {
	root, err := os.OpenRoot(l.project)
	if err != nil {
		return
	}
	defer root.Close()
	for _, folder := range slices.Backward(folders) {
		if info, err := root.Lstat(folder); err == nil && info.IsDir() {
			_ = root.Remove(folder)
		}
	}
}
