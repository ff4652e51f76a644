package projectscan

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/manifest"
	"botscent/projectscan/proxy"
)

// declarations are what only the scan needs of a package's manifests.
type declarations struct {
	packageJSON manifest.Manifest // or else Deno's
	npm, python map[string]string
	workspaces  manifest.Globs
	configs     []string // the files that show a framework
	broken      []FileProblem
}

// packageMap has every package of a project by its directory, also those that are not its own.
// A package is a directory with a manifest or a framework's configuration, or the project's root.
type packageMap map[string]*Folder

func readPackages(tree files.Tree, manifests []string) packageMap {
	byDir := packageMap{}
	at := func(dir string) *Folder {
		if byDir[dir] == nil {
			byDir[dir] = &Folder{Package: Package{Dir: dir}, declarations: declarations{npm: map[string]string{}, python: map[string]string{}}}
		}
		return byDir[dir]
	}
	at(".")
	for _, file := range manifests {
		dir := path.Dir(file)
		if manifest.IsPython(file) && path.Base(dir) == "requirements" {
			dir = path.Dir(dir)
		}
		at(dir).readManifest(tree, file)
	}
	maps.DeleteFunc(byDir, func(dir string, f *Folder) bool {
		return dir != "." && f.onlySetsType() && byDir.npmDirOf(path.Dir(dir)) != ""
	})
	return byDir
}

// onlySetsType is true of a package.json such as {"type": "module"}, whose folder stays part of the package around it.
func (f *Folder) onlySetsType() bool {
	return f.IsNPM && f.packageJSON.Name == "" && len(f.npm)+len(f.python)+len(f.Scripts)+len(f.workspaces)+len(f.configs)+len(f.broken) == 0
}

// npmDirOf returns the nearest folder with a manifest of npm packages, from dir up; or "".
func (m packageMap) npmDirOf(dir string) string {
	switch {
	case m[dir] != nil && m[dir].packageJSON.Dependencies != nil:
		return dir
	case dir == ".":
		return ""
	default:
		return m.npmDirOf(path.Dir(dir))
	}
}

func (f *Folder) readManifest(tree files.Tree, file string) {
	if !manifest.Is(file) {
		f.configs = append(f.configs, path.Base(file))
		return
	}
	f.IsNPM = f.IsNPM || path.Base(file) == manifest.PackageJSON
	text, err := tree.Read(file)
	if err != nil {
		f.broken = append(f.broken, FileProblem{File: file, Reason: err.Error()})
		return
	}
	declared, err := manifest.Parse(file, text)
	if syntax, ok := errors.AsType[*manifest.SyntaxError](err); ok {
		f.broken = append(f.broken, FileProblem{file, syntax.Line, syntax.Column, syntax.Message})
	}
	f.workspaces = append(f.workspaces, declared.Workspaces...)
	if manifest.IsPython(file) {
		maps.Copy(f.python, declared.Dependencies)
	} else if declared.Dependencies != nil {
		maps.Copy(f.npm, declared.Dependencies)
		maps.Copy(declared.Scripts, f.Scripts) // Deno's tasks come first
		f.packageJSON, f.Module, f.Scripts = declared, declared.Module, declared.Scripts
	}
}

// own returns the project's packages, the root first.
func (m packageMap) own() []*Folder {
	packages := []*Folder{m["."]}
	for _, dir := range slices.Sorted(maps.Keys(m)) {
		if dir != "." && m.belongs(dir) {
			packages = append(packages, m[dir])
		}
	}
	return packages
}

// outsiders returns the other packages that import Botscent, if only they do: the scan's evidence is then theirs.
func (m packageMap) outsiders(uses []Import) (importers []*Folder) {
	for _, use := range uses {
		if !mayBeTheSites(use) {
			continue
		}
		owner := m.ownerOf(use.File)
		if owner.Dir == "." || m.belongs(owner.Dir) {
			return nil
		}
		if !slices.Contains(importers, owner) {
			importers = append(importers, owner)
		}
	}
	return importers
}

// Where a manifest is a sample or a test's input, unless a workspace lists it.
var sampleDirs = []string{"example", "examples", "fixtures", "__fixtures__", "templates", "test", "tests", "__tests__", "testdata"}

// belongs lets a declared workspace say which npm packages are its own. Without
// one, a folder such as frontend/ belongs to the project around it.
func (m packageMap) belongs(dir string) bool {
	inWorkspace := false
	for above := dir; m[dir].IsNPM && above != "."; {
		if above = path.Dir(above); m[above] != nil && m[above].workspaces != nil {
			if m[above].workspaces.Include(strings.TrimPrefix(dir, above+"/")) {
				return true
			}
			inWorkspace = true
		}
	}
	return !inWorkspace && !slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool {
		return name[0] == '.' || slices.Contains(sampleDirs, name)
	})
}

// ownerOf returns the innermost package that holds file.
func (m packageMap) ownerOf(file string) *Folder {
	dir := path.Dir(file)
	for (m[dir] == nil || m[dir].disowns(file)) && dir != "." {
		dir = path.Dir(dir)
	}
	return m[dir]
}

// markPythonAmongRoutes finds the packages that are only a Python manifest in the folders of a framework's routes.
func (m packageMap) markPythonAmongRoutes(routed Framework) {
	for dir, f := range m {
		around := m[m.npmDirOf(dir)]
		if around == nil || around == f || f.configs != nil || !routed.usedBy(around) {
			continue
		}
		f.amongRoutes = slices.ContainsFunc(proxy.RouteDirs, func(routes string) bool {
			return strings.HasPrefix(dir+"/", around.Path(routes)+"/") || dir == around.Path(path.Dir(routes))
		})
	}
}

// disowns reports whether a file in the package's folder is part of the application around it.
func (p Package) disowns(file string) bool { return p.amongRoutes && script.IsSource(file) }

// manifestIn returns what dir's package.json declares, and whether there is such a file.
func manifestIn(tree files.Tree, dir string) (declared manifest.Manifest, exists bool) {
	text, err := tree.Read(path.Join(dir, manifest.PackageJSON))
	declared, _ = manifest.Parse(manifest.PackageJSON, text) // the walk names a broken one
	return declared, err == nil
}
