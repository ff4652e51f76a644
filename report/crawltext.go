package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// The text's length follows the problems, not the pages.
const (
	maxSectionRows = 12
	maxExamples    = 3
)

const cutShortWords = "The crawl was cut short."

// Text returns the crawl for a person: its sections, each problem once, and the verdict.
func (c Crawl) Text(style Style) string {
	page := &Page{Style: style, repairWith: checkOf(c.URL)}
	page.Row("botscent crawl "+c.URL, Bold)
	page.Blank()
	c.table(page)
	for _, problem := range c.Problems {
		page.Gap()
		page.finding(problem.ID, problem.Located())
		for _, part := range [][2]string{{"e.g.", problem.Examples()}, {"note", problem.UnevenWords()}} {
			if part[1] != "" {
				page.Row(part[1], Plain, Cell{Width: marginWidth + outcomeWidth}, Cell{part[0] + ":", labelWidth, Faint})
			}
		}
	}
	page.Gap()
	page.changes(c.Past)
	page.notes(c.Notes)
	page.Row(c.Effort(), Faint)
	page.Row(c.Conclusion(), c.Exit.Ink())
	return page.String()
}

func (c Crawl) table(page *Page) {
	sections, width := c.Sections(maxSectionRows), len("section")
	for _, section := range sections {
		width = max(width, min(ansi.StringWidth(section.Name), maxNameWidth))
	}
	row := func(verdict Cell, ink Ink, name, pages string) {
		page.Row(pages, ink, Cell{Width: marginWidth}, verdict, Cell{name + "  ", width + 2, ink})
	}
	row(Cell{"verdict", verdictWidth, Faint}, Faint, "section", "pages")
	for _, section := range sections {
		row(Cell{string(section.Verdict()), verdictWidth, section.Verdict().Exit().Ink()}, Plain, section.Name, section.Counts())
	}
}

// Counts gives the section's pages, and how many are not installed where that is not all.
func (s Section) Counts() string {
	words := strconv.Itoa(len(s.Pages))
	for _, verdict := range []Verdict{Broken, Unverified} {
		if count := s.Count(verdict); count > 0 && count < len(s.Pages) {
			words += fmt.Sprintf(", %d %s", count, verdict)
		}
	}
	return words
}

// Examples names a few of the pages, unless Where does.
func (p Problem) Examples() string {
	var paths []string
	for _, page := range p.Pages[:min(len(p.Pages), maxExamples)] {
		paths = append(paths, PathOf(page))
	}
	if examples := strings.Join(paths, ", "); examples != p.Where && p.Where != everyPage {
		return examples
	}
	return ""
}

// UnevenWords points out a half that other pages have.
func (p Problem) UnevenWords() string {
	if !p.Uneven {
		return ""
	}
	return "The site's other pages have the " + map[ID]string{ServerHalf: "server", PageScript: "page"}[p.ID] +
		" half, so look for what sets these apart: a matcher, a layout, a cache's rule or another application."
}

// Effort says how much of the site was looked at.
func (c Crawl) Effort() string {
	words := fmt.Sprintf("%s of %s in %.1f s; Chrome opened %d.", Plural(c.Summary.Total, "page"), Plural(c.Summary.Kinds, "kind"), c.Summary.Duration, c.Summary.Opened)
	if len(c.LeftOut) > 0 {
		words += fmt.Sprintf(" Left out: %s, which --json lists.", Plural(len(c.LeftOut), "URL"))
	}
	return words
}

// Conclusion is the last line of a crawl.
func (c Crawl) Conclusion() string {
	summary := c.Summary
	words := map[Verdict]string{
		Installed:  "Installed on " + Plural(summary.Total, "page"),
		Broken:     fmt.Sprintf("Broken on %d of %s", summary.Broken, Plural(summary.Total, "page")),
		Unverified: fmt.Sprintf("Unverified on %d of %s", summary.Unverified, Plural(summary.Total, "page")),
	}[c.Verdict] + "."
	words += fmt.Sprintf(" Server half confirmed on %d; page half on %d.", c.PagesWith(ServerHalf, Pass), c.PagesWith(PageScript, Pass))
	if !summary.Complete {
		words += " " + cutShortWords
	}
	return words
}

// Block returns the Markdown block to paste into an issue.
func (c Crawl) Block() string { return c.AsResult().block("crawl") }

// StepSummary returns the crawl as Markdown, to append to a GitHub Actions job's summary.
func (c Crawl) StepSummary() string {
	var rows [][]string
	for _, section := range c.Sections(maxSectionRows) {
		rows = append(rows, []string{MarkdownText(section.Name), string(section.Verdict()), section.Counts()})
	}
	return c.AsResult().stepSummary("crawl", MarkdownText(c.Conclusion()+" "+c.Effort())+"\n\n"+markdownTable([]string{"Section", "Verdict", "Pages"}, rows))
}
