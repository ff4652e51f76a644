package projectscan

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/manifest"
)

// pkg is a directory with a manifest or a framework's configuration, or the project's root.
type pkg struct {
	dir         string
	name        string
	isNPM       bool
	npm, python map[string]string
	workspaces  manifest.Globs
	files       []string // those that show a framework
	broken      []FileProblem
}

// readPackages returns the project's packages, the root first.
func readPackages(disk files.Disk, manifests []string, uses []Import) []*pkg {
	byDir := map[string]*pkg{}
	at := func(dir string) *pkg {
		if byDir[dir] == nil {
			byDir[dir] = &pkg{dir: dir, npm: map[string]string{}, python: map[string]string{}}
		}
		return byDir[dir]
	}
	root := at(".")
	for _, file := range manifests {
		dir := path.Dir(file)
		if manifest.IsPython(file) && path.Base(dir) == "requirements" {
			dir = path.Dir(dir)
		}
		at(dir).read(disk, file)
	}
	// When only outsiders import Botscent, the scan's evidence is theirs, and so their proxies are judged.
	importers := map[*pkg]bool{}
	for _, use := range uses {
		importers[ownerOf(use.File, byDir)] = true
	}
	for importer := range importers {
		if importer == root || belongs(importer, byDir) {
			clear(importers)
		}
	}
	packages := []*pkg{root}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		if dir != "." && (importers[byDir[dir]] || belongs(byDir[dir], byDir)) {
			packages = append(packages, byDir[dir])
		}
	}
	return packages
}

func (p *pkg) read(disk files.Disk, file string) {
	if !manifest.Is(file) {
		p.files = append(p.files, path.Base(file))
		return
	}
	p.isNPM = p.isNPM || path.Base(file) == manifest.PackageJSON
	text, err := disk.Read(file)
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
	} else if path.Base(file) == manifest.PackageJSON {
		p.name, p.npm = declared.Name, declared.Dependencies
	}
}

// Where a manifest is a sample or a test's input, unless a workspace lists it.
var sampleDirs = []string{"example", "examples", "fixtures", "__fixtures__", "templates", "test", "tests", "__tests__", "testdata"}

// belongs lets a declared workspace say which npm packages are its own. Without
// one, a folder such as frontend/ belongs to the project around it.
func belongs(p *pkg, byDir map[string]*pkg) bool {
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

// nextMajor returns the major version of Next.js that the package is held to, or 0.
// The installed copy is not asked: it lags behind an upgrade until the next install.
func (p *pkg) nextMajor() int {
	version := strings.TrimLeft(p.npm["next"], "^~=v")
	major, _, _ := strings.Cut(version, ".")
	number, err := strconv.Atoi(major)
	if err != nil || strings.ContainsAny(version, " |") || strings.Contains(version, "canary") {
		return 0
	}
	return number
}

// ownerOf returns the innermost package that holds file.
func ownerOf(file string, byDir map[string]*pkg) *pkg {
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
