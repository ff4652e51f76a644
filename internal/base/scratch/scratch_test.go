package scratch

import (
	"os"
	"path/filepath"
	"testing"

	"botscent/internal/base/testkit"
)

func TestOnlyAbandonedFoldersAreSwept(t *testing.T) {
	parent := t.TempDir()
	testkit.Write(t, parent, testkit.Files{"botscent-notes/todo.txt": "not ours"})
	live, err := Make(parent)
	testkit.Must(t, err)
	killed, err := Make(parent)
	testkit.Must(t, err)
	<-live.swept
	<-killed.swept
	testkit.Must(t, killed.lock.Close()) // as the system does for a killed process

	next, err := Make(parent)
	testkit.Must(t, err)
	testkit.Must(t, next.Remove())
	for path, kept := range map[string]bool{live.Path: true, filepath.Join(parent, "botscent-notes"): true, killed.Path: false, next.Path: false} {
		if _, err := os.Stat(path); (err == nil) != kept {
			t.Errorf("%s: %v", path, err)
		}
	}
}
