package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
)

// diskOf takes names and texts by turns.
func diskOf(t *testing.T, content ...string) Disk {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(content); i += 2 {
		testkit.Must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(content[i])), 0o755))
		testkit.Must(t, os.WriteFile(filepath.Join(dir, content[i]), []byte(content[i+1]), 0o644))
	}
	return Disk(dir)
}

func TestWalkVisitsOnlyTheProjectsOwnFiles(t *testing.T) {
	for _, c := range []struct {
		file   string
		beside []string
		want   bool
	}{
		{"src/a.js", nil, true},
		{"src/node_modules/a.js", nil, false},
		{"src/.output/a.js", nil, false},
		{"dist/a.js", nil, false},
		{"app/build/a.js", nil, true},
		{"web/build/a.js", []string{"web/package.json", ""}, false},
		{"env/lib/a.js", []string{"env/pyvenv.cfg", ""}, false},
		{"src/a.js", []string{".gitignore", "# ours\r\n*.js\r\n"}, false},
		{"src/a.js", []string{".gitignore", "/a.js"}, true},
		{"src/a.js", []string{".gitignore", "*.js", "src/.gitignore", "!a.js"}, true},
		{"src/a.js", []string{".gitignore", "src/\n!a.js"}, false},
		{"tracked/a.js", []string{".gitignore", "tracked"}, true},
	} {
		visited := false
		Walker{
			Generated: Generated{".output"}, Wants: func(string) bool { return true },
			Tracks: func(name string) bool { return strings.HasPrefix(name, "tracked") },
			File:   func(file string) { visited = visited || file == c.file },
		}.Walk(t.Context(), diskOf(t, append(c.beside, c.file, "")...))
		if visited != c.want {
			t.Errorf("%s beside %q: got %t", c.file, c.beside, visited)
		}
	}
}

func TestRead(t *testing.T) {
	disk := diskOf(t, "a/marked.js", "\uFEFFtext", "large.js", strings.Repeat(" ", MaxSize+1), "gone.js", "old")
	testkit.Must(t, os.Symlink(filepath.Join(string(diskOf(t, "outside.js", "secret")), "outside.js"), filepath.Join(string(disk), "link.js")))
	tree := Overlay{Under: disk, Changed: map[string][]byte{"gone.js": nil, "b/new.js": []byte("new")}}
	for _, c := range []struct {
		file, text string
		err        error
	}{
		{"a/marked.js", "text", nil}, {"b/new.js", "new", nil}, {"gone.js", "", fs.ErrNotExist}, {"../outside.js", "", fs.ErrNotExist},
		{"large.js/a", "", fs.ErrNotExist}, {"large.js", "", ErrTooLarge}, {"a", "", ErrNotRegular}, {"link.js", "", ErrLinkOut},
	} {
		if text, err := tree.Read(c.file); text != c.text || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q and %v", c.file, text, err)
		}
	}
	if entries, _ := tree.List("."); slices.Contains(entries, Entry{Name: "gone.js"}) || !slices.Contains(entries, Entry{Name: "b", Dir: true}) {
		t.Errorf("got %v", entries)
	}
}
