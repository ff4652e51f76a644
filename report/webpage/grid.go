package webpage

import (
	"fmt"
	"slices"

	"botscent/report"
	"botscent/report/words"
)

// grid is sections or sites against the checks. Folded has the rows past the first screenful.
type grid struct {
	Heading, Noun string
	Open, Folded  []row
}

type row struct {
	Name, Link, State string
	Tone              report.Outcome
	Cells             []cell
}

type cell struct {
	Tone report.Outcome
	// Says is for a screen reader and a tooltip.
	Says string
}

// table is what the template draws once for Open and once for Folded.
type table struct {
	Noun string
	Rows []row
}

// Shown returns the table of the open rows.
func (g *grid) Shown() table { return table{g.Noun, g.Open} }

// Rest returns the table of the folded rows.
func (g *grid) Rest() table { return table{g.Noun, g.Folded} }

func (g *grid) add(next row) {
	if len(g.Open) < maxOpenRows {
		g.Open = append(g.Open, next)
	} else {
		g.Folded = append(g.Folded, next)
	}
}

var verdictNames = map[report.Verdict]string{report.Installed: "working", report.Broken: "broken", report.Unverified: "not confirmed", report.NotGraded: "paused"}

func siteRow(site report.Site) row {
	known := knownFaultsOf(site.Result)
	shown := row{Name: site.Name, State: verdictNames[site.Verdict] + known.clause(site.Verdict), Tone: known.tone(site.Verdict)}
	if site.CutShort {
		shown.State += ", cut short"
	}
	for _, id := range report.IDs() {
		switch check := site.Check(id); {
		case check.Outcome == "":
			shown.Cells = append(shown.Cells, cell{report.Skipped, "not run"})
		case check.Accepted:
			shown.Cells = append(shown.Cells, cell{report.Skipped, words.Outcome(check.Finding)})
		default:
			shown.Cells = append(shown.Cells, cell{check.Outcome, string(check.Outcome)})
		}
	}
	return shown
}

func sectionGrid(crawl report.Crawl) *grid {
	sections, checks := &grid{Heading: "Every section", Noun: "Section"}, report.Result{Checks: crawl.Checks}
	for _, section := range crawl.Sections(maxSections) {
		verdict := section.Verdict()
		shown := row{Name: section.Name, State: report.Plural(len(section.Pages), "page") + ", " + verdictNames[verdict], Tone: toneOf(verdict)}
		if count := section.Count(verdict); count < len(section.Pages) {
			shown.State = fmt.Sprintf("%d of %d pages %s", count, len(section.Pages), verdictNames[verdict])
		}
		for _, id := range report.IDs() {
			worst := worstCell(section, id)
			if checks.Check(id).Accepted && (worst.Tone == report.Fail || worst.Tone == report.Unknown) {
				worst = cell{report.Skipped, worst.Says + ", accepted"}
			}
			shown.Cells = append(shown.Cells, worst)
		}
		sections.add(shown)
	}
	return sections
}

func worstCell(section report.Section, id report.ID) cell {
	counts := map[report.Outcome]int{}
	for _, page := range section.Pages {
		counts[page.Outcomes[id]]++
	}
	order := []report.Outcome{report.Fail, report.Unknown, report.Pass, report.Skipped}
	worst := order[max(slices.IndexFunc(order, func(outcome report.Outcome) bool { return counts[outcome] > 0 }), 0)]
	return cell{worst, fmt.Sprintf("%s on %d of %d", worst, counts[worst], len(section.Pages))}
}
