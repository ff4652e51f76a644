package projectscan

import (
	"fmt"
	"slices"
	"strings"

	"botscent/projectscan/internal/history"
	"botscent/projectscan/proxy"
)

// Result holds the facts of one scan. Paths are slash paths relative to the project.
type Result struct {
	Head       string // the project's commit id, "" if it has none
	Base       Base   // what proxies were compared with
	Frameworks []string
	// Packages has the root first.
	Packages []Package
	Imports  []Import // by file, then line
	// Undeclared has an import of each package that does not list the library.
	Undeclared []UndeclaredImport
	// ScriptCopies are the project's copies of the script build.
	ScriptCopies []string
	Hooks        []OverwrittenHook
	// Untraced are the files with only Botscent's code of which history cannot tell what they had before.
	Untraced []UntracedFile
	// Proxies has one finding for each package whose proxy uses Botscent, did at the base, or has gone.
	Proxies []proxy.Finding

	BrokenManifests []FileProblem
	// TooLarge are files that mention Botscent; Unreadable are those, or any that would not open.
	TooLarge, Unreadable []FileProblem
	// Interrupted means that the context ended first, so any list may be short.
	Interrupted bool
}

// Package is what an install needs to know of one package. Its paths start at the project.
type Package struct {
	Dir        string
	Frameworks []string
	// Serves tells an application from a library.
	Serves bool
	// Module says that its .js files are ES modules.
	Module bool
	// IsNPM says that it has a package.json. Manager is for that, and PythonManager for its Python.
	IsNPM                  bool
	Manager, PythonManager Manager
	// NPMDir has the manifest that lists its npm dependencies: its own or, as in Nx, one around it. It is "" if there is none.
	NPMDir string
	// Scripts are those of package.json, and Deno's tasks.
	Scripts map[string]string
	Library Library
	// Imports are its uses of the library, outside its tests and samples.
	Imports []Import
	// Proxy is where it has its proxy, or would have one.
	Proxy proxy.Site
	Layout
	// amongRoutes marks Python inside the routes of a Next.js application.
	amongRoutes bool
}

// Uses reports whether the package is built on the framework of this name.
func (p Package) Uses(framework string) bool { return slices.Contains(p.Frameworks, framework) }

// Library is how a package stands to Botscent's.
type Library struct {
	// Declared says that the package, or one around it, depends on the npm package; Required says so of Python's.
	Declared, Required bool
	// Folder is the absolute path of the copy that its imports resolve to, and Version that copy's; "" if there is none.
	Folder, Version string
	// Zipped says that Yarn's Plug'n'Play keeps the packages in archives, so no install makes such a folder.
	Zipped bool
	// Entries are the specifiers that this copy resolves. MapsTypes says that an old TypeScript finds their types too.
	Entries   []string
	MapsTypes bool
}

// OverwrittenHook is a client hook that had code of its own, and now has only Botscent's.
type OverwrittenHook struct {
	File string
	Old  proxy.Old
	// Install is the commit that did it, or "" for a change since the base.
	Install string
}

// UntracedFile is a proxy or a client hook whose install could not be found.
type UntracedFile struct {
	File   string
	IsHook bool
	// Reason is ErrShallow, ErrPartial, or what else kept the history from being read.
	Reason error
}

// PackageOf returns the innermost package that holds a file.
func (r Result) PackageOf(file string) (owner Package) {
	for _, p := range r.Packages {
		if p.disowns(file) {
			continue
		}
		if owner.Dir == "" && p.Dir == "." || strings.HasPrefix(file, p.Dir+"/") && (owner.Dir == "." || len(p.Dir) > len(owner.Dir)) {
			owner = p
		}
	}
	return owner
}

// ErrHistoryForbidden is the Reason of a proxy whose history this user may not read.
var ErrHistoryForbidden = history.ErrForbidden

// Base is the version that the working copy is compared with.
type Base struct {
	Revision string // as the user gave it, or "HEAD"
	History  History
}

// History says whether the project has a past to compare with.
type History int

// What a project's history can be.
const (
	NoRepository History = iota
	NoCommit
	Committed
)

// FileProblem is a file that could not be read in full. Line and Column are 0 if unknown.
type FileProblem struct {
	File         string
	Line, Column int
	Reason       string
}

// Position returns file:line:column, as far as it is known.
func (p FileProblem) Position() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// SkippingMatcher returns the proxy file whose static config.matcher provably skips
// urlPath, so that the server half does not run there. Nothing tells which of several
// applications serves a page, so it names a file only if none of them could run it.
func (r Result) SkippingMatcher(urlPath string) (file string, skips bool) {
	mayRun := func(found proxy.Finding) bool { return !found.Matcher.Skips(urlPath) }
	isOtherApp := func(p Package) bool { return p.Serves && p.Imports != nil && !r.hasProxy(p) }
	if len(r.Proxies) == 0 || slices.ContainsFunc(r.Proxies, mayRun) || slices.ContainsFunc(r.Packages, isOtherApp) {
		return "", false
	}
	return r.Proxies[0].File, true
}

func (r Result) hasProxy(owner Package) bool {
	return slices.ContainsFunc(r.Proxies, func(found proxy.Finding) bool {
		return found.State != proxy.Deleted && r.PackageOf(found.File).Dir == owner.Dir
	})
}
