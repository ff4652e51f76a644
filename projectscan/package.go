package projectscan

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/internal/manifest"
	"botscent/projectscan/proxy"
)

// Package is what an install needs to know of one package. Its paths start at the project.
type Package struct {
	Dir        string
	Frameworks []string
	// Version is that of the first framework.
	Version Version
	// Serves tells an application from a library.
	Serves bool
	// Module says that its .js files are ES modules.
	Module bool
	// IsNPM says that it has a package.json. Manager is for that, and PythonManager for its Python.
	IsNPM                  bool
	Manager, PythonManager Manager
	// Scripts are those of package.json, and Deno's tasks.
	Scripts map[string]string
	Library Library
	// Next is set where the proxy package has a site to survey.
	Next proxy.Site
	Layout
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
	// Entries are the specifiers that this copy resolves.
	Entries []string
}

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

func (s *scan) factsOf(p *declarations) Package {
	facts := Package{Dir: p.dir, Frameworks: s.frameworksOf(p), Serves: s.serves(p), Module: p.npmManifest.Module, Scripts: p.npmManifest.Scripts}
	around := s.foldersAround(p.dir)
	if folder, text := s.installed(p.dir, imports.Library); text != "" {
		facts.Library = Library{Folder: folder, Version: gjson.Get(text, "version").Str}
		for subpath := range gjson.Get(text, "exports").Map() {
			facts.Library.Entries = append(facts.Library.Entries, path.Join(imports.Library, subpath))
		}
	}
	_, facts.Library.Declared = p.npm[imports.Library]
	_, facts.Library.Required = p.python[imports.Library]
	for _, folder := range around {
		declared := s.manifestAt(folder, manifest.PackageJSON)
		_, depends := declared.Dependencies[imports.Library]
		facts.Library.Declared = facts.Library.Declared || depends || declared.Name == imports.Library
		facts.Manager = cmp.Or(facts.Manager, managerAt(folder, declared))
		if _, err := os.Lstat(filepath.Join(folder, ".pnp.cjs")); err == nil {
			facts.Library.Zipped = true
		}
	}
	facts.IsNPM, facts.Manager = p.isNPM, cmp.Or(facts.Manager, NPM)
	if len(p.python) > 0 {
		facts.PythonManager = pythonManagerIn(around)
	}
	if i := slices.IndexFunc(s.frameworks, func(f Framework) bool { return f.NPM != nil && facts.Uses(f.Name) }); i >= 0 {
		facts.Version = s.versionOf(p.dir, s.frameworks[i].NPM[0], around)
	}
	return facts
}

func managerAt(folder string, declared manifest.Manifest) Manager {
	for _, lockfile := range lockfiles {
		if _, err := os.Lstat(filepath.Join(folder, lockfile.name)); err == nil {
			return lockfile.manager
		}
	}
	if named := Manager(declared.Manager); slices.Contains([]Manager{NPM, PNPM, Yarn, Bun}, named) {
		return named
	}
	return ""
}

// pythonManagerIn takes the nearest lockfile, or the nearest manifest that only one manager reads.
func pythonManagerIn(folders []string) Manager {
	for _, folder := range folders {
		for _, sign := range [][2]string{{"uv.lock", "uv"}, {"poetry.lock", "poetry"}, {"pdm.lock", "pdm"}, {"Pipfile", "pipenv"}, {"requirements.txt", "pip"}} {
			if _, err := os.Lstat(filepath.Join(folder, sign[0])); err == nil {
				return Manager(sign[1])
			}
		}
		text, _ := files.ReadText(filepath.Join(folder, "pyproject.toml"))
		for _, tool := range []string{"poetry", "uv"} {
			if strings.Contains(text, "[tool."+tool) {
				return Manager(tool)
			}
		}
	}
	return Pip
}

// foldersAround returns a package's folder and those above it, as far as its repository: the workspace may lie outside the project.
func (s *scan) foldersAround(dir string) (folders []string) {
	for folder := filepath.Join(string(s.disk), dir); ; folder = filepath.Dir(folder) {
		if folders = append(folders, folder); folder == filepath.Dir(folder) || s.past.repository != nil && folder == s.past.repository.Root {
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
func (s *scan) installed(dir, name string) (folder, text string) {
	for _, above := range s.foldersAround(dir) {
		folder = filepath.Join(above, "node_modules", name)
		if text, err := files.ReadText(filepath.Join(folder, manifest.PackageJSON)); err == nil {
			return folder, text
		}
	}
	return "", ""
}

func (s *scan) versionOf(dir, name string, around []string) Version {
	if _, text := s.installed(dir, name); text != "" {
		return ParseVersion(gjson.Get(text, "version").Str)
	}
	var wanted string
	for _, folder := range around {
		wanted = cmp.Or(wanted, s.manifestAt(folder, manifest.PackageJSON).Dependencies[name])
	}
	catalog, inCatalog := strings.CutPrefix(wanted, "catalog:")
	for _, folder := range around {
		for _, file := range []string{manifest.PnpmWorkspace, manifest.YarnSettings, manifest.PackageJSON} {
			if !inCatalog {
				return ParseVersion(wanted)
			}
			if listed := s.manifestAt(folder, file).Catalogs[cmp.Or(catalog, "default")][name]; listed != "" {
				return ParseVersion(listed)
			}
		}
	}
	return Version{}
}
