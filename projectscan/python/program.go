// Package python follows a project's Python as far as that is possible without running it: constants,
// paths, lists, imports, and calls of the project's own functions and classes. What only running
// could tell is a nil Value, never a default. It knows no framework; the catalog asks the questions.
//
// program.go finds and loads modules. statements.go, handlers.go, conditions.go, expressions.go and calls.go
// follow code, with the names of scope.go, the values of values.go and collection.go, and the functions of library.go. served.go
// finds the application that a server runs, from the hints of launch.go, and place.go says where a
// statement about it can go.
package python

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"botscent/internal/base/pycode"
)

const (
	// maxSteps and maxModules bound the work on one package. An application's start takes a few thousand steps.
	maxSteps   = 300_000
	maxModules = 400
	// maxDepth bounds the blocks, calls and imports that are open at once.
	maxDepth = 120
	// maxSearched bounds the files that a search reads. Those near the top come first.
	maxSearched = 1500
)

// Files is a package of a project. Paths are slash paths from the project's root.
type Files interface {
	Read(file string) (string, error)
	// Files lists the package's own source files, without its tests.
	Files() []string
}

// Program is the Python of one package, loaded as it is asked for.
type Program struct {
	files Files
	dir   string
	// roots are the folders that the code itself puts on the module path.
	roots   []string
	sources []string
	modules map[string]*Module
	scopes  map[string]*Scope
	objects []*Object
	// trail has the statements that are being followed, the outermost first.
	trail       []step
	steps, time int
	// asides counts the handlers and conditions that are being followed, and handlerBegan is the time of the innermost handler, or 0.
	asides, handlerBegan int
	fallbacks            []fallback
	// classes are those that the served application may have, once it is asked for.
	classes []string
	// Watched are pieces of text that make a module worth following when it is imported only for what it does.
	Watched []string
	// GaveUp says that a limit was reached, so that what was learned may be incomplete.
	GaveUp bool
}

// Module is a file of the project. Its Text is "" if there is none.
type Module struct {
	File, Text string
	// Statements returns as many as can be read. An edit refuses a file that is not all Python.
	Statements func() []*pycode.Statement
	exists     bool
	program    *Program
}

// Open returns the program in a package's folder.
func Open(files Files, dir string) *Program {
	return &Program{files: files, dir: dir, modules: map[string]*Module{}, scopes: map[string]*Scope{}}
}

// Read reads a file once, and parses it when that is first needed.
func (p *Program) Read(file string) *Module {
	if p.modules[file] == nil {
		text, err := p.files.Read(file)
		parse := func() []*pycode.Statement {
			statements, _ := pycode.Parse(text)
			return statements
		}
		p.modules[file] = &Module{File: file, Text: text, Statements: sync.OnceValue(parse), exists: err == nil, program: p}
	}
	return p.modules[file]
}

func containsAny(text string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}

// load runs a module that this one imports. It returns nil if the project has none of that name.
func (m *Module) load(module string) *Scope { return m.program.Run(m.program.Locate(module, m.File)) }

// spend counts work, and reports whether the program is still within its limits.
func (p *Program) spend(steps int) bool {
	p.steps += steps
	p.GaveUp = p.GaveUp || p.steps > maxSteps || len(p.trail) > maxDepth || len(p.scopes) > maxModules
	return !p.GaveUp
}

// AddRoot puts a folder on the module path, as running a script in it does.
func (p *Program) AddRoot(dir string) { p.roots = append(p.roots, dir) }

// Run follows a module's statements, once, and returns its names. It returns nil for a file that is not there.
func (p *Program) Run(file string) *Scope {
	if p.scopes[file] == nil && file != "" && !p.GaveUp && p.Read(file).exists {
		name := p.nameOf(file)
		p.scopes[file] = &Scope{Module: p.Read(file), names: map[string]binding{
			"__file__":    {value: Text(projectRoot + "/" + file)},
			"__name__":    {value: Text(name)},
			"__package__": {value: Text(strings.TrimSuffix(name, "."+strings.TrimSuffix(path.Base(file), ".py")))},
		}}
		p.scopes[file].block(p.Read(file).Statements())
	}
	return p.scopes[file]
}

