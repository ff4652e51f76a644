package catalog

import (
	"cmp"
	"path"
	"slices"

	"botscent/internal/fix/install"
	"botscent/projectscan"
	"botscent/report"
)

// Need is something of the library's that a step cannot do without.
type Need int

// The needs.
const (
	Nothing Need = iota
	// NPMPackage and PythonPackage have to be dependencies, and Script to be on the disk.
	NPMPackage
	PythonPackage
	Script
)

// Lacks returns what the task needs and its package does not have.
func (t Task) Lacks() Need {
	switch library := t.In.Library; step := t.Step.(type) {
	case ByHand:
		return Task{Step: step.Step, In: t.In}.Lacks()
	case Depend:
		return step.Need
	case Create, EditScript, Wrap:
		if !library.Declared {
			return NPMPackage
		}
	case CopyScript:
		switch {
		case library.Folder != "":
		case t.In.IsNPM && !library.Declared && !library.Zipped && !usesPython(t.In.Frameworks):
			return NPMPackage
		default:
			return Script
		}
	case Edit:
		if path.Ext(string(step.File)) == ".py" && !library.Required {
			return PythonPackage
		}
	}
	return Nothing
}

// packs reports whether the script has to come from the package's archive, since no install puts it on the disk.
func (t Task) packs() bool {
	return t.Lacks() == Script && (!t.In.Library.Declared || t.In.Library.Zipped)
}

func usesPython(names []string) bool {
	return first(names, func(f Framework) bool { return f.Python != nil || f.Layer == Runner }).Name != ""
}

// Manager returns the package manager that supplies what the task lacks.
func (t Task) Manager() string {
	if t.Lacks() == PythonPackage {
		return string(cmp.Or(t.In.PythonManager, projectscan.Pip))
	}
	return string(cmp.Or(t.In.Manager, projectscan.NPM))
}

// Dir returns the folder in which that manager runs.
func (t Task) Dir() string {
	if t.Lacks() == PythonPackage {
		return t.In.Dir
	}
	return cmp.Or(t.In.NPMDir, t.In.Dir)
}

// Prerequisite returns the clause with which a person supplies what the task lacks, or "".
func (t Task) Prerequisite() string {
	clause := "run `" + install.Line(t.Manager()) + "`"
	switch need := t.Lacks(); {
	case need == Nothing:
		return ""
	case t.packs():
		return "run `" + install.PackLine + "` in a temporary folder, and unpack the archive there"
	case need == Script:
		clause = "run `" + t.Manager() + " install`"
	}
	if t.Dir() != "." && t.Dir() != "" {
		clause += " in " + t.Dir()
	}
	if t.Manager() == string(projectscan.Pip) {
		clause += ", and add botscent to the Python requirements"
	}
	return clause
}

// advice is the step's, after the clause for what it lacks.
func (t Task) advice() (prerequisite string, advice report.Advice) {
	switch step := t.Step.(type) {
	case Depend:
		return "", report.Advice{Text: t.Prerequisite()}
	case CopyScript:
		if t.packs() {
			return "", say("%s; then copy its package/dist/%s to %s", t.Prerequisite(), path.Base(string(step.File)), step.File)
		}
	}
	return t.Prerequisite(), t.Advice()
}

// NotADependency is the problem that Depend mends. Package checks declares it.
const NotADependency report.Code = "not-a-dependency"

// Depend only makes the library a dependency. File is the manifest that lists it then.
type Depend struct {
	File
	Need Need
}

// Advice implements Step. A plan has the command too.
func (Depend) Advice() report.Advice { return say("make botscent a dependency") }

// AddDependency is for an import of a library that the package does not list.
func AddDependency(in projectscan.Package, use projectscan.Import) Plan {
	step := Depend{Need: NPMPackage}
	if use.IsPython() {
		step.Need = PythonPackage
	}
	task := Task{Step: step, In: in}
	step.File = File(path.Join(task.Dir(), install.Manifest(task.Manager())))
	return plan("Make botscent a dependency", in, step)
}

// ByHand is an edit that stays the owner's to make, as one that has a platform run more often.
type ByHand struct{ Step }

// Files implements Step.
func (ByHand) Files() []string { return nil }

// requirePython returns the step that a Python server's advice starts with, if no package requires the library.
func (s Site) requirePython() []Step {
	if s.Project == nil || slices.ContainsFunc(s.Project.Packages, func(p projectscan.Package) bool { return p.Library.Required }) {
		return nil
	}
	in := s.choose(func(p projectscan.Package) bool { return usesPython(p.Frameworks) })
	return []Step{Manual(Task{Step: Depend{Need: PythonPackage}, In: in}.Prerequisite())}
}
