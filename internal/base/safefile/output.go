package safefile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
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
	root, name, err := prepare(path, options)
	if err != nil {
		return err
	}
	defer root.Close()
	if !options.OneOfMany {
		RemoveDrafts(root, ".")
	}
	return Replace(root, name, data, options)
}

// Try finds out before a run whether Write would succeed, and changes no file.
func Try(path string, options Options) error {
	if isStream(path) {
		return nil // opening a pipe twice would end its reader
	}
	root, name, err := prepare(path, options)
	if err != nil {
		return err
	}
	defer root.Close()
	draft := draftBeside(name)
	if err := root.WriteFile(draft, nil, options.Mode); err != nil {
		return &fs.PathError{Op: "create a file in", Path: filepath.Dir(path), Err: errors.Unwrap(err)}
	}
	_ = root.Remove(draft) // another run may have been quicker
	return nil
}

// prepare returns the folder of a file that may be replaced.
func prepare(path string, options Options) (*os.Root, string, error) {
	folder, name := filepath.Split(withoutLink(path))
	if name == "" {
		return nil, "", errors.New("the path names a folder")
	}
	if old, err := os.Stat(path); err == nil && options.isInput(old) {
		return nil, "", ErrIsInput
	}
	// Renaming would get round a file's own protection.
	if file, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	root, err := openFolder(cmp.Or(folder, "."))
	return root, name, err
}

// isStream includes /dev/stdout when that is sent to a file, which a rename would take from under the shell.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	return !info.Mode().IsRegular() || path == "/dev/stdout" || path == "/dev/stderr" || filepath.Dir(path) == "/dev/fd"
}

func withoutLink(path string) string {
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
	return path
}

// openFolder makes one that is missing.
func openFolder(path string) (*os.Root, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return os.OpenRoot(resolved)
	}
	above, name := filepath.Split(strings.TrimRight(filepath.ToSlash(path), "/"))
	if !errors.Is(err, fs.ErrNotExist) || name == "" || name == "." && above == "" {
		return nil, err
	}
	outer, err := openFolder(cmp.Or(above, "."))
	if err != nil {
		return nil, err
	}
	defer outer.Close()
	if name != ".." {
		if err := MakeFolders(outer, name); err != nil {
			return nil, err
		}
	}
	return os.OpenRoot(filepath.Join(outer.Name(), name))
}
