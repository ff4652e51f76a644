package proxy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/modules"
	"botscent/projectscan/internal/script"
)

// firstWithProxy is the version of Next.js that renamed middleware to proxy.
const firstWithProxy = 16

// layout is where one version of a package keeps what could be its proxy.
type layout struct {
	graph      *modules.Graph
	config     nextConfig
	candidates []string
	routes     string // the app or pages directory, "" if there is none
}

func readLayout(tree files.Tree, graph *modules.Graph, dir string) (*layout, error) {
	found := &layout{graph: graph}
	for _, place := range []string{dir, path.Join(dir, "src")} {
		entries, err := tree.List(place)
		if err != nil {
			return nil, &modules.FileError{File: place, Err: err}
		}
		if place == dir {
			found.config = readNextConfig(graph, dir, entries)
		}
		for _, entry := range entries {
			switch name := path.Join(place, entry.Name); {
			case !entry.Dir && isProxyName(entry.Name, found.config.pageExtensions):
				found.candidates = append(found.candidates, name)
			case entry.Dir && found.routes == "" && (entry.Name == "app" || entry.Name == "pages"):
				found.routes = name
			}
		}
	}
	return found, nil
}

// IsFileName reports whether a framework would load a file of this name, were it in the right place.
func IsFileName(file string) bool { return isProxyName(path.Base(file), nil) }

func isProxyName(name string, pageExtensions []string) bool {
	stem, extension, _ := strings.Cut(name, ".")
	if stem != "proxy" && stem != "middleware" || !script.IsSource(name) {
		return false
	}
	return !strings.Contains(extension, ".") || slices.Contains(pageExtensions, extension)
}

// whyNextIgnores returns "" unless Next.js provably does not load file.
func (l *layout) whyNextIgnores(file string, major int) string {
	switch {
	case stemOf(file) == "proxy" && major > 0 && major < firstWithProxy:
		return fmt.Sprintf("Next.js %d loads middleware%s only", major, path.Ext(file))
	case l.routes != "" && path.Dir(file) != path.Dir(l.routes):
		return fmt.Sprintf("Next.js loads it only from beside %s/", l.routes)
	}
	return ""
}
