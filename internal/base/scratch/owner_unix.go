//go:build unix

package scratch

import (
	"io/fs"
	"os"
	"syscall"
)

func isOurs(file fs.FileInfo) bool {
	status, known := file.Sys().(*syscall.Stat_t)
	return known && int(status.Uid) == os.Geteuid()
}
