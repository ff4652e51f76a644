// Package modules follows names through a project's JavaScript modules, without running them.
// graph.go loads them, locate.go resolves specifiers, and value.go names. shape.go tells whether two values are
// the same code. setting.go is the one reader of static settings, with reader.go, changes.go and text.go behind it.
package modules

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/tidwall/pretty"

	"botscent/internal/base/limit"
	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/manifest"
)

// maxModules keeps a proxy that imports the whole application from costing a parse of all of it.
const maxModules = 200

// FileError is a module that could not be read or parsed.
type FileError struct {
	File string
	Err  error
}

func (e *FileError) Error() string { return e.File + ": " + e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

// Graph holds the modules of one version of a project, loaded as they are needed.
type Graph struct {
	files.Tree
	ctx       context.Context
	workspace map[string]string // package name to directory
	loaded    map[string]loadResult
	listings  map[string][]files.Entry
	located   map[[2]string]string // directory and specifier to file
	settings  map[string]string    // JSON files by path
	aliases   map[string]aliases   // by tsconfig
	// steps is what remains for the present question; cycles and chains use it up.
	steps int
	// failure is the first file that could not be read on the way to an answer.
	failure error
}

type loadResult struct {
	module *script.Module
	err    error
}

// NewGraph returns a Graph over tree. workspace maps the names of the project's packages to their directories.
func NewGraph(ctx context.Context, tree files.Tree, workspace map[string]string) *Graph {
	return &Graph{
		Tree: tree, ctx: ctx, workspace: workspace,
		loaded: map[string]loadResult{}, listings: map[string][]files.Entry{},
		located: map[[2]string]string{}, settings: map[string]string{}, aliases: map[string]aliases{},
	}
}

// Over returns a Graph of another tree, within the same budget.
func (g *Graph) Over(tree files.Tree, workspace map[string]string) *Graph {
	return NewGraph(g.ctx, tree, workspace)
}

// Load parses a file. The error is a *FileError.
func (g *Graph) Load(file string) (*script.Module, error) {
	result, ok := g.loaded[file]
	if !ok {
		if result.module, result.err = g.parse(file); result.err != nil {
			result.err = &FileError{file, result.err}
		}
		g.loaded[file] = result
	}
	return result.module, result.err
}

// Loaded returns the files that have been loaded so far, sorted.
func (g *Graph) Loaded() []string { return slices.Sorted(maps.Keys(g.loaded)) }

func (g *Graph) parse(file string) (*script.Module, error) {
	if len(g.loaded) >= maxModules {
		return nil, limit.Error("past the 200 files that the scan follows a proxy into")
	}
	text, err := g.Read(file)
	if err != nil {
		return nil, err
	}
	switch path.Ext(file) { // data is read as the module that exports it
	case ".toml":
		if text, err = manifest.JSONOf(text); err != nil {
			return nil, err
		}
		fallthrough
	case ".json", ".jsonc":
		text = "export default " + text
	}
	return script.Parse(g.ctx, file, text)
}

func (g *Graph) fail(err error) {
	if g.failure == nil {
		g.failure = err
	}
}

func (g *Graph) isFile(file string) bool { return g.Has(file, false) }

// Has reports whether there is such a file or directory. It lists each directory once.
func (g *Graph) Has(file string, isDir bool) bool {
	dir := path.Dir(file)
	entries, ok := g.listings[dir]
	if !ok {
		var err error
		if entries, err = g.List(dir); err != nil {
			g.fail(&FileError{dir, err})
			return false
		}
		g.listings[dir] = entries
	}
	return slices.Contains(entries, files.Entry{Name: path.Base(file), Dir: isDir})
}

// json returns "" for a file that is not there.
func (g *Graph) json(file string) string {
	text, ok := g.settings[file]
	if !ok && g.isFile(file) {
		var err error
		if text, err = g.Read(file); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, files.ErrLinkOut) {
			g.fail(&FileError{file, err})
		}
		text = string(pretty.Spec([]byte(text))) // without comments
		g.settings[file] = text
	}
	return text
}
