package python

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/prefer"
	"botscent/internal/base/pycode"
)

const (
	// maxLayers bounds the wrappers around an application, and the mounts inside it.
	maxLayers = 6
	// maxRounds reaches a subclass, a factory that calls it, and the file that calls the factory.
	maxRounds = 3
)

// What servers and their guides call an application, its factory and its file.
var (
	usualNames     = []string{"app", "application", "create_app", "make_app"}
	usualFileNames = []string{"wsgi.py", "asgi.py", "app.py", "main.py", "server.py", "run.py", "__init__.py"}
)

// App is the application that a server runs.
type App struct {
	*Object
	// File and Name are what a server is given. Name is "" for one that only running the file makes.
	File, Name string
	// Factory says that Name is a function to call.
	Factory bool
	// Wrapped says that Name gives a wrapper around it.
	Wrapped bool
	program *Program
	// parts are the objects that it mounts, at any depth.
	parts []*Object
}

// Served finds the one application of these classes that is served: the one that the project's
// launchers or its wsgi.py or asgi.py name, or else the one that no other mounts. With an error
// it still returns one of those that it found, if any.
func (p *Program) Served(classes ...string) (App, error) {
	p.classes = classes
	search := search{p}
	var apps []App
	for _, text := range p.Launchers() {
		if len(apps) != 1 {
			apps = outermost(search.at(p.targetsIn(text)))
		}
	}
	if len(apps) != 1 {
		apps = outermost(search.at([]target{{file: path.Join(p.dir, "wsgi.py")}, {file: path.Join(p.dir, "asgi.py")}}))
	}
	if len(apps) != 1 {
		apps = p.likeliest(outermost(search.everywhere()))
	}
	switch {
	case len(apps) == 0:
		return App{}, errors.New("no file makes an application")
	case p.GaveUp:
		return apps[0], errors.New("the application's start is longer than the scan follows")
	case len(apps) > 1:
		return apps[0], fmt.Errorf("%s and %s each make an application, and nothing says which one is served", apps[0].Made().File, apps[1].Made().File)
	}
	return apps[0], nil
}

// search looks for the applications of the program's classes.
type search struct{ *Program }

// at returns the application that each target names, if it does.
func (s search) at(targets []target) (apps []App) {
	for _, wanted := range targets {
		names := usualNames
		if wanted.name != "" {
			names = []string{wanted.name}
		}
		for _, name := range names {
			if app, found := s.named(wanted.file, name); found {
				apps = append(apps, app)
				break
			}
		}
	}
	return apps
}

// named returns the application that a module has under this name, or that its function of that name returns.
func (s search) named(file, name string) (App, bool) {
	scope := s.Run(file)
	if scope == nil {
		return App{}, false
	}
	value := scope.Value(pycode.ParseExpr(pycode.Tokens(name)))
	factory, isFactory := value.(function)
	if isFactory {
		value = factory.run(&Arguments{})
	}
	app, found := s.appOf(value, file, name)
	app.Factory = isFactory
	return app, found
}

func (s search) appOf(value Value, file, name string) (App, bool) {
	o := s.unwrap(value, 0)
	if o == nil {
		return App{}, false
	}
	app := App{Object: o, File: file, Name: name, Wrapped: value != Value(o), program: s.Program}
	app.collect(o, 0)
	return app, true
}

// unwrap returns an application, or the first one that a wrapper such as ProxyFix was given.
func (s search) unwrap(value Value, depth int) *Object {
	o, isObject := Follow(value).(*Object)
	if !isObject || depth > maxLayers {
		return nil
	}
	if slices.Contains(s.classes, o.Class) {
		return o
	}
	for _, argument := range o.all() {
		if inner := s.unwrap(argument, depth+1); inner != nil {
			return inner
		}
	}
	return nil
}

// collect adds to parts all that a value mounts, routes to or wraps.
func (a *App) collect(value Value, depth int) {
	var inner []Value
	switch value := Follow(value).(type) {
	case *Collection:
		inner = value.all()
	case *Object:
		if slices.Contains(a.parts, value) || value == a.Object && depth > 0 {
			return
		}
		inner = []Value{value.Named["routes"], value.attributes["wsgi_app"]}
		if depth > 0 {
			a.parts, inner = append(a.parts, value), append(inner, value.all()...)
		}
		for _, call := range value.Calls {
			if call.Method == "mount" || call.Method == "host" {
				inner = append(inner, call.all()...)
			}
		}
	}
	for _, part := range inner {
		if depth < maxLayers {
			a.collect(part, depth+1)
		}
	}
}

