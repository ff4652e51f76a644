package catalog

import (
	"os"
	"path/filepath"
	"testing"

	"botscent/internal/base/testkit"
)

func TestRepositoryHoldsProjects(t *testing.T) {
	for name, c := range map[string]struct {
		content files
		holds   bool
	}{
		"a backend":     {files{".git/HEAD": "", "backend/requirements.txt": "fastapi\n"}, true},
		"no repository": {files{"shop/package.json": "{}"}, false},
		"no project":    {files{".git/HEAD": "", "docs/requirements.txt": "sphinx\n"}, false},
	} {
		dir := t.TempDir()
		for file, text := range c.content {
			testkit.Must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(file)), 0o755))
			testkit.Must(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644))
		}
		if got := Scanner().HoldsProjects(dir); got != c.holds {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
