package text

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"botscent/report"
	"botscent/report/words"
)

// maxNameWidth keeps one long name from pushing every row's text off the screen.
const maxNameWidth = 40

// Sweep returns a sweep as a table of sites, each problem once with its sites, and the count.
func Sweep(s report.Sweep, style Style) string {
	page := &Page{Style: style}
	page.sites(s.Sites)
	for _, problem := range s.Problems() {
		page.Gap()
		page.problem(problem, "")
	}
	page.Gap()
	page.changes(report.Past{Changes: s.Changes})
	page.notes(words.SiteNotes(s.Sites))
	page.Row(sweepConclusion(s), InkOf(s.Verdict().Exit()))
	return page.String()
}

func (p *Page) sites(sites []report.Site) {
	const gap = "  "
	nameWidth, libraryWidth := len("site"), len("library")
	for _, site := range sites {
		nameWidth = max(nameWidth, min(ansi.StringWidth(site.Name), maxNameWidth))
		libraryWidth = max(libraryWidth, min(ansi.StringWidth(site.Library), maxNameWidth))
	}
	row := func(verdict Cell, ink Ink, name, halves, library, state string) {
		p.Row(state, ink, margin, verdict, Cell{name + gap, nameWidth + len(gap), ink},
			Cell{halves, len("server, page" + gap), ink}, Cell{library + gap, libraryWidth + len(gap), ink})
	}
	row(Cell{"verdict", verdictWidth, Faint}, Faint, "site", "halves", "library", "checks")
	for _, site := range sites {
		ink := InkOf(site.Exit)
		if site.Verdict == report.NotGraded {
			ink = Faint
		}
		row(Cell{string(site.Verdict), verdictWidth, ink}, Plain, site.Name, cmp.Or(site.Halves(), "-"), cmp.Or(site.Library, "-"), siteState(site))
	}
}

func siteState(site report.Site) string {
	if site.Verdict == report.NotGraded {
		return "paused"
	}
	var parts []string
	for _, outcome := range []report.Outcome{report.Pass, report.Fail, report.Unknown, report.Skipped} {
		if count := site.Count(outcome); count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, outcome))
		}
	}
	state := strings.Join(parts, ", ") + words.EndedAt(site.Result)
	if site.IsCrawl() {
		state += "; pages: " + words.PageCounts(report.Section{Pages: site.Pages})
	}
	if site.CutShort {
		state += "; cut short"
	}
	return state
}

func sweepConclusion(s report.Sweep) string {
	if s.Graded() == 0 {
		return "No site was checked: the list has only paused ones."
	}
	text := fmt.Sprintf("%d of %d installed", s.Count(report.Installed), s.Graded()) + words.NotInstalled(s.Count)
	if paused := s.Count(report.NotGraded); paused > 0 {
		text += fmt.Sprintf("; %d paused", paused)
	}
	return text + "."
}
