package report

import (
	"fmt"
	"strings"
)

// Columns of a check's line.
const (
	marginWidth  = 2
	outcomeWidth = len("unknown  ")
	idWidth      = len("page-verdict  ")
	labelWidth   = len("detail  ")
)

// Text returns the result for a person: a line per check, then the verdict.
func (r Result) Text(style Style) string {
	page := &Page{Style: style}
	page.Row(strings.TrimSpace("botscent check "+r.URL), Bold)
	page.Blank()
	if r.Remedies == nil {
		page.repairWith = sameCommand
	}
	advised := map[string]bool{}
	for _, check := range r.Checks {
		if check.Outcome == Skipped && advised[check.Fix.Text] {
			check.Fix = Advice{} // several checks are skipped for one reason
		}
		advised[check.Fix.Text] = true
		page.check(check)
	}
	page.Blank()
	page.changes(r.Past)
	page.notes(r.Notes)
	if problems := r.Problems(); len(problems) > 1 {
		page.Row(fixFirst(problems), Plain)
	}
	page.Row(r.Conclusion(), r.Exit.Ink())
	if r.Remedies != nil {
		page.repairs(r)
	}
	return page.String()
}

// changes says nothing when nothing changed.
func (p *Page) changes(past Past) {
	if len(past.Changes) == 0 {
		return
	}
	p.Row(past.heading(), Bold)
	for _, line := range past.Lines() {
		p.Row(line, Plain, Cell{Width: marginWidth})
	}
	p.Blank()
}

func (p *Page) notes(notes []string) {
	for _, note := range notes {
		p.Row(note, Plain, Cell{"Note:", len("Note: "), Faint})
	}
}

func (p *Page) check(check Check) {
	for _, line := range check.Lines() {
		p.finding(check.ID, line)
	}
}

func (p *Page) finding(id ID, finding Finding) {
	ink, outcome := Plain, Cell{string(finding.Outcome), outcomeWidth, outcomeInk(finding.Outcome)}
	if finding.Outcome == Skipped {
		ink = Faint
	}
	if finding.Accepted {
		finding.Observed += " (" + strings.TrimSuffix("accepted: "+finding.AcceptedFor, ": ") + ")"
		ink, outcome.Ink = Faint, Faint
	}
	p.Row(finding.Observed, ink, Cell{Width: marginWidth}, outcome, Cell{Text: string(id), Width: idWidth})
	for _, part := range [][2]string{{"detail", finding.Detail}, {"cause", finding.Cause}, {"fix", finding.Fix.Text}} {
		if part[1] != "" {
			p.Row(part[1], ink, Cell{Width: marginWidth + outcomeWidth}, Cell{part[0] + ":", labelWidth, Faint})
		}
	}
	for _, line := range finding.Fix.Snippet() {
		p.verbatim(marginWidth+outcomeWidth+labelWidth+marginWidth, line)
	}
	if finding.Remedy != nil && p.repairWith != nil {
		p.Row(p.remedyWords(*finding.Remedy), ink, Cell{Width: marginWidth + outcomeWidth}, Cell{"remedy:", labelWidth, Faint})
	}
}

func fixFirst(problems []Check) string {
	first := problems[0]
	switch {
	case first.HarmsPeople:
		return fmt.Sprintf("Fix %s first: it harms the site's visitors now.", first.ID)
	case first.Outcome == Fail:
		return fmt.Sprintf("Fix %s first.", first.ID)
	default:
		return fmt.Sprintf("Nothing failed. Of the %d unknowns, look at %s first.", len(problems), first.ID)
	}
}

func outcomeInk(outcome Outcome) Ink {
	return map[Outcome]Ink{Pass: Green, Fail: Red, Unknown: Yellow, Skipped: Faint}[outcome]
}

// Ink returns the colour that goes with the exit code.
func (exit ExitCode) Ink() Ink {
	return map[ExitCode]Ink{ExitOK: Green, ExitFailed: Red, ExitUnverified: Yellow}[exit]
}
