package safefile

import (
	"io/fs"
	"os"
)

// OwnerOf is zero, since a new file takes its rights from its folder.
func OwnerOf(fs.FileInfo) Owner { return Owner{} }

// HasOtherNames is false, since Stat does not tell.
func HasOtherNames(fs.FileInfo) bool { return false }

// MayWrite leaves the answer to the write: Windows refuses a rename over a protected file.
func MayWrite(string) error { return nil }

func copyAttributes(string, *os.File) error { return nil }
