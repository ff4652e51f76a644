package projectscan

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"botscent/internal/tech"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/internal/manifest"
	"botscent/projectscan/proxy"
)

// Package is what an install recipe needs to know of one package. Its paths start at the project.
type Package struct {
	Dir        string
	Frameworks []tech.Name
	// Version is that of the first framework.
	Version Version
	// Serves tells an application from a library.
	Serves bool
	// Module says that its .js files are ES modules.
	TypeScript, Module bool
	Manager            Manager
	Library            Library
	// Next is set for Next.js.
	Next proxy.Site
	Places
}

// Uses reports whether the package is built on this technology.
func (p Package) Uses(technology tech.Name) bool { return slices.Contains(p.Frameworks, technology) }

func (p Package) hookStem() string {
	switch {
	case p.Uses(tech.NextJS):
		return proxy.NextHook
	case p.Uses(tech.SvelteKit):
		return proxy.SvelteKitHook
	default:
		return ""
	}
}

// Library is how a package stands to Botscent's.
type Library struct {
	// Declared says that the package, or one around it, depends on the npm package; Required says so of Python's.
	Declared, Required bool
	// Folder is the absolute path of the copy that its imports resolve to, and Version that copy's; "" if there is none.
	Folder, Version string
	// exports are the subpaths that this copy offers, such as "./next".
	exports []string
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
)

var lockfiles = []struct {
	name    string
	manager Manager
}{
	{"pnpm-lock.yaml", PNPM}, {"yarn.lock", Yarn}, {"bun.lock", Bun}, {"bun.lockb", Bun}, {"package-lock.json", NPM},
	{"deno.lock", Deno}, {"deno.json", Deno}, {manifest.PnpmWorkspace, PNPM},
}

func (s *scan) factsOf(p *pkg) Package {
	facts := Package{Dir: p.dir, Frameworks: frameworkNames([]*pkg{p}), Serves: p.serves(), Module: p.declared.Module}
	around := s.foldersAround(p.dir)
	if folder, text := s.installed(p.dir, imports.Library); text != "" {
		facts.Library = Library{Folder: folder, Version: gjson.Get(text, "version").Str}
		for subpath := range gjson.Get(text, "exports").Map() {
			facts.Library.exports = append(facts.Library.exports, subpath)
		}
	}
	_, facts.Library.Required = p.python[imports.Library]
	for _, folder := range around {
		declared := s.manifestAt(folder, manifest.PackageJSON)
		_, depends := declared.Dependencies[imports.Library]
		facts.Library.Declared = facts.Library.Declared || depends || declared.Name == imports.Library
		facts.Manager = cmp.Or(facts.Manager, managerAt(folder, declared))
	}
	facts.Manager = cmp.Or(facts.Manager, NPM)
	if i := slices.IndexFunc(frameworks, func(f framework) bool { return f.npm != nil && f.usedBy(p) }); i >= 0 {
		facts.Version = s.versionOf(p.dir, frameworks[i].npm[0], around)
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
