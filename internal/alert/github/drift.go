package github

import (
	"slices"

	"botscent/report"
)

// action is what a run does about one check of one site.
type action int

const (
	// keepOpen: the issue already says it, or the run saw nothing that closes it.
	keepOpen action = iota
	// awaitLeakTest: the check passes, but a warm cache could be hiding the leak.
	awaitLeakTest
	// awaitWholeCrawl: the check passes, but the failing page may be one that the crawl did not get to.
	awaitWholeCrawl
	// unconfirmed: the second run did not show the failure.
	unconfirmed
	fileIssue
	commentChange
	closeIssues
)

// drift is a check that fails or has an open issue.
type drift struct {
	site  *report.Site
	check report.Check
	// issues are oldest first. There is more than one only when two sweeps ran at once.
	issues []tracked
	action action
	// err is why the action was not carried out.
	err error
}

// tracked is an issue with what its comments add: code is the latest one announced.
type tracked struct {
	issue
	// hasClosingComment is true when an earlier run stopped between its closing comment and the close.
	hasClosingComment bool
}

// findDrifts looks only at the sweep's sites, so the issues of any other site stay as they are.
// A failure with an open issue counts as changed until that issue's history has been read.
func findDrifts(sweep report.Sweep, open map[key][]issue) []*drift {
	var drifts []*drift
	for i := range sweep.Sites {
		site := &sweep.Sites[i]
		for _, id := range report.IDs() {
			next := &drift{site: site, check: site.Check(id)}
			next.check.ID = id // a paused site has no checks
			for _, filed := range open[driftKey(site.Name, id)] {
				next.issues = append(next.issues, tracked{issue: filed})
			}
			if next.check.Fails() || len(next.issues) > 0 {
				next.action = next.firstAction()
				drifts = append(drifts, next)
			}
		}
	}
	return drifts
}

func (d *drift) firstAction() action {
	switch outcome := d.check.Outcome; {
	case d.site.Verdict == report.NotGraded:
		return closeIssues
	case d.check.Accepted:
		return keepOpen
	case outcome == report.Fail && len(d.issues) == 0:
		return fileIssue
	case outcome == report.Fail:
		return commentChange
	case outcome != report.Pass:
		return keepOpen
	case d.site.CutShort:
		return awaitWholeCrawl
	case isLeakCheck(d.check.ID) && !d.site.Evidence.LeakTested:
		return awaitLeakTest
	default:
		return closeIssues
	}
}

func isLeakCheck(id report.ID) bool { return id == report.Person || id == report.Cache }

// replay brings an issue up to date from our comments on it. The code lives in the comment that
// announces it, so a change is one write and no crash can leave it half made.
func (t *tracked) replay(ours []comment) {
	for _, said := range ours {
		if said.kind == changedComment {
			t.code = said.code
		}
		t.hasClosingComment = said.kind == closingComment && !t.reopened
	}
}

func (d *drift) needsConfirming() bool {
	return d.err == nil && (d.action == fileIssue || d.action == commentChange)
}

func toConfirm(drifts []*drift) []string {
	var names []string
	for _, d := range drifts {
		if d.needsConfirming() {
			names = append(names, d.site.Name)
		}
	}
	return slices.Compact(names)
}

// confirm asks only that the check fails again, since the first run can change how a leak looks.
// A change is no change, though, when the second run is back at the issue's code.
func confirm(drifts []*drift, secondRun []report.Site) {
	second := make(map[string]report.Result, len(secondRun))
	for _, site := range secondRun {
		second[site.Name] = site.Result
	}
	for _, d := range drifts {
		if !d.needsConfirming() {
			continue
		}
		switch again := second[d.site.Name].Check(d.check.ID); {
		case !again.Fails():
			d.action = unconfirmed
		case d.action == commentChange && again.Code == d.issues[0].code:
			d.action = keepOpen
		}
	}
}
