package catalog

import (
	"slices"
	"strings"

	"botscent/projectscan"
	"botscent/report"
)

// Task is a step in the package that it belongs to.
type Task struct {
	Step
	In projectscan.Package
	// Half is "" outside a plan for both.
	Half Half
}

// Half is one of the library's two.
type Half string

// The halves.
const (
	PageHalf   Half = "page half"
	ServerHalf Half = "server half"
)

// Check returns the one that tells of a site without this half.
func (h Half) Check() report.ID {
	if h == PageHalf {
		return report.PageScript
	}
	return report.ServerHalf
}

// Plan is the steps against one problem.
type Plan struct {
	Title string
	// Destructive says that a step replaces or removes something.
	Destructive bool
	Tasks       []Task
	// left are the edits of a half that Leaving took out.
	left []Task
}

func plan(title string, in projectscan.Package, steps ...Step) Plan {
	p := Plan{Title: title}
	for _, step := range steps {
		p.Tasks = append(p.Tasks, Task{Step: step, In: in})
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
	for _, task := range p.Tasks {
		files = append(files, task.Files()...)
	}
	if files == nil {
		return nil
	}
	slices.Sort(files)
	return &report.Remedy{Title: p.Title, Destructive: p.Destructive, Files: slices.Compact(files), Plan: p}
}

// PlanOf returns the plan that a remedy was made from.
func PlanOf(remedy report.Remedy) Plan { return remedy.Plan.(Plan) }

// writes reports whether the plan has an edit, and none that is refused.
func (p Plan) writes() bool {
	return len(p.Edits()) > 0 && !slices.ContainsFunc(p.Tasks, func(t Task) bool { _, refused := t.Step.(Refusal); return refused })
}

// byHand leaves the refused edits to a person.
func (p Plan) byHand() Plan {
	for i, task := range p.Tasks {
		if refusal, ok := task.Step.(Refusal); ok {
			p.Tasks[i].Step = refusal.Instead
		}
	}
	return p
}

// Leaving returns a plan for both halves without this one.
func (p Plan) Leaving(half Half) Plan {
	rest := Plan{Title: "Add the " + string(PageHalf)}
	if half == PageHalf {
		rest.Title = "Add the " + string(ServerHalf)
	}
	for _, task := range p.Tasks {
		if task.Half == half {
			rest.left = append(rest.left, task)
		} else {
			rest.Tasks = append(rest.Tasks, task)
		}
	}
	return rest
}

// Left returns the half that the plan makes no edit for, and the plan for that; "" if there is none.
func (p Plan) Left() (Half, Plan) {
	if p.left != nil {
		return p.left[0].Half, Plan{Tasks: p.left}
	}
	for _, half := range []Half{PageHalf, ServerHalf} {
		if rest := (Plan{Tasks: p.Leaving(half).left}); rest.Tasks != nil && len(rest.Edits()) == 0 {
			return half, rest
		}
	}
	return "", Plan{}
}

func (p Plan) of(half Half) []Task {
	for i := range p.Tasks {
		p.Tasks[i].Half = half
	}
	return p.Tasks
}

// Advice words the plan after an opening such as "To install the page half, ", or as a sentence of its own.
func (p Plan) Advice(opening string) (advice report.Advice) {
	var clauses []string
	for _, task := range p.Tasks {
		prerequisite, step := task.advice()
		if prerequisite != "" && !slices.Contains(clauses, prerequisite) {
			clauses = append(clauses, prerequisite)
		}
		clauses, advice.Blocks = append(clauses, step.Text), append(advice.Blocks, step.Blocks...)
	}
	advice.Text = opening + strings.Join(clauses, "; then ") + "."
	advice.Text = strings.ToUpper(advice.Text[:1]) + advice.Text[1:]
	return advice
}