// nameOf returns the dotted name under which a file is imported.
func (p *Program) nameOf(file string) string { return nameFrom(p.rootOf(file), file) }

func nameFrom(root, file string) string {
	inside := strings.TrimSuffix(strings.TrimPrefix(file, root+"/"), ".py")
	return strings.ReplaceAll(strings.TrimSuffix(inside, "/__init__"), "/", ".")
}

// rootOf returns the folder above a file's outermost package.
func (p *Program) rootOf(file string) string {
	dir := path.Dir(file)
	for dir != p.dir && dir != "." && p.Read(path.Join(dir, "__init__.py")).exists {
		dir = path.Dir(dir)
	}
	return dir
}

// rootsFor returns the folders from which a file's imports may start, the likeliest first.
func (p *Program) rootsFor(file string) (roots []string) {
	for dir := p.rootOf(file); ; dir = path.Dir(dir) {
		if roots = append(roots, dir); dir == path.Dir(dir) {
			return slices.Concat(roots, p.roots, []string{p.dir, path.Join(p.dir, "src")})
		}
	}
}

// Locate returns the file of a module that another file imports, or "" if the project has none.
func (p *Program) Locate(module, from string) string {
	file, _ := p.locate(module, from)
	return file
}

func (p *Program) locate(module, from string) (file, root string) {
	name := strings.TrimLeft(module, ".")
	roots := p.rootsFor(from)
	if dots := len(module) - len(name); dots > 0 {
		roots = []string{path.Join(from, strings.Repeat("../", dots))}
	} else if name == "" || strings.Contains(name, "/") {
		return "", ""
	}
	for _, root := range roots {
		stem := path.Join(root, strings.ReplaceAll(name, ".", "/"))
		for _, file := range []string{path.Join(stem, "__init__.py"), stem + ".py"} {
			if p.Read(file).exists && (file != from || path.Base(file) == "__init__.py") {
				return file, root
			}
		}
	}
	return "", ""
}

// Sources returns the package's Python files that a server may load, those near the top first.
func (p *Program) Sources() []string {
	if p.sources == nil {
		p.sources = slices.DeleteFunc(slices.Clone(p.files.Files()), func(file string) bool {
			return path.Ext(file) != ".py" || IsTest(strings.TrimPrefix(file, p.dir+"/"))
		})
		slices.SortStableFunc(p.sources, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	}
	return slices.Clone(p.sources)
}

// IsTest reports whether a Python file is one that only a test runner or a reader loads.
func IsTest(file string) bool {
	parts := strings.Split(strings.TrimSuffix(file, ".py"), "/")
	name := parts[len(parts)-1]
	return path.Ext(file) == ".py" && (strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || slices.Contains([]string{"conftest", "test", "tests"}, name) ||
		slices.ContainsFunc(parts[:len(parts)-1], func(dir string) bool {
			return slices.Contains([]string{"test", "tests", "e2e", "docs", "docs_src", "benchmarks"}, dir)
		}))
}

// FileOf is Locate for a name that may also be that of a module which is running, as __name__ is.
func (p *Program) FileOf(module, from string) string {
	for _, file := range append([]string{from}, slices.Sorted(maps.Keys(p.scopes))...) {
		if module == p.nameOf(file) {
			return file
		}
	}
	return p.Locate(module, from)
}

// Objects returns those of these classes that the code has made so far.
func (p *Program) Objects(classes ...string) []*Object { return ofClasses(p.objects, classes) }

func ofClasses(objects []*Object, classes []string) []*Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *Object) bool { return !slices.Contains(classes, o.Class) })
}

// Search yields the sources whose text has one of these pieces.
func (p *Program) Search(pieces ...string) iter.Seq[*Module] {
	return func(yield func(*Module) bool) {
		sources := p.Sources()
		for _, file := range sources[:min(len(sources), maxSearched)] {
			if module := p.Read(file); containsAny(module.Text, pieces...) && !yield(module) {
				return
			}
		}
	}
}
