package text

import (
	"fmt"
	"slices"
	"strings"

	"botscent/report"
	"botscent/report/words"
)

// Columns of a check's line.
const (
	marginWidth  = 2
	outcomeWidth = len("unknown  ")
	idWidth      = len("page-verdict  ")
	labelWidth   = len("detail  ")
	// codeIndent sets lines of code off from the fix above them.
	codeIndent = marginWidth + outcomeWidth + labelWidth + marginWidth
)

var margin = Cell{Width: marginWidth}

// Check returns a result as a line per check, then the verdict.
func Check(r report.Result, style Style) string {
	page := &Page{Style: style}
	page.Row(strings.TrimSpace("botscent check "+r.URL), Bold)
	page.Blank()
	advised := map[string]bool{}
	for _, check := range r.Checks {
		if check.Outcome == report.Skipped && advised[check.Fix.Text] {
			check.Fix = report.Advice{} // several checks are skipped for one reason
		}
		advised[check.Fix.Text] = true
		for _, finding := range check.Lines() {
			if r.Remedies != nil { // the repairs follow
				finding.Remedy = nil
			}
			page.finding(check.ID, finding, "")
		}
	}
	page.Blank()
	page.changes(r.Past)
	page.notes(r.Notes)
	if waited := words.RealTime(r.Evidence); waited != "" {
		page.Row(waited, Faint)
	}
	if problems := slices.DeleteFunc(r.ProblemChecks(), func(c report.Check) bool { return !c.NeedsAction() }); len(problems) > 1 {
		page.Row(fixFirst(problems), Plain)
	}
	page.Row(words.Conclusion(r), InkOf(r.Exit))
	if r.Remedies != nil {
		page.repairs(r)
	}
	return page.String()
}

// changes says nothing when nothing changed.
func (p *Page) changes(past report.Past) {
	if len(past.Changes) == 0 {
		return
	}
	p.Row(words.ChangesHeading(past), Bold)
	for _, line := range words.Changes(past.Changes, words.Change) {
		p.Row(line, Plain, margin)
	}
	p.Blank()
}

func (p *Page) notes(notes []string) {
	for _, note := range notes {
		p.Row(note, Plain, Cell{"Note:", len("Note: "), Faint})
	}
}

// finding adds all that a finding says. remedyURL is as in remedyWords.
func (p *Page) finding(id report.ID, finding report.Finding, remedyURL string) {
	ink, hasMore := p.headline(id, finding, observed(finding))
	if !hasMore {
		return
	}
	p.labelled("detail", finding.Detail, ink)
	p.labelled("cause", finding.Cause, ink)
	p.labelled("fix", finding.Fix.Text, ink)
	p.blocks(codeIndent, finding.Fix.Blocks)
	p.labelled("remedy", remedyWords(finding.Remedy, remedyURL), ink)
	p.labelled("more", words.Explain(finding), Faint)
}

// headline adds a finding's first line, which is the only one of an unknown that asks nothing.
func (p *Page) headline(id report.ID, finding report.Finding, says string) (ink Ink, hasMore bool) {
	outcome, hasMore := Cell{string(finding.Outcome), outcomeWidth, outcomeInk(finding.Outcome)}, !finding.AsksNothing || finding.Outcome == report.Fail
	if !hasMore {
		says += "; harmless (" + words.Explain(finding) + ")"
	}
	if finding.Outcome == report.Skipped || finding.Accepted || !hasMore {
		ink, outcome.Ink = Faint, Faint
	}
	p.Row(says, ink, margin, outcome, Cell{Text: string(id), Width: idWidth})
	return ink, hasMore
}

func observed(finding report.Finding) string {
	if finding.Accepted {
		return finding.Observed + " (" + strings.TrimSuffix("accepted: "+finding.AcceptedFor, ": ") + ")"
	}
	return finding.Observed
}

// labelled adds a line below a headline, unless there is no text for it.
func (p *Page) labelled(label, text string, ink Ink) {
	if text != "" {
		p.Row(text, ink, Cell{Width: marginWidth + outcomeWidth}, Cell{label + ":", labelWidth, Faint})
	}
}

// blocks says what each is for where there are several, so that no command is pasted into a file.
func (p *Page) blocks(indent int, blocks []report.CodeBlock) {
	for _, block := range blocks {
		if len(blocks) > 1 {
			p.verbatim(indent-marginWidth, p.paint(words.BlockLabel(block), Faint))
		}
		for _, line := range block.Lines {
			p.verbatim(indent, line)
		}
	}
}

func fixFirst(problems []report.Check) string {
	first := problems[0]
	switch {
	case first.HarmsPeople:
		return fmt.Sprintf("Fix %s first: it harms the site's visitors now.", first.ID)
	case first.Outcome == report.Fail:
		return fmt.Sprintf("Fix %s first.", first.ID)
	default:
		return fmt.Sprintf("Nothing failed. Of the unknowns, look at %s first.", first.ID)
	}
}

func outcomeInk(outcome report.Outcome) Ink {
	return map[report.Outcome]Ink{report.Pass: Green, report.Fail: Red, report.Unknown: Yellow, report.Skipped: Faint}[outcome]
}

// InkOf returns the colour that goes with an exit code.
func InkOf(exit report.ExitCode) Ink {
	return map[report.ExitCode]Ink{report.ExitOK: Green, report.ExitFailed: Red, report.ExitUnverified: Yellow}[exit]
}
