//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"botscent/internal/base/testkit"
)

var ordinary = Options{Mode: 0o666}

func requireOnly(t *testing.T, dir string, count int) {
	t.Helper()
	if files, _ := os.ReadDir(dir); len(files) != count {
		t.Errorf("the folder holds %v", files)
	}
}

func TestWriteKeepsTheModeAndTheLink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "report.xml"), filepath.Join(dir, "latest.xml")
	testkit.Must(t, errors.Join(os.WriteFile(target, []byte("old"), 0o640), os.Symlink("report.xml", link), Write(link, []byte("new"), ordinary)))
	if info, _ := os.Stat(target); testkit.Read(t, target) != "new" || info.Mode().Perm() != 0o640 {
		t.Errorf("the target holds %q, with mode %s", testkit.Read(t, target), info.Mode())
	}
	requireOnly(t, dir, 2)
}

func TestAFailedWriteLeavesTheOldContent(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, testkit.Files{"report.xml": "old"})
	var limit syscall.Rlimit
	testkit.Must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	signal.Ignore(syscall.SIGXFSZ)
	testkit.Must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := Write(filepath.Join(dir, "report.xml"), []byte(strings.Repeat("x", 2<<20)), ordinary)
	testkit.Must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if err == nil || testkit.Read(t, dir, "report.xml") != "old" {
		t.Errorf("got %v, and the file changed", err)
	}
	requireOnly(t, dir, 1)
}

func TestAnInputIsRefusedUnderAnyName(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, testkit.Files{"sites.yaml": "list"})
	list := filepath.Join(dir, "sites.yaml")
	info, err := os.Stat(list)
	testkit.Must(t, errors.Join(err, os.Symlink(list, filepath.Join(dir, "soft")), os.Link(list, filepath.Join(dir, "hard"))))
	sparing := Options{Mode: 0o666, Inputs: []fs.FileInfo{info}}
	for _, name := range []string{"sites.yaml", "./sites.yaml", "soft", "hard"} {
		if path := dir + "/" + name; !errors.Is(Try(path, sparing), ErrIsInput) || !errors.Is(Write(path, nil, sparing), ErrIsInput) {
			t.Errorf("%s was not refused", name)
		}
	}
	if testkit.Read(t, list) != "list" {
		t.Error("the input changed")
	}
}

func TestTryingChangesNothing(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, testkit.Files{"old.xml": "earlier"})
	testkit.Must(t, errors.Join(Try(filepath.Join(dir, "old.xml"), ordinary), Try(filepath.Join(dir, "new.xml"), ordinary)))
	if Try(dir, ordinary) == nil || Try(filepath.Join(dir, "old.xml", "a"), ordinary) == nil || testkit.Read(t, dir, "old.xml") != "earlier" {
		t.Error("a folder, or a path through a file, was accepted; or the old file changed")
	}
	requireOnly(t, dir, 1)
}
