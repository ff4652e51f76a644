package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Owner is a file's user and group. It is zero on a system without them.
type Owner struct {
	User  int `json:"user"`
	Group int `json:"group"`
}

// imitate gives a draft the owner, mode and extended attributes of the file at path.
func imitate(draft *os.File, path string, old fs.FileInfo) error {
	made, err := draft.Stat()
	if owner := OwnerOf(old); err == nil && owner != OwnerOf(made) {
		err = draft.Chown(owner.User, owner.Group)
	}
	return errors.Join(err, draft.Chmod(old.Mode()), copyAttributes(path, draft))
}

// inherit gives what root makes to the owner of its folder, who could otherwise not edit what
// sudo or a container left there. Where root may not do that, it stays root's.
func inherit(root *os.Root, name string) {
	if folder, err := root.Stat(filepath.Dir(name)); err == nil && os.Geteuid() == 0 {
		owner := OwnerOf(folder)
		_ = root.Lchown(name, owner.User, owner.Group)
	}
}

// MakeFolders makes dir, and those above it that are missing.
func MakeFolders(root *os.Root, dir string) error {
	for _, folder := range MissingFolders(root.Name(), dir) {
		if err := root.Mkdir(folder, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		inherit(root, folder)
	}
	return nil
}

// MissingFolders returns those that MakeFolders would make, the outer ones first.
func MissingFolders(top, dir string) []string {
	if _, err := os.Lstat(filepath.Join(top, dir)); err == nil || dir == "." {
		return nil
	}
	return append(MissingFolders(top, filepath.Dir(dir)), filepath.ToSlash(dir))
}
