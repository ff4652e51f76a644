package text

import (
	"github.com/charmbracelet/x/ansi"

	"botscent/report"
	"botscent/report/words"
)

// maxSectionRows keeps the text's length following the problems, not the pages.
const maxSectionRows = 12

// Crawl returns a crawl as its sections, each problem once, and the verdict.
func Crawl(c report.Crawl, style Style) string {
	page := &Page{Style: style}
	page.Row("botscent crawl "+c.URL, Bold)
	page.Blank()
	page.sections(c.Sections(maxSectionRows))
	for _, problem := range c.Problems {
		page.Gap()
		page.finding(problem.ID, problem.Located(), c.URL)
		if !problem.AsksNothing || problem.Outcome == report.Fail {
			page.labelled("e.g.", words.Examples(problem), Plain)
			page.labelled("note", words.Uneven(problem), Plain)
		}
	}
	page.Gap()
	page.changes(c.Past)
	page.notes(c.Notes)
	page.Row(words.Effort(c), Faint)
	page.Row(words.Conclusion(c.Result), InkOf(c.Exit))
	return page.String()
}

func (p *Page) sections(sections []report.Section) {
	width := len("section")
	for _, section := range sections {
		width = max(width, min(ansi.StringWidth(section.Name), maxNameWidth))
	}
	row := func(verdict Cell, ink Ink, name, pages string) {
		p.Row(pages, ink, margin, verdict, Cell{name + "  ", width + 2, ink})
	}
	row(Cell{"verdict", verdictWidth, Faint}, Faint, "section", "pages")
	for _, section := range sections {
		row(Cell{string(section.Verdict()), verdictWidth, InkOf(section.Verdict().Exit())}, Plain, section.Name, words.PageCounts(section))
	}
}
