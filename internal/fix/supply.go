package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"botscent/internal/catalog"
	"botscent/internal/checks"
	"botscent/internal/fix/install"
	"botscent/internal/fix/ledger"
	"botscent/projectscan"
	"botscent/report"
)

// supply is one command that gets something of the library's.
type supply struct {
	need catalog.Need
	dir  string
}

func supplyFor(task catalog.Task) supply {
	if task.Lacks() == catalog.Script { // one copy serves every package
		return supply{catalog.Script, ""}
	}
	return supply{task.Lacks(), task.In.Dir}
}

// lacking returns the edits that cannot be made with what the project has.
func (d *draft) lacking(plan catalog.Plan) []catalog.Task {
	return slices.DeleteFunc(plan.Edits(), func(task catalog.Task) bool {
		if copied, copies := task.Step.(catalog.CopyScript); copies {
			there, _ := d.read(string(copied.File))
			return there.Content != nil || d.script != nil || task.Lacks() == catalog.Nothing
		}
		return task.Lacks() == catalog.Nothing
	})
}

// InstallFirst only installs what the project's own problems need, since a server may not start without it.
func (r *Run) InstallFirst(ctx context.Context, selection checks.Selection) {
	if r.Dry || !r.Install || !slices.Contains(selection.IDs(), report.Adapters) {
		return
	}
	unlock, err := r.Ledger.Lock(ctx)
	if err != nil {
		return // the remedy is then refused for the same reason
	}
	defer unlock()
	seen, selection := checks.Observations{Project: new(r.Project.Scan(ctx))}, selection
	selection.Only = []report.ID{report.Adapters}
	for _, remedy := range checks.Remedies(seen, selection) {
		r.supplyAll(ctx, remedy)
	}
}

// supplyAll gets what a remedy lacks, unless its edits would be refused all the same. It reports whether it ran a new command that worked.
func (r *Run) supplyAll(ctx context.Context, remedy checks.Remedy) (progress bool) {
	plan, rehearsal := catalog.PlanOf(*remedy.Finding.Remedy), r.newDraft(ctx)
	lacking := rehearsal.lacking(plan)
	if rehearsal.assumes = true; len(lacking) == 0 || rehearsal.takeAll(plan) != nil {
		return false
	}
	for _, task := range lacking {
		if _, tried := r.supplied[supplyFor(task)]; !tried && ctx.Err() == nil {
			err := r.supply(ctx, remedy, task)
			if r.supplied == nil {
				r.supplied = map[supply]error{}
			}
			r.supplied[supplyFor(task)], progress = err, progress || err == nil
		}
	}
	return progress
}

func (r *Run) supply(ctx context.Context, remedy checks.Remedy, task catalog.Task) (err error) {
	line, what := install.Line(task.Manager()), "package"
	if task.Lacks() == catalog.Script {
		line, what = install.PackLine, "script"
	}
	command, cannotRun := install.CommandFor(r.Project.Root(), task.In.Dir, task.Manager())
	switch {
	case task.Lacks() != catalog.Script && cannotRun != nil && r.Install:
		return cannotRun
	case r.Dry && !r.Install, task.Lacks() != catalog.Script && cannotRun != nil, !r.Dry && (r.MayRun == nil || !r.MayRun(line)):
		return fmt.Errorf("the project does not have the botscent %s: add --install, or %s", what, task.Prerequisite())
	case task.Lacks() != catalog.Script:
		err = r.addPackage(ctx, remedy, command)
	case !r.Dry:
		r.script, err = install.Script(ctx, r.Project.Root())
	}
	if failure, ran := errors.AsType[*install.Failure](err); ran && r.OnFailure != nil && ctx.Err() == nil {
		r.OnFailure(failure)
	}
	return err
}

// addPackage makes the install a repair of its own, with its row in the ledger.
func (r *Run) addPackage(ctx context.Context, remedy checks.Remedy, command install.Command) error {
	repair := report.Repair{
		ID: report.Adapters, Code: catalog.NotADependency, Observed: remedy.Finding.Observed, State: report.Planned,
		Remedy: report.Remedy{Title: "Run `" + command.String() + "`", Files: command.Files[:1]},
	}
	if !r.Dry {
		changes, err := r.ledgerRun().Watch(r.rowOf(repair), command.Files, func() error { return r.runManager(ctx, command) })
		if err != nil {
			return err
		}
		if len(changes) == 0 {
			return fmt.Errorf("`%s` changed no manifest of the project: run it yourself to see why", command)
		}
		repair.State, repair.Files = report.Applied, nil
		for _, change := range changes {
			repair.Files = append(repair.Files, change.Path)
		}
	}
	r.attempts = append(r.attempts, attempt{Repair: repair})
	return nil
}

// runManager also writes the line that pip does not. It drafts that first, so that nothing is installed that cannot be listed.
func (r *Run) runManager(ctx context.Context, command install.Command) error {
	if command.Requirements == "" {
		return command.Run(ctx)
	}
	file, err := r.Ledger.Read(command.Requirements)
	if err != nil {
		return err
	}
	listed, err := install.WithRequirement(command.Requirements, file.Content)
	if err != nil {
		return fmt.Errorf("%s %w", command.Requirements, err)
	}
	if err := command.Run(ctx); err != nil {
		return err
	}
	return r.ledgerRun().Put(ledger.Change{Path: command.Requirements, Before: file, After: ledger.File{Content: listed}})
}

// feasible leaves to the owner a half whose package or script could not be had, if the other half can be installed.
func (r *Run) feasible(d *draft, plan catalog.Plan) (catalog.Plan, error) {
	for _, task := range d.lacking(plan) {
		err, tried := r.supplied[supplyFor(task)]
		switch without := plan.Leaving(task.Half); {
		case err == nil && (r.Dry || !tried): // under --dry, or with edits that are refused for a reason of their own
			d.assumes = true
		case err == nil:
			return plan, errors.New("the package manager ran, and the project still does not list botscent: " + task.Prerequisite())
		case task.Half == "" || len(without.Edits()) == 0:
			return plan, err
		default:
			if plan = without; r.Install {
				d.whyLeft = err
			}
			return r.feasible(d, plan)
		}
	}
	return plan, nil
}

// scriptRemedy takes up a page half that an earlier run left for want of the script. Without a page, no check would ask for it.
func (r *Run) scriptRemedy(seen checks.Observations) []checks.Remedy {
	if !r.Install || seen.PageVisit().Made() || seen.Project == nil || len(seen.Project.Imports) == 0 {
		return nil
	}
	site := catalog.Site{Project: seen.Project}
	plan, isInPage := site.PageHalf(), func(use projectscan.Import) bool {
		return catalog.EntryOf(use).Starts != catalog.Never && !use.IsPython()
	}
	if slices.ContainsFunc(seen.Project.Imports, isInPage) || !slices.ContainsFunc(plan.Tasks, func(task catalog.Task) bool { return task.Lacks() == catalog.Script }) {
		return nil
	}
	return []checks.Remedy{{ID: report.Adapters, Finding: report.Finding{Code: "page-half-absent", Observed: "the project has no page half", Remedy: plan.Remedy()}}}
}

func (r *Run) ledgerRun() *ledger.Run {
	if r.written == nil {
		r.written = r.Ledger.Begin()
	}
	return r.written
}

func (r *Run) rowOf(repair report.Repair) report.LedgerRow {
	return report.LedgerRow{Time: report.Timestamp(time.Now()), Version: r.Version, Code: repair.Code, State: report.Applied}
}
