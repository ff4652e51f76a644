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

// worstCards has, for each check, the place of the worst problem that a row has.
type worstCards map[report.ID]int

func (w worstCards) add(id report.ID, place int) {
	if earlier, has := w[id]; !has || place < earlier {
		w[id] = place
	}
}

// cells takes what to say of a check with an outcome. A check that another kept from running leads to that one's problem.
func (w worstCards) cells(problems []report.Problem, outcomeOf func(report.ID) (report.Outcome, string)) (cells []cell) {
	for _, id := range report.IDs() {
		outcome, extent := outcomeOf(id)
		shown := cell{Tone: outcome, Says: checkName(id) + ": " + outcomeName(outcome) + extent}
		place, has := w[id]
		switch {
		case has && problems[place].Accepted:
			shown.Tone, shown.Says = report.Skipped, shown.Says+", accepted"
		case has && !problems[place].NeedsAction():
			shown.Tone, shown.Says = report.Skipped, shown.Says+", which is harmless"
		case !has && outcome != report.Pass:
			shown.Tone = report.Skipped
			place, has = w.whatStopped(id)
		}
		if has {
			shown.Link = "#" + anchorOf(place)
		}
		cells = append(cells, shown)
	}
	return cells
}

// whatStopped returns the place of the problem that kept a check from running.
func (w worstCards) whatStopped(id report.ID) (place int, has bool) {
	switch place, has = w[report.Reachable]; {
	case has:
	case id.IsOfBrowser():
		place, has = w[report.PageScript]
	case id == report.Entry || id == report.NoStore:
		place, has = w[report.ServerHalf]
	}
	return place, has
}

func siteGrid(sweep report.Sweep, problems []report.Problem, links map[string]string) *grid {
	worst := map[string]worstCards{}
	for _, site := range sweep.Sites {
		worst[site.Name] = worstCards{}
	}
	for place, problem := range problems {
		for _, site := range problem.Sites {
			worst[site.Name].add(problem.ID, place)
		}
	}
	sites := &grid{Noun: "site"}
	for _, site := range worstFirst(sweep.Sites) {
		shown := openingOf(site.Result)
		if len(site.Checks) > 0 && site.RanAt.Before(sweep.RanAt.Add(-time.Second)) {
			shown.State += ", as of " + report.When(site.RanAt)
		}
		cells := worst[site.Name].cells(problems, func(id report.ID) (report.Outcome, string) { return site.Check(id).Outcome, "" })
		sites.Rows = append(sites.Rows, row{site.Name, links[site.Name], shown.State, shown.Tone, cells})
	}
	return sites
}

func sectionGrid(crawl report.Result) *grid {
	sections, worst := crawl.Sections(maxSections), map[string]worstCards{}
	for _, section := range sections {
		own := worstCards{}
		for _, page := range section.Pages {
			worst[page.URL] = own
		}
	}
	for place, problem := range crawl.Problems {
		for _, page := range problem.Pages {
			if own := worst[page]; own != nil {
				own.add(problem.ID, place)
			}
		}
	}
	shown := &grid{Noun: "section"}
	for _, section := range sections {
		next := row{Name: section.Name, Cells: worst[section.Pages[0].URL].cells(crawl.Problems, func(id report.ID) (report.Outcome, string) { return worstOutcome(section, id) })}
		next.State, next.Tone = sectionState(section)
		shown.Rows = append(shown.Rows, next)
	}
	return shown
}

func sectionState(section report.Section) (string, report.Outcome) {
	verdict, pages := section.Verdict(), report.Plural(len(section.Pages), "page")
	switch count := section.Count(verdict); {
	case verdict == report.Installed && section.Lacks != "":
		return fmt.Sprintf("%d of %s not confirmed %s", section.With(section.Lacks, report.Unknown), pages, halfName(section.Lacks)), report.Unknown
	case verdict == report.Installed:
		return pages + ", " + workingWith(func(id report.ID) bool { return section.With(id, report.Pass) > 0 }), report.Pass
	case count < len(section.Pages):
		return fmt.Sprintf("%d of %s %s", count, pages, verdictName(verdict)), toneOf(verdict)
	default:
		return pages + ", " + verdictName(verdict), toneOf(verdict)
	}
}

func worstOutcome(section report.Section, id report.ID) (report.Outcome, string) {
	order := []report.Outcome{report.Fail, report.Unknown, report.Pass}
	at := slices.IndexFunc(order, func(outcome report.Outcome) bool { return section.With(id, outcome) > 0 })
	if at < 0 {
		return report.Skipped, ""
	}
	return order[at], fmt.Sprintf(" on %d of %s", section.With(id, order[at]), report.Plural(len(section.Pages), "page"))
}
