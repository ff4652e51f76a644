// Package python follows a project's Python as far as that is possible without running it: constants,
// paths, lists, imports, and calls of the project's own functions and classes. What only running
// could tell is a nil Value, never a default. It knows no framework; the catalog asks the questions.
//
// program.go finds and loads modules. statements.go, expressions.go and calls.go follow code, with
// the values of values.go and the standard library of paths.go. served.go finds the application that
// a server runs, from the hints of launch.go, and place.go says where a statement about it can go.
package python

import (
	"maps"
	"path"
	"slices"
	"strings"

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
	texts   map[string]*string
	parsed  map[string]*Module
	modules map[string]*Scope
	objects []*Object
	// trail has the statements that are being followed, the outermost first.
	trail       []step
	steps, time int
	// inMain counts the open blocks that run only when their file is the program.
	inMain int
	// Watched are pieces of text that make a module worth following when it is imported only for what it does.
	Watched []string
	// GaveUp says that a limit was reached, so that what was learned may be incomplete.
	GaveUp bool
}

// Module is a parsed file.
type Module struct {
	File       string
	Statements []*pycode.Statement
}

// Place is a statement of a module.
type Place struct {
	*Module
	Statement *pycode.Statement
}

// Anchor finds the statement again in the file's bytes.
func (p Place) Anchor() pycode.Anchor { return pycode.AnchorOf(p.Statements, p.Statement) }

// Open returns the program in a package's folder.
func Open(files Files, dir string) *Program {
	return &Program{files: files, dir: dir, texts: map[string]*string{}, parsed: map[string]*Module{}, modules: map[string]*Scope{}}
}

// Text returns a file's text, and whether there is such a file.
func (p *Program) Text(file string) (string, bool) {
	text, known := p.texts[file]
	if !known {
		if read, err := p.files.Read(file); err == nil {
			text = &read
		}
		p.texts[file] = text
	}
	if text == nil {
		return "", false
	}
	return *text, true
}

func (p *Program) exists(file string) bool {
	_, exists := p.Text(file)
	return exists
}

// AddRoot puts a folder on the module path, as running a script in it does.
func (p *Program) AddRoot(dir string) { p.roots = append(p.roots, dir) }

// Parse returns a file's statements, as far as they can be read. An edit refuses a file that is not all Python.
func (p *Program) Parse(file string) *Module {
	if p.parsed[file] == nil {
		text, _ := p.Text(file)
		statements, _ := pycode.Parse(text)
		p.parsed[file] = &Module{file, statements}
	}
	return p.parsed[file]
}

// Run follows a module's statements, once, and returns its names. It returns nil for a file that is not there.
func (p *Program) Run(file string) *Scope {
	if scope, ran := p.modules[file]; ran {
		return scope
	}
	if p.GaveUp = p.GaveUp || len(p.modules) == maxModules; !p.exists(file) || p.GaveUp {
		return nil
	}
	scope := p.newScope(p.Parse(file), nil)
	scope.names["__file__"] = binding{value: Text(projectRoot + "/" + file)}
	scope.names["__name__"] = binding{value: Text(p.nameOf(file))}
	scope.names["__package__"] = binding{value: Text(strings.TrimSuffix(p.nameOf(file), "."+strings.TrimSuffix(path.Base(file), ".py")))}
	p.modules[file] = scope
	outerMain := p.inMain
	p.inMain = 0
	scope.block(scope.Statements)
	p.inMain = outerMain
	return scope
}

// nameOf returns the dotted name under which a file is imported.
func (p *Program) nameOf(file string) string {
	inside := strings.TrimPrefix(file, p.rootOf(file)+"/")
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(inside, ".py"), "/__init__"), "/", ".")
}

// rootOf returns the folder above a file's outermost package.
func (p *Program) rootOf(file string) string {
	dir := path.Dir(file)
	for dir != p.dir && dir != "." && p.exists(path.Join(dir, "__init__.py")) {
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
			if p.exists(file) && (file != from || path.Base(file) == "__init__.py") {
				return file, root
			}
		}
	}
	return "", ""
}

// Follow returns what an imported name stands for. It stays Imported if it is a module, or not the project's.
func (p *Program) Follow(value Value) Value {
	for range maxDepth {
		imported, isImported := value.(Imported)
		if !isImported {
			return value
		}
		module, name := imported.split()
		scope := p.Run(p.Locate(module, imported.from))
		if scope == nil {
			return imported
		}
		found, defined := scope.names[name]
		if inner, isOwn := found.value.(Imported); !defined || isOwn && inner.from == scope.File && p.Locate(inner.Name, inner.from) == p.Locate(imported.Name, imported.from) && p.Locate(inner.Name, inner.from) != "" {
			return imported // a package's module
		}
		value = found.value
	}
	return nil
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
	if module == p.nameOf(from) {
		return from
	}
	for _, file := range slices.Sorted(maps.Keys(p.modules)) {
		if module == p.nameOf(file) {
			return file
		}
	}
	return p.Locate(module, from)
}

// Items returns the items that a list is known to have, each followed. It returns nil for anything else.
func (p *Program) Items(value Value) []Value {
	if list, isList := p.Follow(value).(*List); isList {
		return p.followAll(list.Items)
	}
	return nil
}

// Objects returns those of these classes that the code has made so far.
func (p *Program) Objects(classes ...string) []*Object { return ofClasses(p.objects, classes) }

func ofClasses(objects []*Object, classes []string) []*Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *Object) bool { return !slices.Contains(classes, o.Class) })
}

// RunThoseWith runs each module whose text has one of these pieces.
func (p *Program) RunThoseWith(pieces ...string) (files []string) {
	sources := p.Sources()
	for _, file := range sources[:min(len(sources), maxSearched)] {
		if p.hasAny(file, pieces) && p.Run(file) != nil {
			files = append(files, file)
		}
	}
	return files
}

func (p *Program) hasAny(file string, pieces []string) bool {
	text, _ := p.Text(file)
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}
