// Package manifest reads what a project declares: dependencies and workspaces.
// manifest.go has the files of JavaScript projects, and python.go those of Python's.
package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"botscent/internal/base/limit"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"go.yaml.in/yaml/v4"
)

// The manifests of JavaScript projects.
const (
	PackageJSON   = "package.json"
	PnpmWorkspace = "pnpm-workspace.yaml"
	YarnSettings  = ".yarnrc.yml"
)

const defaultCatalog = "default"

// Manifest is what one file declares.
type Manifest struct {
	Name string
	// Dependencies maps names to version ranges. Python's names are normalised and have no range.
	Dependencies map[string]string
	Workspaces   Globs
	// Catalogs holds a workspace's version ranges, by catalog and package. The unnamed catalog is "default".
	Catalogs map[string]map[string]string
	// Module says "type": "module". Manager is the name in "packageManager".
	Module  bool
	Manager string
	Main    string
	// Scripts are commands by their names, which Deno calls tasks.
	Scripts map[string]string
}

// SyntaxError is where a manifest stops making sense. Line and Column count from 1, and are 0 if unknown.
type SyntaxError struct {
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string { return e.Message }

// Is reports whether Parse reads a file of this name.
func Is(file string) bool {
	name := path.Base(file)
	return name == PackageJSON || name == PnpmWorkspace || IsDeno(name) || IsPython(file)
}

// IsDeno reports whether a file of this name is Deno's configuration.
func IsDeno(name string) bool { return name == "deno.json" || name == "deno.jsonc" }

// Parse returns what it could read even along with a *SyntaxError.
func Parse(file, text string) (found Manifest, err error) {
	switch name := path.Base(file); {
	case name == PackageJSON:
		found, err = parsePackage(text)
	case IsDeno(name):
		found = parseDeno(text)
	case name == PnpmWorkspace || name == YarnSettings:
		found, err = parsePnpmWorkspace(text)
	default:
		found.Dependencies, err = pythonDependencies(file, text)
	}
	if slices.ContainsFunc(found.Workspaces, limit.GlobMultiplies) {
		found.Workspaces = slices.DeleteFunc(found.Workspaces, limit.GlobMultiplies)
		err = &SyntaxError{Message: "the braces of a workspace's pattern stand for more than the 1,024 patterns that the scan tries"}
	}
	return found, err
}

// parseDeno takes a dependency's name from the import map, and its version from a specifier such as npm:hono@4.
func parseDeno(text string) Manifest {
	config := gjson.ParseBytes(pretty.Spec([]byte(text)))
	found := Manifest{Module: true, Dependencies: map[string]string{}, Scripts: map[string]string{}}
	for name, specifier := range config.Get("imports").Map() {
		found.Dependencies[strings.TrimSuffix(name, "/")] = specifier.Str[strings.LastIndex(specifier.Str, "@")+1:]
	}
	for name, task := range config.Get("tasks").Map() {
		found.Scripts[name] = cmp.Or(task.Str, task.Get("command").Str)
	}
	return found
}

func parsePackage(text string) (Manifest, error) {
	field := func(name string) gjson.Result { return gjson.Get(text, name) } // also in a file that is not quite JSON
	found := Manifest{
		Name: field("name").Str, Module: field("type").Str == "module", Main: field("main").Str,
		Dependencies: stringsIn(field("peerDependencies"), field("optionalDependencies"), field("devDependencies"), field("dependencies")),
		Scripts:      stringsIn(field("scripts")),
	}
	found.Manager, _, _ = strings.Cut(field("packageManager").Str, "@")
	workspaces := field("workspaces")
	// Bun takes catalogs from both places.
	found.Catalogs = map[string]map[string]string{defaultCatalog: stringsIn(field("catalog"), workspaces.Get("catalog"))}
	for _, named := range []gjson.Result{field("catalogs"), workspaces.Get("catalogs")} {
		for name, ranges := range named.Map() {
			found.Catalogs[name] = stringsIn(ranges)
		}
	}
	if workspaces.IsObject() {
		workspaces = workspaces.Get("packages")
	}
	for _, glob := range workspaces.Array() {
		found.Workspaces = append(found.Workspaces, glob.Str)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		before := text[:max(0, min(int(syntax.Offset), len(text))-1)]
		column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		return found, &SyntaxError{1 + strings.Count(before, "\n"), column, syntax.Error()}
	}
	if !gjson.Parse(text).IsObject() {
		return found, &SyntaxError{1, 1, "it is not a JSON object"}
	}
	return found, nil
}

// stringsIn merges objects of strings. A later one wins.
func stringsIn(objects ...gjson.Result) map[string]string {
	merged := map[string]string{}
	for _, object := range objects {
		for key, value := range object.Map() {
			merged[key] = value.Str
		}
	}
	return merged
}

func parsePnpmWorkspace(text string) (Manifest, error) {
	var file struct {
		Packages []string                     `yaml:"packages"`
		Catalog  map[string]string            `yaml:"catalog"`
		Catalogs map[string]map[string]string `yaml:"catalogs"`
	}
	err := yaml.Unmarshal([]byte(text), &file)
	found := Manifest{Workspaces: file.Packages, Catalogs: map[string]map[string]string{defaultCatalog: file.Catalog}}
	maps.Copy(found.Catalogs, file.Catalogs)
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		return found, &SyntaxError{load.Mark.Line, load.Mark.Column, load.Message}
	}
	if err != nil {
		return found, &SyntaxError{Message: err.Error()}
	}
	return found, nil
}

// Globs name a workspace's packages. One that starts with "!" takes packages out.
type Globs []string

// Include reports whether the package in dir, a path from the workspace's root, belongs to it.
func (globs Globs) Include(dir string) bool {
	included := false
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(glob, "!")
		glob = path.Clean(strings.TrimPrefix(strings.ReplaceAll(glob, `\`, "/"), "/"))
		if matched, _ := doublestar.Match(glob, dir); matched && negated {
			return false
		} else if matched {
			included = true
		}
	}
	return included
}
