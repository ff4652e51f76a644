package projectscan

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/internal/manifest"
	"botscent/projectscan/internal/modules"
)

type (
	// Value is where an expression leads: to one of a module, or to a member of a package.
	Value = modules.Value
	// Setting is a configuration or a part of one, as far as its text tells.
	Setting = modules.Setting
	// Entry is one name in a directory.
	Entry = files.Entry
)

// Folder is one package, as a framework's survey sees it. Paths start at the project.
type Folder struct {
	// Package has the Layout that the frameworks before this one found.
	Package
	files.Tree
	Graph *modules.Graph
	// Started is how its scripts run the Program of the framework that surveys it.
	Started Command

	declarations
	// scan is nil in a package that is left out, such as a sample.
	scan *scan
	// base is the package at the revision that it is compared with.
	base    moment
	sources []string
}

// open makes packages ready for their surveys, and finds what became of their proxies.
func (s *scan) open(ctx context.Context, packages []*Folder) []*Folder {
	for _, f := range packages {
		s.BrokenManifests = append(s.BrokenManifests, f.broken...)
		s.manifests[filepath.Join(string(s.disk), f.Dir, manifest.PackageJSON)] = f.packageJSON
		if name := f.packageJSON.Name; name != "" {
			s.workspace[name] = f.Dir
		}
	}
	for i, f := range packages {
		if ctx.Err() != nil {
			return packages[:i]
		}
		f.scan, f.base = s, moment{s.past.of(ctx, f.Dir), f.Dir}
		f.Frameworks, f.Serves, f.Tree = s.frameworksOf(f), s.serves(f), f.base.whole(ctx, s.tree())
		f.Graph = modules.NewGraph(ctx, f.Tree, s.workspace)
		f.NPMDir = s.byDir.npmDirOf(f.Dir)
		f.readSurroundings()
		s.judgeProxy(ctx, f)
	}
	return packages
}

// survey asks each of the package's frameworks where things are.
func (f *Folder) survey(ctx context.Context) {
	for _, framework := range f.scan.frameworks {
		if framework.Survey == nil || framework.Name != "" && !f.Uses(framework.Name) || ctx.Err() != nil {
			continue
		}
		if f.Started = f.Command(framework.Program); !f.Started.elsewhere {
			f.add(framework.Survey(f))
		}
	}
}

// Amend replaces one of the package's imports with what a survey has learned of it from other files.
func (f *Folder) Amend(use Import) {
	for _, all := range [][]Import{f.Imports, f.scan.Imports} {
		all[slices.IndexFunc(all, func(other Import) bool {
			return other.File == use.File && other.Line == use.Line && other.Entry == use.Entry
		})] = use
	}
}

// Path returns a path in the package.
func (f *Folder) Path(elements ...string) string { return path.Join(f.Dir, path.Join(elements...)) }

// HasFile reports whether there is such a file.
func (f *Folder) HasFile(file string) bool { return f.Graph.Has(file, false) }

// HasDir reports whether there is such a directory.
func (f *Folder) HasDir(dir string) bool { return dir == "." || f.Graph.Has(dir, true) }

// First returns the first of the files that is there, or "".
func (f *Folder) First(names ...string) string {
	if at := slices.IndexFunc(names, f.HasFile); at >= 0 {
		return names[at]
	}
	return ""
}

// Source returns the JavaScript or TypeScript file of the first of these paths that has one, or "".
func (f *Folder) Source(stems ...string) string { return f.Find(stems, script.Extensions()...) }

// Find returns the first file with one of the stems and extensions, which are in a framework's own order; or "".
func (f *Folder) Find(stems []string, extensions ...string) string {
	for _, stem := range stems {
		for _, extension := range extensions {
			if f.HasFile(stem + extension) {
				return stem + extension
			}
		}
	}
	return ""
}

// Extension returns that of a new file, which follows the package and a sample of its files.
func (f *Folder) Extension(sample string) string {
	if f.HasFile(f.Path("tsconfig.json")) || strings.Contains(path.Ext(sample), "ts") {
		return ".ts"
	}
	return ".js"
}

// IsGenerated reports whether a file of the package lies among dependencies or a build's output.
func (f *Folder) IsGenerated(file string) bool {
	for ; file != path.Dir(file) && file != f.Dir; file = path.Dir(file) {
		if f.scan.generated.Has(path.Base(file), f.scan.byDir[path.Dir(file)] != nil) {
			return true
		}
	}
	return false
}

// InstalledHas reports whether the installed copy of the library has an export, which a later version may have added.
func (f *Folder) InstalledHas(specifier, export string) bool {
	if f.Library.Folder == "" {
		return false
	}
	graph := f.Graph.Over(files.Disk(f.Library.Folder), map[string]string{imports.Library: "."})
	return exports(graph, graph.LocateFrom("", specifier), export)
}

// Files returns the package's source files and templates in order of name, without its tests and samples.
func (f *Folder) Files() []string {
	// They are sorted into their packages only now, since most surveys never ask.
	slices.Sort(f.scan.sources)
	for _, file := range slices.Compact(f.scan.sources) {
		if owner := f.scan.byDir.ownerOf(file); !owner.IsTest(file) {
			owner.sources = append(owner.sources, file)
		}
	}
	f.scan.sources = nil
	return f.sources
}
