package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks ends a loop of links, at Linux's limit.
const maxLinks = 40

// Write replaces the file at a path that the user named. It makes the folder, follows a link, and
// writes straight to what cannot be replaced, such as a pipe.
func Write(path string, data []byte, options Options) error {
	if isStream(path) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		return errors.Join(err, file.Close())
	}
	root, name, err := openFolder(path)
	if err != nil {
		return err
	}
	defer root.Close()
	return Replace(root, name, data, options)
}

// Try finds out before a run whether Write would succeed, and changes no file.
func Try(path string, options Options) error {
	if isStream(path) {
		return nil // opening a pipe twice would end its reader
	}
	root, name, err := openFolder(path)
	if err != nil {
		return err
	}
	defer root.Close()
	if old, err := root.Stat(name); err == nil {
		if options.isInput(old) {
			return ErrIsInput
		}
		// Renaming would get round a file's own protection.
		file, err := root.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_ = file.Close()
	}
	draft := draftBeside(name)
	if err := root.WriteFile(draft, nil, options.Mode); err != nil {
		return &fs.PathError{Op: "create a file in", Path: filepath.Dir(path), Err: errors.Unwrap(err)}
	}
	return root.Remove(draft)
}

// isStream includes /dev/stdout when that is sent to a file, which a rename would take from under the shell.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	return !info.Mode().IsRegular() || path == "/dev/stdout" || path == "/dev/stderr" || filepath.Dir(path) == "/dev/fd"
}

func openFolder(path string) (*os.Root, string, error) {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + string(filepath.Separator) + target // Join would misread .. after a linked folder
		}
		path = target
	}
	folder, name := filepath.Split(path)
	if folder == "" {
		folder = "."
	}
	if name == "" {
		return nil, "", errors.New("the path names a folder")
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, "", err
	}
	root, err := os.OpenRoot(folder)
	return root, name, err
}
