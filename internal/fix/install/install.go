// Package install gets the library with a project's own package manager. install.go says which
// command that takes and which files it may change, run.go runs it, requirement.go writes the line that pip
// does not, and pack.go fetches the script alone.
package install

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"botscent/internal/base/textfile"
)

const (
	library      = "botscent"
	requirements = "requirements.txt"
	pyproject    = "pyproject.toml"
	packageJSON  = "package.json"
)

// manager is how one package manager adds a dependency.
type manager struct {
	arguments string
	// manifests are beside the package. lockfiles are there too, or at the top of its workspace.
	manifests, lockfiles string
}

var managers = map[string]manager{
	"npm":    {"install " + library, packageJSON, "package-lock.json npm-shrinkwrap.json yarn.lock"},
	"pnpm":   {"add " + library, packageJSON, "pnpm-lock.yaml pnpm-workspace.yaml"},
	"yarn":   {"add " + library, packageJSON, "yarn.lock .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnp.data.json"},
	"bun":    {"add " + library, packageJSON, "bun.lock bun.lockb"},
	"deno":   {"add npm:" + library, packageJSON + " deno.json deno.jsonc", "deno.lock"},
	"uv":     {"add " + library, pyproject, "uv.lock"},
	"poetry": {"add " + library, pyproject, "poetry.lock"},
	"pdm":    {"add " + library, pyproject, "pdm.lock"},
	"pipenv": {"install " + library, "Pipfile", "Pipfile.lock"},
	"pip":    {"install " + library, requirements, ""},
}

// Line returns the command that a person would type.
func Line(managerName string) string { return managerName + " " + managers[managerName].arguments }

// Manifest returns the file in which a manager usually lists the library.
func Manifest(managerName string) string { return strings.Fields(managers[managerName].manifests)[0] }

// IsManifest reports whether a manager lists the library in a file of this name.
func IsManifest(file string) bool {
	for _, m := range managers {
		if slices.Contains(strings.Fields(m.manifests), path.Base(file)) {
			return true
		}
	}
	return false
}

// Command adds the library to one package.
type Command struct {
	// Words run in Dir. Dir and the files start at the project.
	Words []string
	Dir   string
	// Files are the manifests and lockfiles that it may change or make.
	Files []string
	// Requirements is the file that needs the line, since pip writes none.
	Requirements string

	project string
}

func (c Command) String() string { return strings.Join(c.Words, " ") }

// CommandFor returns the command for the package in dir, or says why none may be run.
func CommandFor(project, dir, managerName string) (Command, error) {
	c, m := Command{Words: strings.Fields(Line(managerName)), Dir: dir, project: project}, managers[managerName]
	if managerName == "pip" {
		return c.withPip()
	}
	for name := range strings.FieldsSeq(m.manifests) {
		c.Files = append(c.Files, path.Join(dir, name))
	}
	c.Files = append(c.Files, c.around(strings.Fields(m.lockfiles)...)...)
	lockfile, _, _ := strings.Cut(m.lockfiles, " ")
	if c.nearest(lockfile) == "" && c.isInOuterWorkspace(managerName) {
		return c, fmt.Errorf("`%s` would write to the workspace around the project: run it yourself, or name the workspace's top with --project", c)
	}
	// pnpm and Yarn 1 add to the top of a workspace only when they are told that it is meant.
	switch {
	case managerName == "npm" && c.nearest(packageJSON) != path.Join(dir, packageJSON): // it would take a manifest further up
		c.Words = append(c.Words, "--prefix", ".")
	case managerName == "pnpm" && strings.Contains(c.read(path.Join(dir, "pnpm-workspace.yaml")), "packages:"):
		c.Words = append(c.Words, "--workspace-root")
	case managerName == "yarn" && c.hasWorkspaces(dir) && !strings.Contains(c.read(path.Join(dir, lockfile)), "__metadata:"):
		c.Words = append(c.Words, "--ignore-workspace-root-check")
	}
	return c, nil
}

// withPip never touches the system's packages.
func (c Command) withPip() (Command, error) {
	python := c.nearest(".venv/bin/python", ".venv/Scripts/python.exe", ".venv/bin/pip")
	c.Requirements = c.nearest(requirements, "requirements/base.txt", "requirements/common.txt", pyproject)
	switch {
	case python == "":
		return c, fmt.Errorf("pip runs only in the project's .venv, and there is none: make it with `python -m venv .venv`, or run `%s` in your own environment and add %s to the requirements", c, library)
	case c.Requirements == "":
		return c, fmt.Errorf("there is no %s for the line: run `%s`, and add %s to the project's dependencies", requirements, c, library)
	case strings.Contains(c.read(c.Requirements), "--hash") || c.nearest("requirements.in") != "":
		return c, fmt.Errorf("%s is compiled from another file: add %s to that, and compile it again", c.Requirements, library)
	}
	c.Files = []string{c.Requirements}
	program, _ := filepath.Rel(c.Dir, python)
	switch {
	case path.Base(python) == "pip":
		c.Words[0] = program
	case c.nearest(path.Join(".venv", path.Base(path.Dir(python)), "pip")) == "" && strings.Contains(c.read(path.Join(python, "../../pyvenv.cfg")), "\nuv = "):
		c.Words = slices.Concat([]string{"uv"}, c.Words, []string{"--python", program}) // uv puts no pip into what it makes
	default:
		c.Words = append([]string{program, "-m"}, c.Words...)
	}
	return c, nil
}

// around returns the paths of these names in the package's folder, and then in each above it in the project.
func (c Command) around(names ...string) (files []string) {
	for dir := c.Dir; ; dir = path.Dir(dir) {
		for _, name := range names {
			files = append(files, path.Join(dir, name))
		}
		if dir == "." {
			return files
		}
	}
}

// nearest returns the first of those that is there, or "".
func (c Command) nearest(names ...string) string {
	for _, file := range c.around(names...) {
		if _, err := os.Lstat(filepath.Join(c.project, file)); err == nil {
			return file
		}
	}
	return ""
}

func (c Command) read(file string) string {
	content, _ := os.ReadFile(filepath.Join(c.project, file)) // a file that cannot be read shows nothing
	return textfile.Decode(content)
}

func (c Command) hasWorkspaces(dir string) bool {
	return gjson.Get(c.read(path.Join(dir, packageJSON)), "workspaces").Exists()
}

func (c Command) isInOuterWorkspace(managerName string) bool {
	for dir, folder := "..", c.project; folder != filepath.Dir(folder); dir, folder = dir+"/..", filepath.Dir(folder) {
		switch has := func(file, mark string) bool { return strings.Contains(c.read(path.Join(dir, file)), mark) }; {
		case managerName == "uv" && has(pyproject, "[tool.uv.workspace]"),
			managerName == "pnpm" && has("pnpm-workspace.yaml", "packages:"),
			managerName == "deno" && (has("deno.json", `"workspace"`) || has("deno.jsonc", `"workspace"`)),
			strings.HasPrefix(managers[managerName].manifests, packageJSON) && c.hasWorkspaces(dir):
			return true
		}
	}
	return false
}
