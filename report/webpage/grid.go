package webpage

import (
	"fmt"
	"slices"
	"time"

	"botscent/report"
)

const (
	maxSections = 40
	// maxOpenRows of a grid show at once.
	maxOpenRows = 25
)

// grid is sections or sites against the checks, the worst first.
type grid struct {
	Noun string
	Rows []row
}

type row struct {
	Name, Link, State string
	Tone              report.Outcome
	Cells             []cell
}

type cell struct {
	Tone report.Outcome
	// Says is for a screen reader and a tooltip, and Link leads to the problem.
	Says, Link string
}

// Open returns the rows of the first screenful.
func (g grid) Open() grid { return grid{g.Noun, g.Rows[:min(len(g.Rows), maxOpenRows)]} }

// Folded returns the other rows.
func (g grid) Folded() grid { return grid{g.Noun, g.Rows[min(len(g.Rows), maxOpenRows):]} }

// spot is a cell of a grid, by the name of its row.
type spot struct {
	row string
	id  report.ID
}

// worstCards has the place of each cell's worst problem.
type worstCards map[spot]int

// cells takes what to say of a check with an outcome. A check that another kept from running leads to that one's problem.
func (w worstCards) cells(row string, problems []report.Problem, outcomeOf func(report.ID) (report.Outcome, string)) (cells []cell) {
	for _, id := range report.IDs() {
		outcome, extent := outcomeOf(id)
		shown := cell{Tone: outcome, Says: checkName(id) + ": " + outcomeName(outcome) + extent}
		place, has := w[spot{row, id}]
		switch {
		case has && problems[place].Accepted:
			shown.Tone, shown.Says = report.Skipped, shown.Says+", accepted"
		case has && !problems[place].NeedsAction():
			shown.Tone, shown.Says = report.Skipped, shown.Says+", which is harmless"
		case !has && outcome != report.Pass:
			shown.Tone = report.Skipped
			place, has = w.whatStopped(row, id)
		}
		if has {
			shown.Link = "#" + anchorOf(place)
		}
		cells = append(cells, shown)
	}
	return cells
}

// whatStopped returns the place of the problem that kept a check from running.
func (w worstCards) whatStopped(row string, id report.ID) (place int, has bool) {
	switch place, has = w[spot{row, report.Reachable}]; {
	case has:
	case id.IsOfBrowser():
		place, has = w[spot{row, report.PageScript}]
	case id == report.Entry || id == report.NoStore:
		place, has = w[spot{row, report.ServerHalf}]
	}
	return place, has
}

func siteGrid(sweep report.Sweep, problems []report.Problem, links map[string]string) *grid {
	shown, worst := &grid{Noun: "site"}, worstCards{}
	for place, problem := range slices.Backward(problems) {
		for _, site := range problem.Sites {
			worst[spot{site.Name, problem.ID}] = place
		}
	}
	for _, site := range worstFirst(sweep.Sites) {
		own := openingOf(site.Result)
		if len(site.Checks) > 0 && site.RanAt.Before(sweep.RanAt.Add(-time.Second)) {
			own.State += ", as of " + report.When(site.RanAt)
		}
		cells := worst.cells(site.Name, problems, func(id report.ID) (report.Outcome, string) { return site.Check(id).Outcome, "" })
		shown.Rows = append(shown.Rows, row{site.Name, links[site.Name], own.State, own.Tone, cells})
	}
	return shown
}

func sectionGrid(crawl report.Result) *grid {
	shown, worst := &grid{Noun: "section"}, worstCards{}
	sections, sectionOf := crawl.Sections(maxSections), map[string]string{}
	for _, section := range sections {
		for _, page := range section.Pages {
			sectionOf[page.URL] = section.Name
		}
	}
	for place, problem := range slices.Backward(crawl.Problems) {
		for _, page := range problem.Pages {
			worst[spot{sectionOf[page], problem.ID}] = place
		}
	}
	for _, section := range sections {
		state, tone := sectionState(section)
		cells := worst.cells(section.Name, crawl.Problems, func(id report.ID) (report.Outcome, string) { return worstOutcome(section, id) })
		shown.Rows = append(shown.Rows, row{section.Name, "", state, tone, cells})
	}
	return shown
}

func sectionState(section report.Section) (string, report.Outcome) {
	verdict, pages := section.WorstVerdict(), report.Plural(len(section.Pages), "page")
	switch count := section.PagesThatAre(verdict); {
	case verdict == report.Installed && section.Lacks != "":
		return fmt.Sprintf("%d of %s not confirmed %s", section.PagesWith(section.Lacks, report.Unknown), pages, halfName(section.Lacks)), report.Unknown
	case verdict == report.Installed:
		return pages + ", " + workingWith(func(id report.ID) bool { return section.PagesWith(id, report.Pass) > 0 }), report.Pass
	case count < len(section.Pages):
		return fmt.Sprintf("%d of %s %s", count, pages, verdictName(verdict)), toneOf(verdict)
	default:
		return pages + ", " + verdictName(verdict), toneOf(verdict)
	}
}

func worstOutcome(section report.Section, id report.ID) (report.Outcome, string) {
	order := []report.Outcome{report.Fail, report.Unknown, report.Pass}
	at := slices.IndexFunc(order, func(outcome report.Outcome) bool { return section.PagesWith(id, outcome) > 0 })
	if at < 0 {
		return report.Skipped, ""
	}
	return order[at], fmt.Sprintf(" on %d of %s", section.PagesWith(id, order[at]), report.Plural(len(section.Pages), "page"))
}
