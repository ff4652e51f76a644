package browser

import (
	"cmp"
	"path/filepath"
)

// products lists the browsers in order of preference, with the places that their installers use.
var products = []struct {
	commands []string
	// linux is from the root, mac from an Applications folder, windows from a programs folder.
	linux, mac, windows []string
}{
	// The headless shell gives the same outcomes in under half the time.
	{
		commands: []string{"chrome-headless-shell", "chromium-headless-shell", "headless-shell", "headless_shell"},
		linux:    []string{"usr/bin/chromium-headless-shell"},
	},
	{
		commands: []string{"google-chrome", "google-chrome-stable", "chrome"},
		linux:    []string{"opt/google/chrome/chrome"},
		mac:      []string{"Google Chrome.app/Contents/MacOS/Google Chrome"},
		windows:  []string{"Google/Chrome/Application/chrome.exe"},
	},
	{
		commands: []string{"chromium", "chromium-browser"},
		linux:    []string{"usr/bin/chromium", "usr/bin/chromium-browser", "snap/bin/chromium"},
		mac:      []string{"Chromium.app/Contents/MacOS/Chromium"},
		windows:  []string{"Chromium/Application/chrome.exe"},
	},
	{
		commands: []string{"microsoft-edge", "microsoft-edge-stable", "msedge"},
		linux:    []string{"opt/microsoft/msedge/msedge"},
		mac:      []string{"Microsoft Edge.app/Contents/MacOS/Microsoft Edge"},
		windows:  []string{"Microsoft/Edge/Application/msedge.exe"},
	},
	{
		commands: []string{"brave-browser", "brave"},
		linux:    []string{"opt/brave.com/brave/brave"},
		mac:      []string{"Brave Browser.app/Contents/MacOS/Brave Browser"},
		windows:  []string{"BraveSoftware/Brave-Browser/Application/brave.exe"},
	},
}

// installed returns every place where an installed browser may be, best first.
func (s search) installed() []string {
	var paths []string
	for _, product := range products {
		for _, command := range product.commands {
			paths = append(paths, s.onPath(command)...)
		}
		switch s.system {
		case "darwin":
			paths = append(paths, under(product.mac, filepath.Join(s.root, "Applications"), filepath.Join(s.getenv("HOME"), "Applications"))...)
		case "windows":
			paths = append(paths, under(product.windows, s.getenv("PROGRAMFILES"), s.getenv("PROGRAMFILES(X86)"), s.getenv("LOCALAPPDATA"))...)
		default:
			paths = append(paths, under(product.linux, s.root)...)
		}
	}
	return paths
}

func under(programs []string, folders ...string) []string {
	var paths []string
	for _, folder := range folders {
		for _, program := range programs {
			if filepath.IsAbs(folder) { // an unset variable must not mean the current folder
				paths = append(paths, filepath.Join(folder, program))
			}
		}
	}
	return paths
}

// playwrightBuilds match the layouts from before and after Playwright 1.57, on each system.
var playwrightBuilds = []string{
	"chromium_headless_shell-[0-9]*/chrome-*/{chrome-headless-shell,chrome-headless-shell.exe,headless_shell}",
	"chromium-[0-9]*/chrome-*/{chrome,chrome.exe,*.app/Contents/MacOS/{Chromium,Google Chrome for Testing}}",
}

func (s search) playwrightCache() string {
	if chosen := s.getenv("PLAYWRIGHT_BROWSERS_PATH"); chosen != "" && chosen != "0" {
		return chosen
	}
	cache := cmp.Or(s.getenv("XDG_CACHE_HOME"), filepath.Join(s.getenv("HOME"), ".cache"))
	switch s.system {
	case "darwin":
		cache = filepath.Join(s.getenv("HOME"), "Library", "Caches")
	case "windows":
		cache = s.getenv("LOCALAPPDATA")
	}
	if !filepath.IsAbs(cache) {
		return ""
	}
	return filepath.Join(cache, "ms-playwright")
}
