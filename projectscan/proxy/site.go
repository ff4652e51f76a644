package proxy

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/script"
	"botscent/internal/base/versions"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/modules"
)

// Framework is the one whose proxy this package judges, and FirstWithProxy its version that renamed middleware to proxy.
const (
	Framework      = "Next.js"
	FirstWithProxy = 16
)

// ConfigFiles are the names of its configuration, in the order in which it looks for them.
var ConfigFiles = []string{"next.config.js", "next.config.mjs", "next.config.ts", "next.config.mts"}

// RouteDirs are the places of an application's routes.
var RouteDirs = []string{"app", "pages", "src/app", "src/pages"}

// Stems start the names that a proxy's file can have.
var Stems = []string{"proxy", "middleware"}

// Routing is what next.config adds to the paths of an application.
type Routing struct {
	BasePath string
	// Localized means i18n. Locales is nil if they are only known when the file runs.
	Localized     bool
	Locales       []string
	TrailingSlash bool
}

// Site is where a package has its proxy, or would have one.
type Site struct {
	Routing
	// Version is that of Next.js.
	Version versions.Range
	// Dir is the application's directory, and Config its configuration or "".
	Dir, Config string
	// Routes is the app or pages directory, which a library has not. Home is the directory around it, and of the proxy.
	Routes, Home string
	// Exported means output: 'export', with which no server runs.
	Exported bool
	// Extensions are the pageExtensions, without their dots; only those that are written out unless ExtensionsKnown.
	Extensions                     []string
	ExtensionsKnown, BasePathKnown bool
	// File is the proxy that Next.js loads, or "". Shape is that of its export.
	File string
	Shape
	// Ignored is a file with a proxy's name and export that Next.js does not load, or "".
	Ignored string
}

// layout is a Site in one version of a project, with the files that could be its proxy.
type layout struct {
	Site
	graph      *modules.Graph
	candidates []string
}

func (p Package) readLayout(ctx context.Context, tree files.Tree, dir string) (*layout, error) {
	l := &layout{Site: Site{Version: p.Version, Dir: dir, Home: dir}, graph: modules.NewGraph(ctx, tree, p.Workspace)}
	for _, place := range []string{dir, path.Join(dir, "src")} {
		entries, err := tree.List(place)
		if err != nil {
			return l, &modules.FileError{File: place, Err: err}
		}
		if place == dir {
			l.readConfig(entries)
		}
		for _, entry := range entries {
			switch name := path.Join(place, entry.Name); {
			case !entry.Dir && isProxyName(name, l.Extensions):
				l.candidates = append(l.candidates, name)
			case entry.Dir && l.Routes == "" && slices.Contains(RouteDirs, entry.Name):
				l.Routes, l.Home = name, place
			}
		}
	}
	return l, nil
}

func (l *layout) readConfig(entries []files.Entry) {
	if at := slices.IndexFunc(ConfigFiles, func(name string) bool { return slices.Contains(entries, files.Entry{Name: name}) }); at >= 0 {
		l.Config = path.Join(l.Dir, ConfigFiles[at])
	}
	settings := l.graph.Config(l.Config)
	l.BasePath, l.BasePathKnown = settings.Get("basePath").Text("")
	l.Extensions, l.ExtensionsKnown = settings.Get("pageExtensions").Texts("tsx", "ts", "jsx", "js")
	output, _ := settings.Get("output").Text("")
	slash, _ := settings.Get("trailingSlash").Text("false")
	l.Exported, l.TrailingSlash = output == "export", slash != "false"
	l.Localized = settings.Get("i18n").IsSet() && !settings.Get("i18n").MayBe("false")
	if locales, known := settings.Get("i18n", "locales").Texts(); known {
		l.Locales = locales
	}
}

// findLoaded tells the file that Next.js loads from one that it ignores.
func (l *layout) findLoaded() {
	for _, file := range l.candidates {
		h, err := readHandler(l.graph, file, false)
		switch ignored := l.whyIgnored(file) != ""; {
		case ignored && err == nil && h.export != nil:
			l.Ignored = file
		case ignored || l.Export != "":
		case err == nil:
			l.File, l.Shape = file, shapeOf(h)
		default:
			l.File = file
		}
	}
}

// IsFileName reports whether a framework would load a file of this name, were it in the right place.
func IsFileName(file string) bool { return isProxyName(file, nil) }

func isProxyName(file string, pageExtensions []string) bool {
	extension := extensionOf(file)
	return slices.Contains(Stems, script.Stem(file)) && script.IsSource(file) &&
		(!strings.Contains(extension, ".") || slices.Contains(pageExtensions, extension))
}

func extensionOf(file string) string {
	_, extension, _ := strings.Cut(path.Base(file), ".")
	return extension
}

// whyIgnored returns "" unless Next.js provably does not load file.
func (s Site) whyIgnored(file string) string {
	switch {
	case script.Stem(file) == "proxy" && s.Version.Before(FirstWithProxy, 0):
		major, _, _ := strings.Cut(s.Version.Latest(), ".")
		return fmt.Sprintf("Next.js %s loads middleware%s only", major, path.Ext(file))
	case s.Routes != "" && path.Dir(file) != s.Home:
		return fmt.Sprintf("Next.js loads it only from beside %s/", s.Routes)
	case s.ExtensionsKnown && !slices.Contains(s.Extensions, extensionOf(file)):
		return fmt.Sprintf("Next.js loads it only with one of its pageExtensions (%s)", strings.Join(s.Extensions, ", "))
	}
	return ""
}

// Misplaced returns the finding for a proxy in a folder where Next.js does not look, such as app/; nil for any other file.
// A library, which has no routes, may keep a file of that name anywhere.
func (s Site) Misplaced(file string, line int) *Finding {
	if dir := path.Dir(file); s.Routes == "" || !IsFileName(file) || dir == s.Dir || dir == path.Join(s.Dir, "src") {
		return nil
	}
	return &Finding{State: NotLoaded, File: file, Line: line, Entry: NextEntry, Belongs: s.Place(file), Reason: "Next.js loads it only from the package's root or src/"}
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
func (s Site) Place(file string) string {
	switch {
	case s.File != "":
		return ""
	case s.Version.Before(FirstWithProxy, 0):
		return s.Named("middleware", path.Ext(file))
	default:
		return s.Named(script.Stem(file), path.Ext(file))
	}
}
