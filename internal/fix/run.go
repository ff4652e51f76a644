package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"botscent/internal/catalog"
	"botscent/internal/checks"
	"botscent/internal/fix/install"
	"botscent/internal/fix/ledger"
	"botscent/projectscan"
	"botscent/report"
)

// Run is one --fix of one project.
type Run struct {
	Project *projectscan.Project
	Ledger  *ledger.Ledger
	Version string
	// Dry drafts every remedy on top of those before it, and writes none.
	Dry bool
	// Only keeps to the remedies of one check, unless it is "".
	Only report.ID
	// Approve is shown each remedy that is proved, before it is written. Under Dry its answer is not needed.
	Approve func(report.Repair) bool
	// Install says that --install was given. MayRun is asked before each command that gets the library; nil refuses all.
	Install bool
	MayRun  func(command string) bool
	// OnFailure, if set, is told of such a command that failed.
	OnFailure func(*install.Failure)

	attempts []attempt
	drafted  map[string]ledger.File
	written  *ledger.Run
	// supplied has what became of each command that was wanted, and script what npm pack gave.
	supplied map[supply]error
	script   []byte
	// takenUp are the halves that an earlier run left, and that stay wanted once the library is there.
	takenUp []catalog.Half
}

// attempt is what became of one remedy.
type attempt struct {
	problem
	report.Repair
	// awaited are the problems, its own among them, that must be gone before the remedy counts as fixed.
	awaited []problem
}

// problem tells one finding from the others, from one check to the next.
type problem struct {
	id   report.ID
	code report.Code
	file string
}

func problemOf(id report.ID, finding report.Finding) problem {
	return problem{id, finding.Code, finding.File}
}

// Repairs returns what became of each remedy. It is never nil.
func (r *Run) Repairs() []report.Repair {
	repairs := []report.Repair{}
	for _, attempt := range r.attempts {
		if attempt.State != "" {
			repairs = append(repairs, attempt.Repair)
		}
	}
	return repairs
}

// next returns the first remedy that has not been tried.
func (r *Run) next(seen checks.Observations, selection checks.Selection) (checks.Remedy, bool) {
	for _, remedy := range append(checks.Remedies(seen, selection), r.leftRemedies(seen)...) {
		tried := slices.ContainsFunc(r.attempts, func(a attempt) bool { return a.problem == problemOf(remedy.ID, remedy.Finding) })
		if !tried && (r.Only == "" || r.Only == remedy.ID) {
			return remedy, true
		}
	}
	return checks.Remedy{}, false
}

// Mend takes the remedies one at a time, each from a scan that has those before it. It reports
// whether the project is no longer what was seen.
func (r *Run) Mend(ctx context.Context, seen checks.Observations, selection checks.Selection) (changed bool) {
	if _, found := r.next(seen, selection); !found {
		return false
	}
	var unwritable error
	if !r.Dry {
		var unlock func()
		if unlock, unwritable = r.Ledger.Lock(ctx); unwritable == nil {
			defer unlock()
		}
		// An editor or another run may have been at the project while the page was checked.
		offered := len(checks.Remedies(seen, selection))
		seen.Project = new(r.Project.Scan(ctx))
		changed = len(checks.Remedies(seen, selection)) != offered
	}
	for remedy, found := r.next(seen, selection); found && ctx.Err() == nil; remedy, found = r.next(seen, selection) {
		if unwritable == nil && r.supplyAll(ctx, remedy) && !r.Dry {
			seen.Project, changed = new(r.Project.Scan(ctx)), true
			continue // the remedy may have changed, or be needless now
		}
		tried, after := r.try(r.newDraft(ctx), remedy, seen, selection, unwritable)
		if before := seen; tried.State == report.Planned || tried.State == report.Applied {
			seen.Project, changed = after, !r.Dry
			tried.awaited = mended(before, seen, selection)
		}
		if tried.Code == report.ProxyReplaced {
			tried.awaited = append(tried.awaited, problem{report.Adapters, report.GuardOpen, ""})
		}
		r.attempts = append(r.attempts, tried)
	}
	return changed
}

func (r *Run) newDraft(ctx context.Context) *draft {
	return &draft{ctx: ctx, project: r.Project, ledger: r.Ledger, earlier: r.drafted, script: r.script}
}

