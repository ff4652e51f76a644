// Package catalog turns the facts of a package into the steps that install or repair Botscent there.
// The printed fix and the edit of --fix are both made from those steps. It does no I/O.
package catalog

import (
	"cmp"
	"slices"
	"strings"

	"botscent/projectscan"
	"botscent/report"
)

// Step is one thing to do.
type Step interface {
	// Words says it as a clause that starts in lower case, with the lines of code that it refers to.
	Words() (clause string, lines []string)
	// Files are those that it writes or removes; none for a step that only a person can take.
	Files() []string
}

// Task is a step in the package that it belongs to.
type Task struct {
	Step
	In projectscan.Package
}

// Plan is the steps against one problem.
type Plan struct {
	Title string
	// Destructive says that a step replaces or removes something.
	Destructive bool
	Tasks       []Task
}

func plan(title string, in projectscan.Package, steps ...Step) Plan {
	p := Plan{Title: title}
	for _, step := range steps {
		p.Tasks = append(p.Tasks, Task{step, in})
	}
	return p
}

func (p Plan) destructive() Plan {
	p.Destructive = true
	return p
}

// Edits returns the tasks that a program can do.
func (p Plan) Edits() []Task {
	return slices.DeleteFunc(slices.Clone(p.Tasks), func(t Task) bool { return t.Files() == nil })
}

// Remedy returns what --fix would do, or nil if that is nothing.
func (p Plan) Remedy() *report.Remedy {
	var files []string
	var steps []report.RemedyStep
	for _, task := range p.Tasks {
		files, steps = append(files, task.Files()...), append(steps, task)
	}
	if files == nil {
		return nil
	}
	slices.Sort(files)
	return &report.Remedy{Title: p.Title, Destructive: p.Destructive, Files: slices.Compact(files), Steps: steps}
}

// PlanOf returns the plan that a remedy was made from.
func PlanOf(remedy report.Remedy) Plan {
	p := Plan{Title: remedy.Title, Destructive: remedy.Destructive}
	for _, step := range remedy.Steps {
		p.Tasks = append(p.Tasks, step.(Task))
	}
	return p
}

// Prerequisite returns the clause that installs the npm package, if a task needs it and it is not there.
func (p Plan) Prerequisite() string {
	for _, task := range p.Edits() {
		_, copies := task.Step.(CopyScript)
		_, tags := task.Step.(AddScriptTag)
		if library := task.In.Library; copies && library.Folder == "" || !copies && !tags && !library.Declared {
			return Install(task.In)
		}
	}
	return ""
}

// Install returns the clause that makes the npm package a dependency.
func Install(in projectscan.Package) string {
	command := map[projectscan.Manager]string{projectscan.NPM: "install ", "": "install ", projectscan.Deno: "add npm:"}[in.Manager]
	if command == "" {
		command = "add "
	}
	clause := "run `" + string(cmp.Or(in.Manager, projectscan.NPM)) + " " + command + "botscent`"
	if in.Dir != "." && in.Dir != "" {
		clause += " in " + in.Dir
	}
	return clause
}

// Advice words the plan after an opening such as "To install the page half, ", or as a sentence of its own.
func (p Plan) Advice(opening string) (advice report.Advice) {
	var clauses []string
	if first := p.Prerequisite(); first != "" {
		clauses = append(clauses, first)
	}
	for _, task := range p.Tasks {
		clause, lines := task.Words()
		if clauses = append(clauses, clause); lines != nil {
			_, isCommand := task.Step.(Restore)
			advice.Blocks = append(advice.Blocks, report.CodeBlock{Shell: isCommand, Lines: lines})
		}
	}
	advice.Text = opening + strings.Join(clauses, "; then ") + "."
	advice.Text = strings.ToUpper(advice.Text[:1]) + advice.Text[1:]
	return advice
}
