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
	// planned has what the remedies so far would have written, under Dry.
	planned []ledger.Change
	written *ledger.Run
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

func problemOf(remedy checks.Remedy) problem {
	return problem{remedy.ID, remedy.Finding.Code, remedy.Finding.File}
}

func (p problem) isAmong(remedies []checks.Remedy) bool {
	return slices.ContainsFunc(remedies, func(remedy checks.Remedy) bool { return problemOf(remedy) == p })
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
		tried := slices.ContainsFunc(r.attempts, func(a attempt) bool { return a.problem == problemOf(remedy) })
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
		tried := attempt{problem: problemOf(remedy)}
		tried.Repair = report.Repair{ID: remedy.ID, Code: remedy.Finding.Code, Observed: remedy.Finding.Observed, Remedy: *remedy.Finding.Remedy}
		after, err := r.try(ctx, &tried, seen, selection, unwritable)
		if err != nil {
			tried.State, tried.Reason, tried.Left = report.Refused, err.Error(), report.Advice{}
		} else if tried.State == report.Planned || tried.State == report.Applied {
			tried.awaited = mended(seen, after, selection)
			seen, changed = after, !r.Dry
		}
		if tried.Code == report.ProxyReplaced {
			tried.awaited = append(tried.awaited, problem{report.Adapters, report.GuardOpen, ""})
		}
		r.attempts = append(r.attempts, tried)
	}
	return changed
}

// try drafts a remedy, proves it and carries it out, or says why it is refused. It returns what is seen with it.
func (r *Run) try(ctx context.Context, tried *attempt, seen checks.Observations, selection checks.Selection, unwritable error) (after checks.Observations, err error) {
	d, after := &draft{Run: r, ctx: ctx}, seen
	plan, whyLeft, err := d.feasible(catalog.PlanOf(tried.Remedy))
	if err != nil {
		return after, err
	}
	// Under Dry the edits are drafted as if the library were there. No scan can prove those, since it would miss the package.
	lacks := len(d.lacking(plan)) > 0
	if err = d.takeAll(plan); lacks && !r.Dry {
		err = cmp.Or(unwritable, err, errors.New("the run ended before the package was installed"))
	}
	switch {
	case err != nil:
		return after, err
	case d.changes == nil && lacks: // the planned install is all of it
		return after, nil
	case d.changes == nil:
		return after, errors.New("the project has that edit already, so it is the site that lags: rebuild or deploy it")
	}
	if after.Project = new(d.overlay().Scan(ctx)); !lacks {
		if err := cured(tried.problem, seen, after); err != nil {
			return after, err
		}
	}
	tried.Remedy, tried.Left, tried.Diff = *plan.Remedy(), r.left(plan, selection, whyLeft), d.patch()
	if unwritable != nil {
		return after, unwritable
	}
	switch approved := r.Approve(tried.Repair) && ctx.Err() == nil; {
	case r.Dry:
		tried.State, r.planned = report.Planned, append(r.planned, d.changes...)
	case !approved:
		tried.State = report.NeedsYes
	default:
		tried.State, err = report.Applied, r.ledgerRun().Write(r.rowOf(tried.Repair), d.changes)
	}
	return after, err
}

// left words the half that a plan leaves to the owner, unless a check of the site will.
func (r *Run) left(plan catalog.Plan, selection checks.Selection, why error) report.Advice {
	half, rest := plan.Left()
	if half == "" || slices.Contains(selection.IDs(), half.Check()) {
		return report.Advice{}
	}
	advice := rest.Advice("The " + string(half) + " is left: to add it, ")
	if why != nil && r.Install {
		advice.Text += " It was not added, since " + why.Error() + "."
	} else if len(rest.Edits()) > 0 {
		advice.Text += " Or run this command again with --install."
	}
	return advice
}

// cured holds the scan after the edit against the one before it.
func cured(p problem, before, after checks.Observations) error {
	if after.Project.Interrupted {
		return errors.New("the run ended before the edit was proved")
	}
	if p.isAmong(checks.Remedies(after, checks.Selection{Only: []report.ID{p.id}})) {
		return errors.New("the scan would still find the problem after the edit")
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
