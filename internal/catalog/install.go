package catalog

import (
	"cmp"
	"path"

	"botscent/projectscan"
)

// Need is something of the library's that a step cannot do without.
type Need int

// The needs.
const (
	Nothing Need = iota
	// NPMPackage has to be a dependency, and Script to be on the disk.
	NPMPackage
	Script
	PythonPackage
)

// Lacks returns what the task needs and its package does not have.
func (t Task) Lacks() Need {
	switch library := t.In.Library; step := t.Step.(type) {
	case Create, EditScript, Wrap:
		if !library.Declared {
			return NPMPackage
		}
	case CopyScript:
		if library.Folder == "" {
			return Script
		}
	case Edit:
		if path.Ext(string(step.File)) == ".py" && !library.Required {
			return PythonPackage
		}
	}
	return Nothing
}

// Prerequisite returns the clause that installs the first package which a task lacks, or "".
func (p Plan) Prerequisite() string {
	for _, task := range p.Tasks {
		switch task.Lacks() {
		case NPMPackage, Script:
			return Install(task.In)
		case PythonPackage:
			return installInPython
		case Nothing:
		}
	}
	return ""
}

const installInPython = "run `pip install botscent`, and add botscent to the Python requirements"

// Install returns the clause that makes the npm package a dependency.
func Install(in projectscan.Package) string {
	command := map[projectscan.Manager]string{projectscan.NPM: "install ", "": "install ", projectscan.Deno: "add npm:"}[in.Manager]
	clause := "run `" + string(cmp.Or(in.Manager, projectscan.NPM)) + " " + cmp.Or(command, "add ") + "botscent`"
	if in.Dir != "." && in.Dir != "" {
		clause += " in " + in.Dir
	}
	return clause
}
