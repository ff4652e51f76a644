package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"botscent/internal/base/safefile"
)

// maxFile is far more than a source file or the script build.
const maxFile = 4 << 20

// File is one version of a project's file. Content is nil if there is none.
type File struct {
	Content []byte
	// Mode is 0 for a new file's usual one.
	Mode fs.FileMode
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
		return File{}, fmt.Errorf("%s is not a regular file of at most 4 MiB", name)
	}
	content, err := root.ReadFile(name)
	if err != nil {
		return File{}, fmt.Errorf("%s cannot be read (%w)", name, withoutPath(err))
	}
	return File{append([]byte{}, content...), info.Mode().Perm()}, nil
}

// put makes a file this version, at once.
func (l *Ledger) put(root *os.Root, name string, file File) error {
	if file.Content == nil {
		if err := root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	if file.Mode == 0 {
		return l.replace(root, name, file.Content, safefile.Options{Mode: 0o666, Durable: true})
	}
	if err := l.replace(root, name, file.Content, safefile.Options{Mode: file.Mode, Durable: true}); err != nil {
		return err
	}
	return root.Chmod(name, file.Mode) // past the umask
}

// missingFolders returns those that writing a file would make, the outer ones first.
func missingFolders(root *os.Root, name string) []string {
	dir := path.Dir(name)
	if _, err := root.Lstat(dir); err == nil || dir == "." {
		return nil
	}
	return append(missingFolders(root, dir), dir)
}
