//go:build unix

package projectscan

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/projectscan/proxy"
)

func TestLinksAndPipes(t *testing.T) {
	outside := write(t, t.TempDir(), tree{"out.js": auto, "proxy.ts": readyMade})
	dir := write(t, t.TempDir(), nextApp(tree{"in/a.js": auto}))
	for name, target := range map[string]string{"src": outside, "out.js": filepath.Join(outside, "out.js"), "in/up": "..", "self.js": "self.js"} {
		testkit.Must(t, os.Symlink(target, filepath.Join(dir, name)))
	}
	for _, name := range []string{"pipe.js", ".gitignore", "requirements.txt", "tsconfig.json"} {
		testkit.Must(t, syscall.Mkfifo(filepath.Join(dir, name), 0o644))
	}
	if result := scanned(t, dir, ""); !slices.Equal(importingFiles(result), []string{"in/a.js"}) || result.Proxies != nil || result.Unreadable != nil {
		t.Errorf("got %+v", result)
	}

	file := filepath.Join(dir, "proxy.ts")
	testkit.Must(t, syscall.Mkfifo(file, 0o644))
	wantState(t, scanned(t, dir, ""), proxy.Unreadable)
	testkit.Must(t, os.Remove(file))
	testkit.Must(t, os.Symlink(filepath.Join(outside, "proxy.ts"), file))
	wantState(t, scanned(t, dir, ""), proxy.Unreadable)
}

func TestProxyThatIsALink(t *testing.T) {
	dir := repository(t, nextApp(tree{"edge/main.ts": own}))
	testkit.Must(t, os.Symlink("edge/main.ts", filepath.Join(dir, "proxy.ts")))
	commit(t, dir, nil)
	wantState(t, scanned(t, write(t, dir, tree{"edge/main.ts": readyMade}), ""), proxy.Replaced)
}
