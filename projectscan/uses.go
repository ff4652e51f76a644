package projectscan

import (
	"path"
	"slices"
	"strings"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/python"
)

type (
	// Import is one use of a Botscent entry.
	Import = imports.Use
	// Route is one of an application that comes before its adapter.
	Route = imports.Route
	// Transport is an adapter's option.
	Transport = imports.Transport
)

// The values of a Transport.
const (
	TransportAlways   = imports.TransportAlways
	TransportNever    = imports.TransportNever
	TransportTrue     = imports.TransportTrue
	TransportMeantOff = imports.TransportMeantOff
	TransportComputed = imports.TransportComputed
)

// Whole is among an Import's Names when it takes all the exports.
const Whole = imports.Whole

// UndeclaredImport is an import of a package that no manifest around it lists.
type UndeclaredImport struct {
	Import
	// Incidental says that something else installs the npm package.
	Incidental bool
}

// IsTest reports whether one of the package's files is a test or a sample.
func (p Package) IsTest(file string) bool {
	file = strings.TrimPrefix(file, p.Dir+"/")
	dirs := strings.Split(path.Dir(file), "/")
	name := path.Base(file)
	isTemplate := dirs[0] == "templates" && !script.IsSource(name) // a page's, and not a generator's
	return python.IsTest(file) || !isTemplate && slices.Contains(sampleDirs, dirs[0]) || slices.Contains(dirs, "__tests__") || hasTestMark(name)
}

// IsSurelyTest reports whether only a test runner loads a file. A site can also be called test.py, or lie in examples/.
func IsSurelyTest(file string) bool {
	dirs, name := strings.Split(path.Dir(file), "/"), path.Base(file)
	if path.Ext(name) == ".py" {
		return name == "conftest.py" || python.IsTest(name) && slices.Contains(dirs, "tests")
	}
	return slices.Contains(dirs, "__tests__") || script.IsSource(name) && hasTestMark(name)
}

func mayBeTheSites(use Import) bool { return !IsSurelyTest(use.File) }

func hasTestMark(name string) bool {
	return slices.ContainsFunc([]string{".test.", ".spec.", ".stories."}, func(mark string) bool { return strings.Contains(name, mark) })
}

// findUndeclared takes one import for each package.
func (s *scan) findUndeclared() {
	var inNPM, inPython, anyPython, anyNPM bool
	for _, p := range s.byDir {
		_, npm := p.npm[imports.Library]
		_, python := p.python[imports.Library]
		inNPM, inPython, anyPython, anyNPM = inNPM || npm, inPython || python, anyPython || len(p.python) > 0, anyNPM || p.IsNPM
	}
	for _, p := range s.Packages {
		at := slices.IndexFunc(p.Imports, func(use Import) bool {
			if use.IsPython() {
				return anyPython && !inPython
			}
			return use.Specifier != "" && !p.Library.Declared && anyNPM && p.Manager != Deno
		})
		if at >= 0 && len(s.BrokenManifests) == 0 {
			s.Undeclared = append(s.Undeclared, UndeclaredImport{p.Imports[at], inNPM || p.Library.Folder != ""})
		}
	}
}
