package report

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// maxNameWidth keeps one long name from pushing every row's text off the screen.
const maxNameWidth = 40

// Text returns the sweep for a person: a table of sites, each problem with its fix, and the count.
func (s Sweep) Text(style Style) string {
	page := &Page{Style: style}
	nameWidth := 0
	for _, site := range s.Sites {
		nameWidth = max(nameWidth, min(ansi.StringWidth(site.Name), maxNameWidth))
	}
	for _, site := range s.Sites {
		ink := exitInk(site.Exit)
		if site.Verdict == NotGraded {
			ink = Faint
		}
		page.Row(site.state(), Plain, Cell{Width: marginWidth}, Cell{string(site.Verdict), len("unverified  "), ink}, Cell{Text: site.Name + "  ", Width: nameWidth + 2})
	}
	for _, site := range s.Sites {
		problems := site.Problems()
		if len(problems) == 0 {
			continue
		}
		page.Blank()
		heading := site.Name
		if site.Name != site.URL {
			heading += " (" + site.URL + ")"
		}
		page.Row(heading, Bold)
		for _, problem := range problems {
			page.check(problem)
		}
	}
	page.Blank()
	page.Row(s.conclusion(), exitInk(s.Verdict().Exit()))
	return page.String()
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
