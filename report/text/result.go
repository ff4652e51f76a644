package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"botscent/report"
	"botscent/report/words"
)

// Result returns a check as a line per check, or a crawl as its sections and each problem once, and then the verdict.
func Result(r report.Result, style Style) string {
	page := &Page{Style: style}
	page.Row(strings.TrimSpace(words.Command(r)+" "+r.URL), Bold)
	page.Blank()
	if r.IsCrawl() {
		page.crawl(r)
	} else {
		page.checks(r)
	}
	page.Gap()
	page.changes(r.Past)
	page.notes(r.Notes)
	if r.IsCrawl() {
		page.Row(words.Effort(r.Crawled), Faint)
	} else {
		page.beforeVerdict(r)
	}
	page.Row(words.Conclusion(r), InkOf(r.Exit))
	if r.Remedies != nil {
		page.repairs(r)
	}
	return page.String()
}

func (p *Page) checks(r report.Result) {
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
			p.problem(report.Problem{ID: check.ID, Finding: finding}, "")
		}
	}
}

// beforeVerdict says what a check waited for, and which of several problems to start with.
func (p *Page) beforeVerdict(r report.Result) {
	if waited := words.RealTime(r.Evidence); waited != "" {
		p.Row(waited, Faint)
	}
	problems := slices.DeleteFunc(r.ProblemChecks(), func(c report.Check) bool { return !c.NeedsAction() })
	switch {
	case len(problems) < 2:
	case problems[0].HarmsPeople:
		p.Row(fmt.Sprintf("Fix %s first: it harms the site's visitors now.", problems[0].ID), Plain)
	case problems[0].Outcome == report.Fail:
		p.Row(fmt.Sprintf("Fix %s first.", problems[0].ID), Plain)
	default:
		p.Row(fmt.Sprintf("Nothing failed. Of the unknowns, look at %s first.", problems[0].ID), Plain)
	}
}

// maxSectionRows keeps the text's length following the problems, not the pages.
const maxSectionRows = 12

func (p *Page) crawl(r report.Result) {
	sections, width := r.Sections(maxSectionRows), len("section")
	for _, section := range sections {
		width = max(width, min(ansi.StringWidth(section.Name), maxNameWidth))
	}
	row := func(verdict Cell, ink Ink, name, pages string) {
		p.Row(pages, ink, margin, verdict, Cell{name + "  ", width + 2, ink})
	}
	row(Cell{"verdict", verdictWidth, Faint}, Faint, "section", "pages")
	for _, section := range sections {
		verdict := section.WorstVerdict()
		row(Cell{string(verdict), verdictWidth, InkOf(verdict.Exit())}, Plain, section.Name, words.PageCounts(section))
	}
	for _, problem := range r.Problems {
		p.Gap()
		p.problem(problem, r.URL)
	}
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

func outcomeInk(outcome report.Outcome) Ink {
	return map[report.Outcome]Ink{report.Pass: Green, report.Fail: Red, report.Unknown: Yellow, report.Skipped: Faint}[outcome]
}

// InkOf returns the colour that goes with an exit code.
func InkOf(exit report.ExitCode) Ink {
	return map[report.ExitCode]Ink{report.ExitOK: Green, report.ExitFailed: Red, report.ExitUnverified: Yellow}[exit]
}
