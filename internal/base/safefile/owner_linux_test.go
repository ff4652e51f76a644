package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"botscent/internal/base/testkit"
)

const stranger = testkit.Stranger

func TestOnlyTheContentChanges(t *testing.T) {
	for _, c := range []struct {
		name       string
		access     [3]uint32
		asStranger bool
		want       string
	}{
		{"root replaces a user's file", [3]uint32{stranger, 7, 0o2640}, false, "new"},
		{"a user replaces a file of their group", [3]uint32{0, stranger, 0o664}, true, "new"},
		{"a user may not write root's file", [3]uint32{0, 0, 0o644}, true, "older"},
	} {
		dir := t.TempDir()
		file := filepath.Join(dir, "out.xml")
		testkit.Write(t, dir, testkit.Files{"out.xml": "older"})
		testkit.GiveAway(t, dir)
		testkit.Must(t, errors.Join(os.Chown(file, int(c.access[0]), int(c.access[1])), unix.Chmod(file, c.access[2])))
		var err error
		if write := func() { err = Write(file, []byte("new"), ordinary) }; c.asStranger {
			testkit.AsStranger(t, write)
		} else {
			write()
		}
		if got := testkit.Access(t, file); got != c.access || testkit.Read(t, file) != c.want || errors.Is(err, fs.ErrPermission) != (c.want == "older") {
			t.Errorf("%s: got %v, %q and %v", c.name, got, testkit.Read(t, file), err)
		}
		requireOnly(t, dir, 1)
	}
}

func TestWhatRootMakesBelongsToTheFoldersOwner(t *testing.T) {
	dir := t.TempDir()
	testkit.GiveAway(t, dir)
	testkit.Must(t, Write(dir+"/a/b/../c/out.xml", nil, ordinary))
	for _, name := range []string{"a", "a/c", "a/c/out.xml"} {
		if got := testkit.Access(t, dir, name); got[0] != stranger || got[1] != stranger {
			t.Errorf("%s has %v", name, got)
		}
	}
}

func TestExtendedAttributesStay(t *testing.T) {
	file, value := filepath.Join(t.TempDir(), "out.xml"), make([]byte, 4)
	testkit.Must(t, os.WriteFile(file, nil, 0o644))
	if err := unix.Setxattr(file, "user.note", []byte("kept"), 0); err != nil {
		t.Skip("this disk has none:", err)
	}
	testkit.Must(t, Write(file, []byte("new"), ordinary))
	if _, err := unix.Getxattr(file, "user.note", value); err != nil || string(value) != "kept" {
		t.Errorf("got %q and %v", value, err)
	}
}

func TestEveryNameOfAHardLinkGetsTheOutput(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, testkit.Files{"out.xml": "much older"})
	testkit.Must(t, errors.Join(os.Link(dir+"/out.xml", dir+"/published.xml"), Write(dir+"/out.xml", []byte("new"), ordinary)))
	if got := testkit.Read(t, dir, "published.xml"); got != "new" {
		t.Errorf("got %q", got)
	}
	requireOnly(t, dir, 2)
}

func TestADraftIsRemovedOnceNobodyWritesIt(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, testkit.Files{DraftPrefix + "A": "half"})
	writer := folderLock(dir)
	testkit.Must(t, errors.Join(writer.RLock(), Write(dir+"/out.xml", nil, ordinary)))
	requireOnly(t, dir, 2)
	testkit.Must(t, errors.Join(writer.Close(), Write(dir+"/out.xml", nil, ordinary)))
	requireOnly(t, dir, 1)
}
