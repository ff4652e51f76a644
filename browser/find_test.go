package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// machine is a folder that stands for a system's root, with these programs in it.
func machine(t *testing.T, system string, env map[string]string, programs ...string) search {
	t.Helper()
	root := t.TempDir()
	for _, program := range programs {
		name, content, _ := strings.Cut(program, "=")
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return search{system: system, root: root, getenv: func(name string) string {
		if env[name] == "" {
			return ""
		}
		return filepath.Join(root, env[name])
	}}
}

func TestSearchOrder(t *testing.T) {
	const (
		cache      = "home/.cache/ms-playwright/"
		newest     = cache + "chromium-1200/chrome-linux64/chrome"
		shell      = cache + "chromium_headless_shell-1300/chrome-headless-shell-linux64/chrome-headless-shell"
		forTesting = "home/Library/Caches/ms-playwright/chromium-1200/chrome-mac-arm64/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"
		shim       = "usr/bin/chromium-browser"
		mac        = "home/Applications/Brave Browser.app/Contents/MacOS/Brave Browser"
	)
	for _, c := range []struct {
		system, variable string
		programs         []string
		want             string
		source           Source
	}{
		{"linux", "mine", []string{"mine", "bin/chromium"}, "mine", FromVariable},
		{"linux", "gone", []string{"bin/brave", "usr/bin/chromium", newest}, "usr/bin/chromium", FromInstalled},
		{"linux", "", []string{"bin/chromium-headless-shell", "bin/chromium", newest}, "bin/chromium-headless-shell", FromInstalled},
		{"linux", "", []string{cache + "chromium-999/chrome-linux/chrome", newest, shim + "=exec /snap/bin/chromium"}, newest, FromPlaywright},
		{"linux", "", []string{shell, newest}, shell, FromPlaywright},
		{"linux", "", []string{shim + "=exec /snap/bin/chromium"}, shim, FromSnap},
		{"linux", "", nil, "", ""},
		{"darwin", "", []string{forTesting, "home/Library/Caches/ms-playwright/chromium-tip-of-tree-1300/chrome-mac/chrome"}, forTesting, FromPlaywright},
		{"darwin", "", []string{mac}, mac, FromInstalled},
		{"darwin", "home/Applications/Brave Browser.app", []string{mac}, mac, FromVariable},
		{"windows", "", []string{"programs/Microsoft/Edge/Application/msedge.exe", "bin/chrome.exe"}, "bin/chrome.exe", FromInstalled},
		{"windows", "", []string{"programs/Microsoft/Edge/Application/msedge.exe"}, "programs/Microsoft/Edge/Application/msedge.exe", FromInstalled},
	} {
		s := machine(t, c.system, map[string]string{"PATH": "bin", "HOME": "home", "PROGRAMFILES(X86)": "programs", "CHROME_PATH": c.variable}, c.programs...)
		found, err := s.find("")
		if got := strings.TrimPrefix(found.Path, s.root+"/"); err != nil || got != c.want || found.Source != c.source || (found.Warning != "") != (c.variable == "gone") {
			t.Errorf("%s %v: got %+v, %v", c.system, c.programs, found, err)
		}
	}
}

func TestChosenBrowserMustRun(t *testing.T) {
	s := machine(t, "linux", map[string]string{"PATH": "bin"}, "bin/chromium", "text")
	if err := os.Chmod(filepath.Join(s.root, "text"), 0o644); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"gone": "does not exist", "bin": "is a folder", "text": "is not a program"} {
		if _, err := s.find(filepath.Join(s.root, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if found, _ := s.find("chromium"); found.Path != filepath.Join(s.root, "bin/chromium") {
		t.Errorf("a name on PATH gave %+v", found)
	}
}
