package checks

import (
	"fmt"
	"slices"
	"time"

	"botscent/report"
)

// Acceptance is a known problem that shall not count against a site.
type Acceptance struct {
	Code   report.Code
	Reason string
	// Until is the last day, in UTC, on which it holds; zero is for ever.
	Until time.Time
}

// Expired reports whether the acceptance's last day is over.
func (a Acceptance) Expired(now time.Time) bool {
	return !a.Until.IsZero() && !now.Before(a.Until.AddDate(0, 0, 1))
}

func (s Selection) accepted(finding report.Finding) report.Finding {
	for _, acceptance := range s.Accept {
		if finding.IsProblem() && finding.Code == acceptance.Code {
			finding.Accepted, finding.AcceptedFor = true, acceptance.Reason
		}
	}
	return finding
}

// AcceptanceNotes points out each acceptance that has expired, or that no check needed.
func AcceptanceNotes(acceptances []Acceptance, decided []report.Check, now time.Time) (notes []string) {
	for _, acceptance := range acceptances {
		needed := slices.ContainsFunc(decided, func(check report.Check) bool {
			return slices.ContainsFunc(check.Findings, func(f report.Finding) bool { return f.Code == acceptance.Code })
		})
		switch {
		case acceptance.Expired(now):
			notes = append(notes, fmt.Sprintf("The acceptance of %s expired on %s: renew it or remove it.", acceptance.Code, acceptance.Until.Format(time.DateOnly)))
		case !needed:
			notes = append(notes, fmt.Sprintf("Nothing needed the acceptance of %s: remove it if the problem is gone.", acceptance.Code))
		}
	}
	return notes
}
