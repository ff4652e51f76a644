package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"botscent/report"
	"botscent/report/words"
)

const (
	// maxNameWidth keeps one long name from pushing every row's text off the screen.
	maxNameWidth = 40
	// maxWordings of one part of a problem keep the text's length following the problems, not the sites.
	maxWordings = 4
)

// Sweep returns a sweep as a table of sites, each problem once with its sites, and the count.
func Sweep(s report.Sweep, style Style) string {
	page := &Page{Style: style}
	page.sites(s.Sites)
	for _, problem := range s.Problems() {
		page.Gap()
		page.sharedProblem(problem)
	}
	page.Gap()
	page.changes(report.Past{Changes: s.Changes})
	page.notes(words.SiteNotes(s.Sites))
	page.Row(sweepConclusion(s), InkOf(s.Verdict().Exit()))
	return page.String()
}

// sharedProblem gives each part once, or once for each wording that its sites have, as with two CDNs.
func (p *Page) sharedProblem(problem report.Problem) {
	names := problem.SiteNames()
	says := strings.Join(names, ", ")
	if len(names) > 1 {
		says = report.Plural(len(names), "site") + ": " + says
	}
	if problem.AsksNothing && problem.Outcome != report.Fail && !slices.ContainsFunc(problem.Sites, func(s report.SiteProblem) bool { return s.Observed != problem.Observed }) {
		says += ": " + problem.Observed
	}
	ink, hasMore := p.headline(problem.ID, problem.Finding, says)
	if !hasMore {
		return
	}
	part := func(label string, of func(report.SiteProblem) report.Advice) {
		var all words.Wordings
		byText := map[string]report.Advice{}
		for _, site := range problem.Sites {
			own := of(site)
			byText[own.String()] = own
			all.Add(own.String(), site.Name)
		}
		for _, text := range all.Texts[:min(len(all.Texts), maxWordings)] {
			own := byText[text]
			if !slices.Equal(all.Sites[text], names) {
				own.Text = strings.Join(all.Sites[text], ", ") + ": " + own.Text
			}
			p.labelled(label, own.Text, ink)
			p.blocks(codeIndent, own.Blocks)
		}
		if more := len(all.Texts) - maxWordings; more > 0 {
			p.labelled(label, fmt.Sprintf("and %d more; --site NAME shows one site's", more), Faint)
		}
	}
	part("seen", func(s report.SiteProblem) report.Advice { return report.Advice{Text: observed(s.Located())} })
	part("detail", func(s report.SiteProblem) report.Advice { return report.Advice{Text: s.Detail} })
	part("cause", func(s report.SiteProblem) report.Advice { return report.Advice{Text: s.Cause} })
	part("fix", func(s report.SiteProblem) report.Advice { return s.Fix })
	part("remedy", func(s report.SiteProblem) report.Advice { return report.Advice{Text: remedyWords(s.Remedy, s.URL)} })
	p.labelled("more", words.Explain(problem.Finding), Faint)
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
	text := fmt.Sprintf("%d of %d installed", s.Count(report.Installed), s.Graded())
	for _, verdict := range []report.Verdict{report.Broken, report.Unverified} {
		if count := s.Count(verdict); count > 0 {
			text += fmt.Sprintf(", %d %s", count, verdict)
		}
	}
	if paused := s.Count(report.NotGraded); paused > 0 {
		text += fmt.Sprintf("; %d paused", paused)
	}
	return text + "."
}
