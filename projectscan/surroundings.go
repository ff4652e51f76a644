package projectscan

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"botscent/internal/base/versions"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/internal/manifest"
	"botscent/projectscan/proxy"
)

// This file reads what a package gets from the folders above it, which may lie outside the project.

// Manager is a package manager's command.
type Manager string

// The managers.
const (
	NPM  Manager = "npm"
	PNPM Manager = "pnpm"
	Yarn Manager = "yarn"
	Bun  Manager = "bun"
	Deno Manager = "deno"
	Pip  Manager = "pip"
)

var lockfiles = []struct {
	name    string
	manager Manager
}{
	{"pnpm-lock.yaml", PNPM}, {"yarn.lock", Yarn}, {"bun.lock", Bun}, {"bun.lockb", Bun}, {"package-lock.json", NPM},
	{"deno.lock", Deno}, {"deno.json", Deno}, {"deno.jsonc", Deno}, {manifest.PnpmWorkspace, PNPM},
}

// readSurroundings finds the package's managers, and how it stands to the library.
func (f *Folder) readSurroundings() {
	folder, installed := f.installed(imports.Library)
	f.Library = Library{Folder: folder, Version: installed.Get("version").Str, MapsTypes: installed.Get("typesVersions").Exists()}
	for subpath := range installed.Get("exports").Map() {
		f.Library.Entries = append(f.Library.Entries, path.Join(imports.Library, subpath))
	}
	_, f.Library.Declared = f.npm[imports.Library]
	_, f.Library.Required = f.python[imports.Library]
	for _, folder := range f.around() {
		declared := f.scan.manifestAt(folder, manifest.PackageJSON)
		_, depends := declared.Dependencies[imports.Library]
		f.Library.Declared = f.Library.Declared || depends || declared.Name == imports.Library
		f.Library.Zipped = f.Library.Zipped || exists(folder, ".pnp.cjs")
		if f.Manager == "" {
			f.Manager = managerAt(folder, declared)
		}
		if f.PythonManager == "" && len(f.python) > 0 {
			f.PythonManager = pythonManagerAt(folder)
		}
	}
	f.Manager, f.PythonManager = cmp.Or(f.Manager, NPM), cmp.Or(f.PythonManager, Pip)
}

func exists(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}

func managerAt(folder string, declared manifest.Manifest) Manager {
	for _, lockfile := range lockfiles {
		if exists(folder, lockfile.name) {
			return lockfile.manager
		}
	}
	if named := Manager(declared.Manager); slices.Contains([]Manager{NPM, PNPM, Yarn, Bun}, named) {
		return named
	}
	return ""
}

// pythonManagerAt takes a lockfile, or else a manifest that only one manager reads.
func pythonManagerAt(folder string) Manager {
	for _, sign := range [][2]string{{"uv.lock", "uv"}, {"poetry.lock", "poetry"}, {"pdm.lock", "pdm"}, {"Pipfile", "pipenv"}, {"requirements.txt", "pip"}} {
		if exists(folder, sign[0]) {
			return Manager(sign[1])
		}
	}
	text, _ := files.ReadText(filepath.Join(folder, "pyproject.toml"))
	for _, tool := range []string{"poetry", "uv"} {
		if strings.Contains(text, "[tool."+tool) {
			return Manager(tool)
		}
	}
	return ""
}

// around returns the package's folder and those above it, as far as its repository.
func (f *Folder) around() (folders []string) {
	repository := f.scan.past.repository
	for folder := filepath.Join(string(f.scan.disk), f.Dir); ; folder = filepath.Dir(folder) {
		if folders = append(folders, folder); folder == filepath.Dir(folder) || repository != nil && folder == repository.Root {
			return folders
		}
	}
}

func (s *scan) manifestAt(folder, name string) manifest.Manifest {
	file := filepath.Join(folder, name)
	found, known := s.manifests[file]
	if !known {
		text, _ := files.ReadText(file)
		found, _ = manifest.Parse(name, text) // the walk names a broken one
		s.manifests[file] = found
	}
	return found
}

// installed finds a dependency as Node does, and returns its folder and manifest.
func (f *Folder) installed(name string) (folder string, declared gjson.Result) {
	for _, above := range f.around() {
		folder = filepath.Join(above, "node_modules", name)
		if text, _ := files.ReadText(filepath.Join(folder, manifest.PackageJSON)); text != "" {
			return folder, gjson.Parse(text)
		}
	}
	return "", declared
}

// VersionOf returns what an npm dependency can be: the installed release, or else the range that the package asks for.
func (f *Folder) VersionOf(name string) versions.Range {
	_, installed := f.installed(name)
	wanted := installed.Get("version").Str
	for _, folder := range f.around() {
		wanted = cmp.Or(wanted, f.scan.manifestAt(folder, manifest.PackageJSON).Dependencies[name])
	}
	if catalog, inCatalog := strings.CutPrefix(wanted, "catalog:"); inCatalog {
		wanted = ""
		for _, folder := range f.around() {
			for _, file := range []string{manifest.PnpmWorkspace, manifest.YarnSettings, manifest.PackageJSON} {
				wanted = cmp.Or(wanted, f.scan.manifestAt(folder, file).Catalogs[cmp.Or(catalog, "default")][name])
			}
		}
	}
	// The previews of a major are numbered after the one before it.
	if strings.Contains(wanted, "canary") && !strings.Contains(wanted, ".0.0-") && versions.Parse(wanted).Before(proxy.FirstWithProxy, 0) {
		return nil
	}
	return versions.Parse(wanted)
}
