package github

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/go-github/v93/github"

	"botscent/internal/alert"
)

const (
	// maxAlertCreations leaves room for the report under GitHub's 500 creations an hour.
	maxAlertCreations = 450
	// maxServerErrors is how many issues in a row may meet a failing server before the rest are left.
	maxServerErrors = 3
	// GitHub refuses comments past commentLimit. The rest of the way there is left to people.
	commentLimit = 2500
	maxComments  = 2400
)

// each does step for the threads that need it, and records each error on its thread. It stops trying
// once an error shows that the others would fail too.
func (p *publisher) each(all threads, needs func(*thread) bool, step func(*thread) error) {
	var (
		halt               error
		serverErrors, left int
	)
	for _, t := range all {
		if t.err != nil || !needs(t) {
			continue
		}
		if halt != nil {
			t.err = halt
			left++
			continue
		}
		if t.err = step(t); t.err == nil {
			serverErrors = 0
			continue
		}
		p.logf("could not write %q: %v", titleOf(t.topic), t.err)
		failed := failureOf(t.err)
		if failed.kind == uncertain {
			serverErrors++
		}
		if failed.kind == final || serverErrors == maxServerErrors || (len(t.issues) == 0 && failed.deniesAccess()) {
			halt = t.err
		}
	}
	if left > 0 {
		p.logf("left %d more for the next run", left)
	}
}

func (p *publisher) readComments(ctx context.Context, all threads) {
	p.each(all, func(t *thread) bool { return len(t.issues) > 0 }, func(t *thread) (err error) {
		for i := 0; i < len(t.issues) && err == nil; i++ {
			err = p.replay(ctx, &t.issues[i])
		}
		return err
	})
}

// findClosed lets a problem that has come back reopen its issue. Without the closed issues it gets a new one.
func (p *publisher) findClosed(ctx context.Context, all threads) {
	if !slices.ContainsFunc(all, func(t *thread) bool { return t.state == filed }) {
		return
	}
	lately, err := p.reopenable(ctx)
	if err != nil {
		p.logf("could not read the closed issues, so none is reopened: %v", err)
	}
	for _, t := range all {
		if last, found := lately[keyOf(t.topic)]; found && t.state == filed {
			t.state, t.issues = reopened, []issue{last}
		}
	}
}

func (p *publisher) writeEvents(ctx context.Context, all threads) {
	p.each(all, (*thread).needsWriting, func(t *thread) error {
		if p.creations >= maxAlertCreations {
			return fmt.Errorf("one run makes at most %d issues and comments, to stay under GitHub's hourly limit; run again in an hour", maxAlertCreations)
		}
		switch t.state {
		case filed:
			mark := marker{key: keyOf(t.topic)}.telling(t.event.Alert)
			number, err := p.file(ctx, titleOf(t.topic), mark, problemText(t, p.run.Sweep.RanAt))
			if err == nil {
				t.issues = []issue{{Issue: &github.Issue{Number: &number}}}
			}
			return err
		case closed:
			return p.closeAll(ctx, t)
		case reopened: // before the comment: a crash in between then leaves an open issue, which the next run finds
			if err := p.setState(ctx, t.issues[0].GetNumber(), reopening); err != nil {
				return err
			}
		default:
		}
		return p.comment(ctx, t.issues[0].GetNumber(), markerOf(changedComment).telling(t.event.Alert), problemText(t, p.run.Sweep.RanAt))
	})
}

// closeAll comments first: a crash in between then leaves an open issue, which the next run finds.
func (p *publisher) closeAll(ctx context.Context, t *thread) error {
	reason := completed
	if t.event.Kind == alert.Paused {
		reason = notPlanned
	}
	for _, open := range t.issues {
		if !open.hasClosingComment {
			if err := p.comment(ctx, open.GetNumber(), markerOf(closingComment), closingText(t.event, p.run.Sweep.RanAt)); err != nil {
				return err
			}
		}
		if err := p.setState(ctx, open.GetNumber(), reason); err != nil {
			return err
		}
	}
	return nil
}

func (p *publisher) fileReport(ctx context.Context) (int, error) {
	return p.file(ctx, reportTitle, markerOf(reportIssue), reportIssueText)
}

// postReport moves on to a new report issue before the old one is full. It closes the old one last,
// so that a run which stops in between leaves two, and the next run finishes the move.
func (p *publisher) postReport(ctx context.Context, reports []issue, all threads) (err error) {
	number := firstWithRoom(reports)
	if number == 0 {
		if number, err = p.fileReport(ctx); err != nil {
			return err
		}
	}
	if err := p.comment(ctx, number, markerOf(reportComment), reportText(p.run, all)); err != nil {
		return err
	}
	for _, old := range reports {
		if !old.isFull() {
			continue
		}
		if err := p.closeFullReport(ctx, old, number); err != nil {
			p.logf("could not close the full report issue %s: %v", reference(old.GetNumber()), err)
		}
	}
	return nil
}

func (i issue) isFull() bool { return i.kind == reportIssue && i.GetComments() >= maxComments }

// firstWithRoom returns the number of the first issue that is not full, or 0.
func firstWithRoom(issues []issue) int {
	if at := slices.IndexFunc(issues, func(i issue) bool { return !i.isFull() }); at >= 0 {
		return issues[at].GetNumber()
	}
	return 0
}

func (p *publisher) closeFullReport(ctx context.Context, old issue, successor int) error {
	if old.GetComments() < commentLimit {
		text := fmt.Sprintf("This issue is near GitHub's limit of comments. The reports go on in %s: subscribe there.\n", reference(successor))
		if err := p.comment(ctx, old.GetNumber(), markerOf(closingComment), text); err != nil {
			return err
		}
	}
	return p.setState(ctx, old.GetNumber(), completed)
}
