package projectscan

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/manifest"
)

// declarations are those of a package: a directory with a manifest or a framework's configuration, or the project's root.
type declarations struct {
	dir         string
	isNPM       bool
	npm, python map[string]string
	workspaces  manifest.Globs
	npmManifest manifest.Manifest // package.json, or else Deno's
	files       []string          // those that show a framework
	broken      []FileProblem
}

// packageMap has every package of a project by its directory, also those that are not its own.
type packageMap map[string]*declarations

func readPackages(tree files.Tree, manifests []string) packageMap {
	byDir := packageMap{}
	at := func(dir string) *declarations {
		if byDir[dir] == nil {
			byDir[dir] = &declarations{dir: dir, npm: map[string]string{}, python: map[string]string{}}
		}
		return byDir[dir]
	}
	at(".")
	for _, file := range manifests {
		dir := path.Dir(file)
		if manifest.IsPython(file) && path.Base(dir) == "requirements" {
			dir = path.Dir(dir)
		}
		at(dir).read(tree, file)
	}
	return byDir
}

// own returns the project's packages, the root first.
func (m packageMap) own() []*declarations {
	packages := []*declarations{m["."]}
	for _, dir := range slices.Sorted(maps.Keys(m)) {
		if dir != "." && belongs(m[dir], m) {
			packages = append(packages, m[dir])
		}
	}
	return packages
}

// outsiders returns the other packages that import Botscent, if only they do: the scan's evidence is then theirs.
func (m packageMap) outsiders(uses []Import) (importers []*declarations) {
	for _, use := range uses {
		owner := ownerOf(use.File, m)
		if owner.dir == "." || belongs(owner, m) {
			return nil
		}
		if !slices.Contains(importers, owner) {
			importers = append(importers, owner)
		}
	}
	return importers
}

func (p *declarations) read(tree files.Tree, file string) {
	if !manifest.Is(file) {
		p.files = append(p.files, path.Base(file))
		return
	}
	p.isNPM = p.isNPM || path.Base(file) == manifest.PackageJSON
	text, err := tree.Read(file)
	if err != nil {
		p.broken = append(p.broken, FileProblem{File: file, Reason: err.Error()})
		return
	}
	declared, err := manifest.Parse(file, text)
	if syntax, ok := errors.AsType[*manifest.SyntaxError](err); ok {
		p.broken = append(p.broken, FileProblem{file, syntax.Line, syntax.Column, syntax.Message})
	}
	p.workspaces = append(p.workspaces, declared.Workspaces...)
	if manifest.IsPython(file) {
		maps.Copy(p.python, declared.Dependencies)
	} else if declared.Dependencies != nil {
		maps.Copy(p.npm, declared.Dependencies)
		maps.Copy(declared.Scripts, p.npmManifest.Scripts) // Deno's tasks come first
		p.npmManifest = declared
	}
}

// Where a manifest is a sample or a test's input, unless a workspace lists it.
var sampleDirs = []string{"example", "examples", "fixtures", "__fixtures__", "templates", "test", "tests", "__tests__", "testdata"}

// belongs lets a declared workspace say which npm packages are its own. Without
// one, a folder such as frontend/ belongs to the project around it.
func belongs(p *declarations, byDir map[string]*declarations) bool {
	inWorkspace := false
	for dir := p.dir; p.isNPM && dir != "."; {
		dir = path.Dir(dir)
		if above := byDir[dir]; above != nil && above.workspaces != nil {
			if above.workspaces.Include(strings.TrimPrefix(p.dir, dir+"/")) {
				return true
			}
			inWorkspace = true
		}
	}
	return !inWorkspace && !slices.ContainsFunc(strings.Split(p.dir, "/"), func(name string) bool {
		return name[0] == '.' || slices.Contains(sampleDirs, name)
	})
}

// ownerOf returns the innermost package that holds file.
func ownerOf(file string, byDir map[string]*declarations) *declarations {
	dir := path.Dir(file)
	for byDir[dir] == nil && dir != "." {
		dir = path.Dir(dir)
	}
	return byDir[dir]
}

// packageName returns the name in dir's package.json, and whether there is such a file.
func packageName(tree files.Tree, dir string) (name string, exists bool) {
	text, err := tree.Read(path.Join(dir, manifest.PackageJSON))
	return gjson.Get(text, "name").Str, err == nil
}