// Parts returns the objects of a class that the application mounts or routes to.
func (a App) Parts(classes ...string) []*Object { return ofClasses(a.parts, classes) }

// everywhere runs the files that name a class, and then those that name the factories and subclasses in these.
func (s search) everywhere() (apps []App) {
	var words []string
	for _, class := range s.classes {
		words = append(words, class[strings.LastIndexByte(class, '.')+1:])
	}
	var files []string
	var factories []target
	for round, searched := 0, 0; round < maxRounds && searched < len(words); round++ {
		var pieces []string
		for ; searched < len(words); searched++ {
			pieces = append(pieces, words[searched]+"(", words[searched]+")")
		}
		for module := range s.Search(pieces...) {
			if s.Run(module.File) == nil || slices.Contains(files, module.File) {
				continue
			}
			files = append(files, module.File)
			for _, maker := range makersIn(module, words) {
				words, factories = append(words, maker), append(factories, target{module.File, maker})
			}
		}
	}
	for _, file := range files {
		apps = append(apps, s.variablesOf(file)...)
	}
	ran := slices.Clone(s.objects)
	apps = append(apps, s.at(factories)...)
	for _, o := range ran { // such as one that main() makes and runs
		if slices.Contains(s.classes, o.Class) && !o.isAside {
			app, _ := s.appOf(o, o.Made().File, "")
			apps = append(apps, app)
		}
	}
	return apps
}

// makersIn returns the functions and classes at a file's top that call, or derive from, one of these names.
func makersIn(module *Module, words []string) (names []string) {
	for _, top := range module.Statements() {
		if top.Defines() == "" {
			continue
		}
		for inner := range pycode.Walk([]*pycode.Statement{top}) {
			if makes(inner, slices.Concat(words, names)) {
				names = append(names, top.Defines())
				break
			}
		}
	}
	return names
}

func makes(statement *pycode.Statement, words []string) bool {
	keyword, tokens := statement.Keyword(), statement.Tokens
	for i := 1; i < len(tokens) && keyword != "def"; i++ {
		isCalled := i+1 < len(tokens) && tokens[i+1].Text == "("
		if (isCalled || keyword == "class") && slices.Contains(words, tokens[i].Text) {
			return true
		}
	}
	return false
}

// variablesOf returns the applications that a server could take from a module.
func (s search) variablesOf(file string) (apps []App) {
	scope := s.Run(file)
	for _, name := range union(usualNames, slices.Sorted(maps.Keys(scope.names))) {
		if o, isObject := scope.names[name].value.(*Object); isObject && !o.made.inMain() {
			// Extensions are given the application too, and are no wrappers.
			if app, found := s.appOf(o, file, name); found && (!app.Wrapped || slices.Contains(usualNames, name)) {
				apps = append(apps, app)
			}
		}
	}
	return apps
}

// outermost drops what another mounts, and keeps the first of those that one statement makes.
func outermost(all []App) (apps []App) {
	for _, app := range all {
		isPart := slices.ContainsFunc(all, func(other App) bool {
			return slices.ContainsFunc(other.parts, func(part *Object) bool {
				return part == app.Object || app.Factory && part.Made() == app.Made()
			})
		})
		if !isPart && !slices.ContainsFunc(apps, func(kept App) bool { return kept.Made() == app.Made() }) {
			apps = append(apps, app)
		}
	}
	return apps
}

// likeliest narrows several applications down by where and how they are made, as long as one is left.
func (p *Program) likeliest(apps []App) []App {
	if len(apps) < 2 {
		return apps
	}
	// Code may hand a server the application's name, as in uvicorn.run("shop.web:app").
	var started []target
	for _, file := range p.Sources() {
		if name := path.Base(file); slices.Contains(usualFileNames, name) || name == "__main__.py" {
			started = append(started, p.targetsIn(strings.ReplaceAll(p.Read(file).Text, "(\n", "("))...)
		}
	}
	isAside := func(dir string) bool {
		return slices.Contains([]string{"scripts", "tools", "bin", "migrations", "old", "legacy", "demo", "samples"}, dir)
	}
	return prefer.Best(apps,
		func(app App) bool {
			return !slices.ContainsFunc(strings.Split(path.Dir(app.Made().File), "/"), isAside)
		},
		func(app App) bool { return slices.Contains(started, target{app.File, app.Name}) },
		func(app App) bool {
			return slices.Contains(usualFileNames, path.Base(app.File)) && slices.Contains(usualNames, app.Name)
		})
}
