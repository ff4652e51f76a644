package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// maxNameWidth keeps one long name from pushing every row's text off the screen.
const maxNameWidth = 40

// Text returns the sweep for a person: a table of sites, each problem with its fix, and the count.
func (s Sweep) Text(style Style) string {
	page := &Page{Style: style}
	s.table(page)
	for _, site := range s.Sites {
		problems := slices.Concat(site.Problems(), slices.DeleteFunc(slices.Clone(site.Checks), func(c Check) bool { return !c.Accepted }))
		if len(problems)+len(site.Notes) == 0 {
			continue
		}
		page.Blank()
		heading := site.Name
		if site.Name != site.URL {
			heading += " (" + site.URL + ")"
		}
		page.Row(heading, Bold)
		page.repairWith = checkOf(site.URL)
		for _, problem := range problems {
			page.check(problem)
		}
		page.notes(site.Notes)
	}
	page.Blank()
	page.changes(Past{Changes: s.Changes})
	page.Row(s.conclusion(), s.Verdict().Exit().Ink())
	return page.String()
}

func (s Sweep) table(page *Page) {
	const gap = "  "
	nameWidth, libraryWidth := len("site"), len("library")
	for _, site := range s.Sites {
		nameWidth = max(nameWidth, min(ansi.StringWidth(site.Name), maxNameWidth))
		libraryWidth = max(libraryWidth, min(ansi.StringWidth(site.Library), maxNameWidth))
	}
	row := func(verdict Cell, ink Ink, name, halves, library, state string) {
		page.Row(state, ink, Cell{Width: marginWidth}, verdict, Cell{name + gap, nameWidth + len(gap), ink},
			Cell{halves, len("server, page" + gap), ink}, Cell{library + gap, libraryWidth + len(gap), ink})
	}
	row(Cell{"verdict", verdictWidth, Faint}, Faint, "site", "halves", "library", "checks")
	for _, site := range s.Sites {
		ink := site.Exit.Ink()
		if site.Verdict == NotGraded {
			ink = Faint
		}
		row(Cell{string(site.Verdict), verdictWidth, ink}, Plain, site.Name, cmp.Or(site.Halves(), "-"), cmp.Or(site.Library, "-"), site.state()+site.endedAt())
	}
}

func (s Site) state() string {
	if s.Verdict == NotGraded {
		return "paused"
	}
	var parts []string
	for _, outcome := range []Outcome{Pass, Fail, Unknown, Skipped} {
		if count := s.Count(outcome); count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, outcome))
		}
	}
	if s.CutShort {
		parts = append(parts, "cut short")
	}
	return strings.Join(parts, ", ")
}

func (s Sweep) conclusion() string {
	text := fmt.Sprintf("%d of %d installed", s.Count(Installed), s.Graded())
	for _, verdict := range []Verdict{Broken, Unverified} {
		if count := s.Count(verdict); count > 0 {
			text += fmt.Sprintf(", %d %s", count, verdict)
		}
	}
	if paused := s.Count(NotGraded); paused > 0 {
		text += fmt.Sprintf("; %d paused", paused)
	}
	return text + "."
}
