package testkit

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// Stranger is the id of a user and a group that own nothing.
const Stranger = 54321

// GiveAway makes the stranger the owner of a temporary folder and of all in it. It skips a test that is not root's.
func GiveAway(t testing.TB, dir string) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("only root can give files away")
	}
	Must(t, os.Chmod(filepath.Dir(dir), 0o755))
	Must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, Stranger, Stranger) }))
}

// AsStranger runs work with the whole process as that user, so no other test may run beside it.
func AsStranger(t testing.TB, work func()) {
	t.Helper()
	Must(t, syscall.Setresgid(Stranger, Stranger, 0))
	Must(t, syscall.Setresuid(Stranger, Stranger, 0))
	defer func() {
		Must(t, syscall.Setresuid(0, 0, 0))
		Must(t, syscall.Setresgid(0, 0, 0))
	}()
	work()
}

// Access returns a file's user, group and permissions.
func Access(t testing.TB, path ...string) [3]uint32 {
	t.Helper()
	var status syscall.Stat_t
	Must(t, syscall.Stat(filepath.Join(path...), &status))
	return [3]uint32{status.Uid, status.Gid, status.Mode & 0o7777}
}
