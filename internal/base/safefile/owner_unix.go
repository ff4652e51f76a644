//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxAttribute is Linux's limit, for one value and for the list of names.
const maxAttribute = 64 << 10

// OwnerOf takes what Stat or Lstat returned.
func OwnerOf(file fs.FileInfo) Owner {
	status := file.Sys().(*syscall.Stat_t)
	return Owner{int(status.Uid), int(status.Gid)}
}

// HasOtherNames reports whether the file is a hard link.
func HasOtherNames(file fs.FileInfo) bool {
	return file.Mode().IsRegular() && file.Sys().(*syscall.Stat_t).Nlink > 1
}

// MayWrite says why this user may not write a file or folder. It opens nothing, so no watcher stirs.
func MayWrite(path string) error { return unix.Access(path, unix.W_OK) }

// copyAttributes keeps, among others, Linux's access control lists.
func copyAttributes(from string, to *os.File) error {
	if size, _ := unix.Listxattr(from, nil); size <= 0 {
		return nil
	}
	buffer := make([]byte, maxAttribute)
	size, err := unix.Listxattr(from, buffer)
	if err != nil {
		return err
	}
	for name := range strings.FieldsFuncSeq(string(buffer[:size]), func(r rune) bool { return r == 0 }) {
		if size, err = unix.Getxattr(from, name, buffer); err == nil {
			err = unix.Fsetxattr(int(to.Fd()), name, buffer[:size], 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
