package cli

import (
	"os"
	"path/filepath"
)

// resolved returns a path as an absolute one, without links if it exists.
func resolved(path string) string {
	absolute, _ := filepath.Abs(path) // an empty path makes the caller give up
	if target, err := filepath.EvalSymlinks(absolute); err == nil {
		return target
	}
	return absolute
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