// try drafts a remedy, proves it and carries it out. It returns the scan of the project with it.
func (r *Run) try(d *draft, remedy checks.Remedy, seen checks.Observations, selection checks.Selection, unwritable error) (attempt, *projectscan.Result) {
	tried := attempt{problem: problemOf(remedy.ID, remedy.Finding)}
	tried.Repair = report.Repair{ID: remedy.ID, Code: remedy.Finding.Code, Observed: remedy.Finding.Observed, Remedy: *remedy.Finding.Remedy}
	var after *projectscan.Result
	plan, err := r.feasible(d, catalog.PlanOf(tried.Remedy))
	if err == nil && d.assumes && !r.Dry { // nothing was installed, so nothing may be written
		err = cmp.Or(unwritable, d.takeAll(plan), errors.New("the run ended before the package was installed"))
	}
	if err == nil {
		after, err = d.prove(plan, remedy, seen)
	}
	switch {
	case err == nil && d.changes == nil: // the planned install is all of it
		return tried, nil
	case err == nil:
		tried.Remedy, tried.Left = *plan.Remedy(), d.left(plan, selection)
		tried.Diff, err = d.patch(), unwritable
	}
	if err == nil {
		tried.State, err = r.carryOut(tried.Repair, d)
	}
	if err != nil {
		tried.State, tried.Reason, tried.Left = report.Refused, err.Error(), report.Advice{}
	}
	return tried, after
}

// left words the half that a plan leaves to the owner, unless a check of the site will.
func (d *draft) left(plan catalog.Plan, selection checks.Selection) report.Advice {
	half, rest := plan.Left()
	if half == "" || slices.Contains(selection.IDs(), half.Check()) {
		return report.Advice{}
	}
	advice := rest.Advice("The " + string(half) + " is left: to add it, ")
	if d.whyLeft != nil {
		advice.Text += " It was not added, since " + d.whyLeft.Error() + "."
	} else if len(rest.Edits()) > 0 {
		advice.Text += " Or run this command again with --install."
	}
	return advice
}

func (r *Run) carryOut(repair report.Repair, d *draft) (report.RepairState, error) {
	switch approved := r.Approve(repair) && d.ctx.Err() == nil; {
	case r.Dry:
		r.drafted = d.files()
		return report.Planned, nil
	case !approved:
		return report.NeedsYes, nil
	default:
		return report.Applied, r.ledgerRun().Write(r.rowOf(repair), d.changes)
	}
}

// takeAll makes a plan's edits in the draft, if they may be written.
func (d *draft) takeAll(plan catalog.Plan) error {
	for _, task := range plan.Edits() {
		if err := d.take(task); err != nil {
			return err
		}
	}
	d.settle()
	for _, change := range d.changes {
		if err := d.ledger.Writable(change); err != nil {
			return err
		}
	}
	if plan.Destructive {
		if lost, found := d.overlay().LostExport(d.ctx, d.project.With(contentOf(d.earlier))); found {
			return fmt.Errorf("%s imports %s from %s, which would no longer export it: move that to a file of its own first", lost.Importer, lost.Name, lost.File)
		}
	}
	return nil
}

// prove makes the remedy's edits, and returns the scan of the project with them.
func (d *draft) prove(plan catalog.Plan, remedy checks.Remedy, seen checks.Observations) (*projectscan.Result, error) {
	if err := d.takeAll(plan); err != nil {
		return nil, err
	}
	before := seen
	switch seen.Project = new(d.overlay().Scan(d.ctx)); {
	case d.assumes: // the scan would miss the package
		return seen.Project, nil
	case d.changes == nil:
		return nil, errors.New("the project has that edit already, so it is the site that lags: rebuild or deploy it")
	default:
		return seen.Project, cured(remedy, before, seen)
	}
}

// cured holds the scan after the edit against the one before it.
func cured(remedy checks.Remedy, before, after checks.Observations) error {
	if after.Project.Interrupted {
		return errors.New("the run ended before the edit was proved")
	}
	for _, left := range checks.Remedies(after, checks.Selection{Only: []report.ID{remedy.ID}}) {
		if problemOf(left.ID, left.Finding) == problemOf(remedy.ID, remedy.Finding) {
			return errors.New("the scan would still find the problem after the edit")
		}
	}
	adapters := func(seen checks.Observations) []report.Finding {
		decided, _ := checks.Judge(seen, checks.Selection{Only: []report.ID{report.Adapters}})
		return decided[0].Findings
	}
	known := adapters(before)
	for _, finding := range adapters(after) {
		if finding.Outcome == report.Fail && !slices.ContainsFunc(known, func(old report.Finding) bool { return old.Code == finding.Code }) {
			return fmt.Errorf("after the edit %s", finding.Observed)
		}
	}
	return nil
}
