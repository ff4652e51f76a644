package webpage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"botscent/report"
	"botscent/report/words"
)

// maxNamed sites stand in a sentence. The card lists them all.
const maxNamed = 3

// card is one problem, with everywhere that it was seen.
type card struct {
	report.Problem
	Anchor string
	// Meaning heads the card, and Extent says where the problem is.
	Meaning, State, Extent, UnevenWords string
	// Advice has the cause and fix, more than once if the sites of a sweep differ in them.
	Advice []advice
	// Links has where each site's name leads.
	Links map[string]string
}

type advice struct {
	report.Finding
	// Sites is empty when the advice is for all.
	Sites string
}

// hasCard keeps a doubt that asks nothing from looking like a fault. It gets one line.
func hasCard(p report.Problem) bool { return p.Accepted || p.NeedsAction() }

// IsOneLine is for the template.
func (c card) IsOneLine() bool { return !hasCard(c.Problem) }

func anchorOf(place int) string { return fmt.Sprint("problem-", place+1) }

// cardsOf takes, in a sweep, where each site's name leads.
func cardsOf(problems []report.Problem, links map[string]string) (cards []card) {
	for i, problem := range problems {
		shown := card{
			Problem: problem, Anchor: anchorOf(i), Meaning: cmp.Or(problem.Consequence, checkName(problem.ID)),
			State: outcomeName(problem.Outcome), Extent: extentOf(problem), UnevenWords: words.Uneven(problem), Links: links,
		}
		wordings := report.Groups(problem.Cases(), func(s report.SiteProblem) string { return s.Cause + "\n" + s.Fix.String() })
		for _, alike := range wordings {
			own := advice{Finding: alike[0].Finding}
			if len(wordings) > 1 {
				own.Sites = strings.Join(report.SiteProblems(alike).Names(), ", ")
			}
			shown.Advice = append(shown.Advice, own)
		}
		cards = append(cards, shown)
	}
	return cards
}

func extentOf(problem report.Problem) string {
	switch names := problem.Sites.Names(); {
	case names != nil:
		return words.Some(names, maxNamed)
	case problem.Pages != nil && problem.ID != report.Adapters:
		return problem.Extent()
	default:
		return report.SitePath(problem.Subject) // a file is for the fold
	}
}

// step is what to do first.
type step struct{ Why, Action, Link string }

// firstStep puts a deploy first, unless a failure waits for something else.
func firstStep(cards []card, repairs []report.Repair) *step {
	at := slices.IndexFunc(cards, func(c card) bool {
		return c.NeedsAction() && !slices.ContainsFunc(repairs, func(r report.Repair) bool { return r.AwaitsDeploy() && r.Answers(c.Finding) })
	})
	switch {
	case slices.ContainsFunc(repairs, report.Repair.AwaitsDeploy) && (at < 0 || !cards[at].Fails()):
		return &step{Why: "Deploy, and check again.", Action: "The repair is in the project's files, and a site that was built before it does not have it."}
	case at < 0:
		return nil
	}
	first := cards[at]
	who := cmp.Or(map[report.Place]string{
		report.AtHop: "whoever runs the site's hosting", report.AtServer: "the site's developer or its host", report.InChecker: "whoever ran this check",
	}[first.Place], "the site's developer")
	action := "Show this report to " + who + ", who can tell whether it needs a change."
	if first.Outcome == report.Fail {
		action = "Ask " + who + " to fix this" + map[bool]string{true: " today"}[first.HarmsPeople] + "."
	}
	why := testName(first.ID) + " " + first.State
	if first.Extent != "" {
		why += " for " + first.Extent
	}
	return &step{why + ".", action, "#" + first.Anchor}
}
