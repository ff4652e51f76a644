package browser

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Source says why a browser was chosen, worded to follow its path.
type Source string

// The sources, in the order of the search.
const (
	FromFlag       Source = "named by --chrome"
	FromVariable   Source = "named by CHROME_PATH"
	FromInstalled  Source = "the first installed browser"
	FromPlaywright Source = "Playwright's newest Chromium, as none is installed"
	FromSnap       Source = "a Snap, as no other browser was found"
)

// Found is the end of the search. Path is empty when there is no browser.
type Found struct {
	Path   string
	Source Source
	// Warning is set when CHROME_PATH names nothing that runs.
	Warning string
}

// IsShell reports whether the browser is a headless shell, by its name.
func (f Found) IsShell() bool {
	return strings.Contains(strings.ReplaceAll(filepath.Base(f.Path), "_", "-"), "headless-shell")
}

// Find looks for a browser. Only a chosen path that does not run is an error, since going on would
// use another browser in silence.
func Find(chosen string, getenv func(string) string) (Found, error) {
	return search{runtime.GOOS, getenv, "/"}.find(chosen)
}

// search is a system to look in; tests give it a folder for a root.
type search struct {
	system string
	getenv func(string) string
	root   string
}

func (s search) find(chosen string) (Found, error) {
	if chosen != "" {
		path, err := s.named(chosen)
		if err != nil {
			return Found{}, fmt.Errorf("--chrome %s %w: give the path of Chrome or Chromium, or leave the flag out", chosen, err)
		}
		return Found{Path: path, Source: FromFlag}, nil
	}
	var found Found
	if variable := s.getenv("CHROME_PATH"); variable != "" {
		path, err := s.named(variable)
		if err == nil {
			return Found{Path: path, Source: FromVariable}, nil
		}
		found.Warning = fmt.Sprintf("CHROME_PATH %s %v, so the search went on: correct or unset it", variable, err)
	}
	var snap string
	for _, path := range s.installed() {
		switch {
		case runnable(path) != nil:
		case isSnap(path): // it has a private /tmp, where we cannot clean up after it
			snap = cmp.Or(snap, path)
		default:
			found.Path, found.Source = path, FromInstalled
			return found, nil
		}
	}
	if path := s.playwright(); path != "" {
		found.Path, found.Source = path, FromPlaywright
	} else if snap != "" {
		found.Path, found.Source = snap, FromSnap
	}
	return found, nil
}

// named accepts a path, a macOS application, or a name on PATH.
func (s search) named(name string) (string, error) {
	if application, ok := strings.CutSuffix(filepath.Base(name), ".app"); ok {
		name = filepath.Join(name, "Contents", "MacOS", application)
	}
	err := runnable(name)
	if err == nil {
		return filepath.Abs(name)
	}
	if filepath.Base(name) == name {
		for _, path := range s.onPath(name) {
			if runnable(path) == nil {
				return path, nil
			}
		}
	}
	return "", err
}

func runnable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return errors.New("does not exist")
	case info.IsDir():
		return errors.New("is a folder")
	}
	if absolute, err := filepath.Abs(path); err == nil {
		if _, err := exec.LookPath(absolute); err == nil {
			return nil
		}
	}
	return errors.New("is not a program")
}

func (s search) onPath(name string) []string {
	if s.system == "windows" && filepath.Ext(name) == "" {
		name += ".exe"
	}
	var paths []string
	for _, folder := range filepath.SplitList(s.getenv("PATH")) {
		if filepath.IsAbs(folder) { // a relative entry would run a program from the checked project
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// isSnap also knows Ubuntu's chromium-browser, a short script that starts the Snap.
func isSnap(path string) bool {
	const longestLauncher = 16 << 10
	target, err := filepath.EvalSymlinks(path)
	if err != nil || strings.Contains(path, "/snap/") || filepath.Base(target) == "snap" {
		return err == nil
	}
	if info, err := os.Stat(target); err != nil || info.Size() > longestLauncher {
		return false
	}
	script, _ := os.ReadFile(target) // an unreadable one is taken at its word
	return strings.Contains(string(script), "/snap/bin/")
}

// playwright returns the newest headless shell in Playwright's cache, else its newest full Chromium.
func (s search) playwright() string {
	cache := s.playwrightCache()
	for _, build := range playwrightBuilds {
		programs, _ := doublestar.Glob(os.DirFS(cache), build) // no folder, no browser
		// Of two revisions, the one with more digits is the later.
		slices.SortFunc(programs, func(a, b string) int {
			return cmp.Or(strings.Index(b, "/")-strings.Index(a, "/"), strings.Compare(b, a))
		})
		for _, program := range programs {
			if path := filepath.Join(cache, program); runnable(path) == nil {
				return path
			}
		}
	}
	return ""
}
