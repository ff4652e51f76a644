package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"botscent/internal/catalog"
	"botscent/internal/checks"
	"botscent/internal/fix/install"
	"botscent/internal/fix/ledger"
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
	return supply{task.Lacks(), task.Dir()}
}

// lacking returns the edits that cannot be made with what the project has.
func (d *draft) lacking(plan catalog.Plan) []catalog.Task {
	return slices.DeleteFunc(plan.Edits(), func(task catalog.Task) bool {
		if copied, copies := task.Step.(catalog.CopyScript); copies {
			if there, _ := d.read(string(copied.File)); there.Content != nil || d.script != nil {
				return true
			}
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
	plan, rehearsal := catalog.PlanOf(*remedy.Finding.Remedy), &draft{Run: r, ctx: ctx}
	lacking := rehearsal.lacking(plan)
	if len(lacking) == 0 || rehearsal.takeAll(plan) != nil {
		return false
	}
	slices.SortStableFunc(lacking, func(a, b catalog.Task) int { return cmp.Compare(a.Lacks(), b.Lacks()) })
	for _, task := range lacking {
		mayHaveCome := task.Lacks() == catalog.Script && progress && !r.Dry // with the package; the next scan tells
		if _, tried := r.supplied[supplyFor(task)]; !tried && !mayHaveCome && ctx.Err() == nil {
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
	missing := func(what string) error {
		return fmt.Errorf("the project does not have the botscent %s: add --install, or %s", what, task.Prerequisite())
	}
	switch command, cannotRun := install.CommandFor(r.Project.Root(), task.Dir(), task.Manager()); {
	case task.Lacks() == catalog.Script && !r.mayRun(install.PackLine):
		return missing("script")
	case task.Lacks() == catalog.Script && !r.Dry:
		r.script, err = install.Script(ctx, r.Project.Root())
	case task.Lacks() == catalog.Script:
	case cannotRun != nil && r.Install:
		return cannotRun
	case cannotRun != nil || !r.mayRun(command.String()):
		return missing("package")
	default:
		err = r.addPackage(ctx, remedy, command)
	}
	if failure, ran := errors.AsType[*install.Failure](err); ran && r.OnFailure != nil && ctx.Err() == nil {
		r.OnFailure(failure)
	}
	return err
}

// mayRun asks nobody under Dry, where nothing runs.
func (r *Run) mayRun(command string) bool {
	if r.Dry {
		return r.Install
	}
	return r.MayRun != nil && r.MayRun(command)
}

// addPackage makes the install a repair of its own, with its row in the ledger.
func (r *Run) addPackage(ctx context.Context, remedy checks.Remedy, command install.Command) error {
	repair := report.Repair{
		ID: report.Adapters, Code: catalog.NotADependency, Observed: remedy.Finding.Observed, State: report.Planned,
		Remedy: report.Remedy{Title: "Run `" + command.String() + "`", Files: command.Files[:1]},
	}
	if !r.Dry {
		changes, err := r.runManager(ctx, r.rowOf(repair), command)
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

// runManager also writes the line that pip does not. It drafts that before, so that nothing is installed
// that cannot be listed, and again after, since the file may have been edited while pip ran.
func (r *Run) runManager(ctx context.Context, row report.LedgerRow, command install.Command) ([]ledger.Change, error) {
	if command.Requirements == "" {
		return r.ledgerRun().Watch(row, command.Files, func() error { return command.Run(ctx) })
	}
	if _, err := r.draftRequirement(ctx, command.Requirements); err != nil {
		return nil, err
	}
	if err := command.Run(ctx); err != nil {
		return nil, err
	}
	changes, err := r.draftRequirement(ctx, command.Requirements)
	if err != nil {
		return nil, err
	}
	return changes, r.ledgerRun().Write(row, changes)
}

func (r *Run) draftRequirement(ctx context.Context, name string) ([]ledger.Change, error) {
	line := &draft{Run: r, ctx: ctx}
	if err := line.editBytes(name, func(content []byte) ([]byte, error) { return install.WithRequirement(name, content) }); err != nil {
		return nil, err
	}
	return line.changes, r.Ledger.Writable(line.changes[0])
}

// feasible leaves to the owner a half whose package or script could not be had, if the other half can be installed.
func (d *draft) feasible(plan catalog.Plan) (rest catalog.Plan, whyLeft, refusal error) {
	for _, task := range d.lacking(plan) {
		err, tried := d.supplied[supplyFor(task)]
		switch without := plan.Leaving(task.Half); {
		case !tried || err == nil && d.Dry: // the edits are refused for a reason of their own, or only planned
		case err == nil:
			return plan, nil, errors.New("the package manager ran, and the project still does not list botscent: " + task.Prerequisite())
		case task.Half == "" || len(without.Edits()) == 0:
			return plan, nil, err
		default:
			rest, _, refusal = d.feasible(without)
			return rest, err, refusal
		}
	}
	return plan, nil, nil
}

// leftRemedies take up a half that an earlier run left for want of the library. Without a page, no check would ask for it.
func (r *Run) leftRemedies(seen checks.Observations) (remedies []checks.Remedy) {
	site := catalog.Site{Project: seen.Project}
	if !r.Install || seen.PageVisit().Made() || len(site.Imports()) == 0 || len(seen.Project.Undeclared) > 0 {
		return nil
	}
	offer := func(code report.Code, half catalog.Half, plan catalog.Plan) {
		if slices.ContainsFunc(plan.Edits(), func(task catalog.Task) bool { return task.Lacks() != catalog.Nothing }) && !slices.Contains(r.takenUp, half) {
			r.takenUp = append(r.takenUp, half)
		}
		if slices.Contains(r.takenUp, half) && plan.Remedy() != nil {
			finding := report.Finding{Code: code, Observed: "the project has no " + string(half), Remedy: plan.Remedy()}
			remedies = append(remedies, checks.Remedy{ID: report.Adapters, Finding: finding})
		}
	}
	if !catalog.HasPageHalf(site.Imports()) {
		offer("page-half-absent", catalog.PageHalf, site.PageHalf())
	}
	if _, has := site.Adapter(); !has {
		offer("no-entry-not-installed", catalog.ServerHalf, site.ServerHalf())
	}
	return remedies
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
