package proxy

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/modules"
)

// FirstWithProxy is the version of Next.js that renamed middleware to proxy.
const FirstWithProxy = 16

// layout is where one version of a package keeps what could be its proxy.
type layout struct {
	graph      *modules.Graph
	config     nextConfig
	candidates []string
	dir        string
	routes     string // the app or pages directory, "" if there is none
}

func readLayout(tree files.Tree, graph *modules.Graph, dir string) (*layout, error) {
	found := &layout{graph: graph, dir: dir, config: readNextConfig(graph, dir)}
	for _, place := range []string{dir, path.Join(dir, "src")} {
		entries, err := tree.List(place)
		if err != nil {
			return nil, &modules.FileError{File: place, Err: err}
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
	case script.Stem(file) == "proxy" && major > 0 && major < FirstWithProxy:
		return fmt.Sprintf("Next.js %d loads middleware%s only", major, path.Ext(file))
	case l.routes != "" && path.Dir(file) != path.Dir(l.routes):
		return fmt.Sprintf("Next.js loads it only from beside %s/", l.routes)
	case !l.config.extensionsUncertain && !slices.Contains(l.config.pageExtensions, extensionOf(file)):
		return fmt.Sprintf("Next.js loads it only with one of its pageExtensions (%s)", strings.Join(l.config.pageExtensions, ", "))
	}
	return ""
}

func extensionOf(file string) string {
	_, extension, _ := strings.Cut(path.Base(file), ".")
	return extension
}

// home returns the directory from which Next.js loads the proxy.
func (l *layout) home() string {
	if l.routes == "" {
		return l.dir
	}
	return path.Dir(l.routes)
}

// Site is where a package of Next.js has its proxy, or would have one.
type Site struct {
	Routing
	// Dir is the application's directory, and Config its configuration or "".
	Dir, Config string
	// Home is the directory of the routes, and of the proxy. HasRoutes is false for a library.
	Home      string
	HasRoutes bool
	// Exported means output: 'export', with which no server runs.
	Exported bool
	// Extensions are the pageExtensions, without their dots; only those that are written out if ExtensionsUnknown.
	Extensions                         []string
	ExtensionsUnknown, BasePathUnknown bool
	// File is the proxy that Next.js loads, or "". Shape is that of its export.
	File string
	Shape
	// Ignored is a file with a proxy's name and export that Next.js does not load, or "".
	Ignored string
}

// Survey reads the present layout of a package.
func Survey(ctx context.Context, pkg Package) Site {
	now, err := readLayout(pkg.Now, modules.NewGraph(ctx, pkg.Now, pkg.Workspace), pkg.Dir)
	if err != nil {
		return Site{Dir: pkg.Dir, Home: pkg.Dir}
	}
	return now.site(pkg.NextMajor)
}

func (l *layout) site(major int) Site {
	site := Site{
		Routing: l.config.Routing, Dir: l.dir, Config: l.config.file, Home: l.home(), HasRoutes: l.routes != "", Exported: l.config.exported,
		Extensions: l.config.pageExtensions, ExtensionsUnknown: l.config.extensionsUncertain, BasePathUnknown: l.config.uncertain,
	}
	for _, file := range l.candidates {
		h, err := readHandler(l.graph, file, false)
		switch ignored := l.whyNextIgnores(file, major) != ""; {
		case ignored && err == nil && h.export != nil:
			site.Ignored = file
		case ignored || site.Export != "":
		case err == nil:
			site.File, site.Shape = file, shapeOf(h)
		default:
			site.File = file
		}
	}
	return site
}

// Named returns the path of a file that Next.js would load, in the language of the extension wanted; "" if there is none.
func (s Site) Named(stem, wanted string) string {
	language := strings.TrimLeft(wanted, ".mc")
	for _, ending := range []string{language, strings.TrimSuffix(language, "x") + "x"} {
		for _, extension := range s.Extensions {
			if path.Ext("."+extension) == "."+ending {
				return path.Join(s.Home, stem+"."+extension)
			}
		}
	}
	return ""
}

// Place returns where a proxy's file has to be for this Next.js to load it; "" if its place is taken, or no name fits.
func (s Site) Place(file string, major int) string {
	stem := script.Stem(file)
	if major > 0 && major < FirstWithProxy {
		stem = "middleware"
	}
	if s.File != "" {
		return ""
	}
	return s.Named(stem, path.Ext(file))
}
