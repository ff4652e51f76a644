package report

import (
	"fmt"
	"strings"
	"time"
)

const (
	verdictWidth = len("unverified  ")
	// shownRuns is how many runs fit in a line beside the time.
	shownRuns  = 20
	timeLayout = "2006-01-02 15:04 UTC"
)

// When gives a time for people.
func When(at time.Time) string { return at.UTC().Format(timeLayout) }

// Text returns the status for a person: each result, then the ledger.
func (s Status) Text(style Style) string {
	page := &Page{Style: style}
	margin, below := Cell{Width: marginWidth}, Cell{Width: marginWidth + verdictWidth}
	for _, result := range s.Results {
		ink := result.Verdict.Exit().Ink()
		if result.Stale {
			ink = Faint
		}
		page.Row(result.label(), Plain, margin, Cell{string(result.Verdict), verdictWidth, ink})
		page.Row(When(result.RanAt)+historyWords(result.History), Faint, below)
		for _, failure := range result.Standing {
			page.Row(failure.words(), Yellow, below)
		}
		if result.CutShort {
			page.Row("cut short: the verdict is for the pages that the crawl got to", Yellow, below)
		}
		if result.Stale {
			page.Row("stale: "+result.StaleReason, Yellow, below)
		}
	}
	if len(s.Ledger) > 0 {
		page.Gap()
		page.Row("Repairs, oldest first. botscent undo takes the last run's back.", Bold)
	}
	for _, row := range s.Ledger {
		files := make([]string, len(row.Files))
		for i, file := range row.Files {
			files[i] = file.Path
		}
		page.Row(fmt.Sprintf("%s  %s: %s", When(row.Time), row.Code, strings.Join(files, ", ")), Plain, margin, Cell{Text: string(row.State), Width: verdictWidth})
	}
	page.Gap()
	page.notes(s.Unreadable)
	page.Row(s.conclusion(), s.Exit.Ink())
	return page.String()
}

func (f StandingFailure) words() string {
	words := fmt.Sprintf("%s failed (%s) on %s, and no run since has tested that", f.ID, f.Code, When(f.RanAt))
	if f.Stale {
		return words + "; it is stale, and does not count"
	}
	return words + ": check again with the flags of that run"
}

func historyWords(history []Run) string {
	if len(history) < 2 {
		return ""
	}
	history = history[max(len(history)-shownRuns, 0):]
	return fmt.Sprintf("; installed in %d of the last %d runs", count(history, func(run Run) bool { return run.Verdict == Installed }), len(history))
}

func (s Status) conclusion() string {
	if len(s.Results) == 0 {
		return "No result is saved for this project. Run botscent check <url> here."
	}
	text := fmt.Sprintf("%d of %s fresh and installed", s.fresh(Installed), Plural(len(s.Results), "result"))
	for _, verdict := range []Verdict{Broken, Unverified} {
		if fresh := s.fresh(verdict); fresh > 0 {
			text += fmt.Sprintf(", %d %s", fresh, verdict)
		}
	}
	if cut := count(s.Results, func(r SavedResult) bool { return r.CutShort }); cut > 0 {
		text += fmt.Sprintf(", %d cut short", cut)
	}
	if stale := count(s.Results, func(r SavedResult) bool { return r.Stale }); stale > 0 {
		return text + fmt.Sprintf(", %d stale. Check the stale ones again.", stale)
	}
	return text + "."
}
