package github

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

const (
	// maxDriftCreations leaves room for the report under GitHub's 500 creations an hour.
	maxDriftCreations = 450
	// maxServerErrors is how many drifts in a row may meet a failing server before the rest are left.
	maxServerErrors = 3
	// GitHub refuses comments past commentLimit. The rest of the way there is left to people.
	commentLimit      = 2500
	maxReportComments = 2400
)

// eachDrift does step for the drifts with one of the actions, and records each failure on its drift.
// It stops trying once a failure shows that the others would fail too.
func (p *publisher) eachDrift(drifts []*drift, actions []action, step func(*drift) error) {
	var (
		halt               error
		serverErrors, left int
	)
	for _, d := range drifts {
		if d.err != nil || !slices.Contains(actions, d.action) {
			continue
		}
		if halt != nil {
			d.err = halt
			left++
			continue
		}
		if d.err = step(d); d.err == nil {
			serverErrors = 0
			continue
		}
		p.api.logf("could not write %q: %v", driftTitle(d.site.Name, d.check.ID), d.err)
		failed, _ := errors.AsType[*apiError](d.err)
		if failed != nil && failed.kind == uncertain {
			serverErrors++
		}
		if failed == nil || failed.kind == final || serverErrors == maxServerErrors || (d.action == fileIssue && failed.deniesAccess()) {
			halt = d.err
		}
	}
	if left > 0 {
		p.api.logf("left %d more for the next run", left)
	}
}

// readComments reads the comments of each issue that may get another.
func (p *publisher) readComments(ctx context.Context, drifts []*drift) {
	p.eachDrift(drifts, []action{commentChange, closeIssues}, func(d *drift) error {
		for i := range d.issues {
			filed := &d.issues[i]
			if filed.uncommented {
				continue
			}
			comments, err := p.markedComments(ctx, filed.number)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(comments, func(c comment) bool { return !c.author.isBot }) {
				if err := p.learnAccount(ctx, filed.author); err != nil {
					return err
				}
			}
			filed.replay(slices.DeleteFunc(comments, func(c comment) bool { return !p.isOurs(c.author) }))
		}
		if d.action == commentChange && d.issues[0].code == d.check.Code {
			d.action = keepOpen
		}
		return nil
	})
}

func (p *publisher) writeDrifts(ctx context.Context, drifts []*drift) {
	p.eachDrift(drifts, []action{fileIssue, commentChange, closeIssues}, func(d *drift) error {
		if p.creations >= maxDriftCreations {
			return fmt.Errorf("one run makes at most %d issues and comments, to stay under GitHub's hourly limit; run again in an hour", maxDriftCreations)
		}
		switch d.action {
		case fileIssue:
			return p.fileDrift(ctx, d)
		case commentChange:
			mark := marker{key: key{kind: changedComment}, code: d.check.Code, run: p.id}
			return p.comment(ctx, d.issues[0].number, mark, changeText(d, p.sweep.RanAt))
		default:
			return p.closeDrift(ctx, d)
		}
	})
}

func (p *publisher) fileDrift(ctx context.Context, d *drift) error {
	mark := marker{key: driftKey(d.site.Name, d.check.ID), code: d.check.Code}
	number, err := p.file(ctx, driftTitle(d.site.Name, d.check.ID), mark, driftText(d, p.sweep.RanAt))
	if err == nil {
		d.issues = []tracked{{issue: issue{number: number}}}
	}
	return err
}

// closeDrift comments first: a crash in between then leaves an open issue, which the next run finds.
func (p *publisher) closeDrift(ctx context.Context, d *drift) error {
	for _, filed := range d.issues {
		if !filed.hasClosingComment {
			mark := marker{key: key{kind: closingComment}, run: p.id}
			if err := p.comment(ctx, filed.number, mark, closingText(d, p.sweep.RanAt)); err != nil {
				return err
			}
		}
		if err := p.close(ctx, filed.number, d.closeReason()); err != nil {
			return err
		}
	}
	return nil
}

func (p *publisher) fileReport(ctx context.Context) (int, error) {
	return p.file(ctx, reportTitle, marker{key: reportKey()}, reportIssueText)
}

// postReport moves on to a new report issue before the old one is full. It closes the old one last,
// so that a run which stops in between leaves two, and the next run finishes the move.
func (p *publisher) postReport(ctx context.Context, reports []issue, drifts []*drift, listed int) (err error) {
	var number int
	if at := slices.IndexFunc(reports, func(i issue) bool { return !i.isFull() }); at >= 0 {
		number = reports[at].number
	} else if number, err = p.fileReport(ctx); err != nil {
		return err
	}
	mark := marker{key: key{kind: reportComment}, run: p.id}
	if err := p.comment(ctx, number, mark, reportText(p.sweep, drifts, listed)); err != nil {
		return err
	}
	for _, old := range reports {
		if !old.isFull() {
			continue
		}
		if err := p.closeFullReport(ctx, old, number); err != nil {
			p.api.logf("could not close the full report issue %s: %v", reference(old.number), err)
		}
	}
	return nil
}

func (i issue) isFull() bool { return i.kind == reportIssue && i.comments >= maxReportComments }

func (p *publisher) closeFullReport(ctx context.Context, old issue, successor int) error {
	if old.comments < commentLimit {
		text := fmt.Sprintf("This issue is near GitHub's limit of comments. The reports go on in %s: subscribe there.\n", reference(successor))
		if err := p.comment(ctx, old.number, marker{key: key{kind: closingComment}, run: p.id}, text); err != nil {
			return err
		}
	}
	return p.close(ctx, old.number, "completed")
}
