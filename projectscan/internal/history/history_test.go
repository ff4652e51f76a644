package history

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"botscent/internal/base/testkit"
)

// twoCommits returns a repository whose second commit changes web/a.ts, and adds a link to it.
func twoCommits(t *testing.T, initFlags ...string) string {
	t.Helper()
	dir := t.TempDir()
	testkit.Git(t, dir, append([]string{"init", "-q"}, initFlags...)...)
	testkit.Must(t, os.Mkdir(filepath.Join(dir, "web"), 0o755))
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "web/b.ts"), []byte("same"), 0o644))
	for _, text := range []string{"first", "second"} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, "web/a.ts"), []byte(text), 0o644))
		if text == "second" {
			testkit.Must(t, os.Symlink("a.ts", filepath.Join(dir, "web/link.ts")))
		}
		testkit.Git(t, dir, "add", "-A")
		testkit.Git(t, dir, "commit", "-qm", text)
	}
	return dir
}

func snapshotOf(t *testing.T, project, revision string) *Snapshot {
	t.Helper()
	repository := Find(project)
	t.Cleanup(repository.Close)
	commit, err := repository.Resolve(t.Context(), revision)
	testkit.Must(t, err)
	snapshot, err := repository.Snapshot(t.Context(), commit, project)
	testkit.Must(t, err)
	return snapshot
}

func TestSnapshotReadsACommitFromTheProjectsFolder(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		project := filepath.Join(twoCommits(t, "--object-format="+format), "web")
		for _, c := range []struct {
			revision, file, text string
			err                  error
		}{
			{"HEAD", "a.ts", "second", nil}, {"HEAD~1", "a.ts", "first", nil}, {"HEAD", "link.ts", "second", nil}, {"HEAD", "A.ts", "second", nil},
			{"HEAD~1", "link.ts", "", fs.ErrNotExist}, {"HEAD", ".", "", fs.ErrNotExist}, {"HEAD", "../../a.ts", "", fs.ErrNotExist},
		} {
			if text, err := snapshotOf(t, project, c.revision).Read(c.file); text != c.text || !errors.Is(err, c.err) {
				t.Errorf("%s, %s:%s: got %q and %v", format, c.revision, c.file, text, err)
			}
		}
	}
}

func TestFingerprintChangesWithItsFilesAlone(t *testing.T) {
	now := snapshotOf(t, twoCommits(t), "HEAD")
	before, err := now.Parent(now.Parents[0])
	testkit.Must(t, err)
	for stem, changed := range map[string]bool{"a": true, "b": false, "link": true, "none": false} {
		is, _ := now.Fingerprint("web", []string{stem})
		if was, _ := before.Fingerprint("web", []string{stem}); (is != was) != changed {
			t.Errorf("%s: got %q and %q", stem, is, was)
		}
	}
}

func TestKindsOfClone(t *testing.T) {
	source := twoCommits(t)
	testkit.Git(t, source, "config", "uploadpack.allowFilter", "true")
	for flag, want := range map[string][3]bool{
		"--no-tags": {}, "--depth=1": {true, false, false}, "--filter=blob:none": {false, true, false}, "--sparse": {false, false, true},
	} {
		dir := t.TempDir()
		testkit.Git(t, dir, "clone", "-q", flag, "file://"+source, ".")
		if r := Find(dir); [3]bool{r.Shallow(), r.Partial(), r.Sparse()} != want {
			t.Errorf("%s: shallow %t, partial %t, sparse %t", flag, r.Shallow(), r.Partial(), r.Sparse())
		}
	}
}
