package text

import (
	"fmt"
	"strings"

	"botscent/report"
	"botscent/report/words"
)

const (
	verdictWidth = len("unverified  ")
	// shownRuns is how many runs fit in a line beside the time.
	shownRuns = 20
)

// Status returns the status for a person: each result, then the ledger.
func Status(s report.Status, style Style) string {
	page := &Page{Style: style}
	below := Cell{Width: marginWidth + verdictWidth}
	for _, result := range s.Results {
		ink := InkOf(result.Verdict.Exit())
		if result.Stale {
			ink = Faint
		}
		page.Row(result.Label(), Plain, margin, Cell{string(result.Verdict), verdictWidth, ink})
		page.Row(report.When(result.RanAt)+historyWords(result.History), Faint, below)
		for _, failure := range result.Standing {
			page.Row(standingWords(failure), Yellow, below)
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
		page.Row(fmt.Sprintf("%s  %s: %s", report.When(row.Time), row.Code, strings.Join(files, ", ")), Plain, margin, Cell{Text: string(row.State), Width: verdictWidth})
	}
	page.Gap()
	page.notes(s.Unreadable)
	page.Row(statusConclusion(s), InkOf(s.Exit))
	return page.String()
}

func standingWords(f report.StandingFailure) string {
	text := fmt.Sprintf("%s failed on %s, and no run since has settled that (botscent explain %s)",
		strings.TrimSuffix(string(f.ID)+" for "+f.Subject, " for "), report.When(f.RanAt), f.Code)
	if f.Stale {
		return text + "; it is stale, and does not count"
	}
	return text + ": check again with the flags of that run"
}

func historyWords(history []report.Run) string {
	if len(history) < 2 {
		return ""
	}
	history = history[max(len(history)-shownRuns, 0):]
	return fmt.Sprintf("; installed in %d of the last %d runs", report.Count(history, func(run report.Run) bool { return run.Verdict == report.Installed }), len(history))
}

func statusConclusion(s report.Status) string {
	if len(s.Results) == 0 {
		return "No result is saved for this project. Run botscent check <url> here."
	}
	text := fmt.Sprintf("%d of %s fresh and installed", s.Fresh(report.Installed), report.Plural(len(s.Results), "result"))
	text += words.NotInstalled(s.Fresh)
	if cut := report.Count(s.Results, func(r report.SavedResult) bool { return r.CutShort }); cut > 0 {
		text += fmt.Sprintf(", %d cut short", cut)
	}
	if stale := report.Count(s.Results, func(r report.SavedResult) bool { return r.Stale }); stale > 0 {
		return text + fmt.Sprintf(", %d stale. Check the stale ones again.", stale)
	}
	return text + "."
}
