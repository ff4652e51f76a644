package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"botscent/internal/catalog"
	"botscent/internal/checks"
	"botscent/internal/fix/ledger"
	"botscent/internal/run"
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
	// Restart, if set, starts the site's server again after each round of edits, and returns the job with the site's new address.
	Restart func(context.Context) run.Job

	attempts []attempt
	drafted  map[string]ledger.File
	written  *ledger.Run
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
		repairs = append(repairs, attempt.Repair)
	}
	return repairs
}

// next returns the first remedy that has not been tried.
func (r *Run) next(seen checks.Observations, selection checks.Selection) (checks.Remedy, bool) {
	for _, remedy := range checks.Remedies(seen, selection) {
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
		d := &draft{ctx: ctx, project: r.Project, ledger: r.Ledger, earlier: r.drafted}
		after, err := d.prove(remedy, seen)
		repair := report.Repair{ID: remedy.ID, Code: remedy.Finding.Code, Observed: remedy.Finding.Observed, Remedy: *remedy.Finding.Remedy}
		if err == nil {
			repair.Diff, err = d.patch(), unwritable
		}
		if err == nil {
			repair.State, err = r.carryOut(repair, d)
		}
		if err != nil {
			repair.State, repair.Reason = report.Refused, err.Error()
		}
		tried := attempt{problem: problemOf(remedy.ID, remedy.Finding), Repair: repair}
		if before := seen; repair.State == report.Planned || repair.State == report.Applied {
			seen.Project, changed = after, !r.Dry
			tried.awaited = mended(before, seen, selection)
		}
		if repair.Code == report.ProxyReplaced {
			tried.awaited = append(tried.awaited, problem{report.Adapters, report.GuardOpen, ""})
		}
		r.attempts = append(r.attempts, tried)
	}
	return changed
}

func (r *Run) carryOut(repair report.Repair, d *draft) (report.RepairState, error) {
	switch approved := r.Approve(repair) && d.ctx.Err() == nil; {
	case r.Dry:
		r.drafted = d.files()
		return report.Planned, nil
	case !approved:
		return report.NeedsYes, nil
	case r.written == nil:
		r.written = r.Ledger.Begin()
	}
	row := report.LedgerRow{Time: report.Timestamp(time.Now()), Version: r.Version, Code: repair.Code, State: report.Applied}
	return report.Applied, r.written.Write(row, d.changes)
}

// prove makes the remedy's edits, and returns the scan of the project with them.
func (d *draft) prove(remedy checks.Remedy, seen checks.Observations) (*projectscan.Result, error) {
	plan := catalog.PlanOf(*remedy.Finding.Remedy)
	if first := plan.Prerequisite(); first != "" {
		return nil, fmt.Errorf("the project does not have the botscent package: %s first", first)
	}
	for _, task := range plan.Edits() {
		if err := d.take(task); err != nil {
			return nil, err
		}
	}
	if d.settle(); d.changes == nil {
		return nil, errors.New("the project has that edit already, so it is the site that lags: rebuild or deploy it")
	}
	for _, change := range d.changes {
		if err := d.ledger.Writable(change); err != nil {
			return nil, err
		}
	}
	if plan.Destructive {
		if lost, found := d.overlay().LostExport(d.ctx, d.project.With(contentOf(d.earlier))); found {
			return nil, fmt.Errorf("%s imports %s from %s, which would no longer export it: move that to a file of its own first", lost.Importer, lost.Name, lost.File)
		}
	}
	before := seen
	seen.Project = new(d.overlay().Scan(d.ctx))
	return seen.Project, cured(remedy, before, seen)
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
