package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"botscent/report"
	"botscent/report/words"
)

// Columns of a problem's lines.
const (
	marginWidth  = 2
	outcomeWidth = len("unknown  ")
	idWidth      = len("page-verdict  ")
	labelWidth   = len("detail  ")
	// codeIndent sets lines of code off from the fix above them.
	codeIndent = marginWidth + outcomeWidth + labelWidth + marginWidth
)

// maxWordings of one part of a problem keep the text's length following the problems, not the sites.
const maxWordings = 4

var margin = Cell{Width: marginWidth}

// problem adds all that a problem says, or any other finding. An unknown that asks nothing gets one line.
// remedyURL is as in remedyWords; each site of a sweep has its own.
func (p *Page) problem(problem report.Problem, remedyURL string) {
	says, ink, outcome := headline(problem), Plain, Cell{string(problem.Outcome), outcomeWidth, outcomeInk(problem.Outcome)}
	if problem.Outcome == report.Skipped || problem.Accepted || isHarmless(problem) {
		ink, outcome.Ink = Faint, Faint
	}
	if isHarmless(problem) {
		says += "; harmless (" + words.Explain(problem.Finding) + ")"
	}
	p.Row(says, ink, margin, outcome, Cell{Text: string(problem.ID), Width: idWidth})
	if isHarmless(problem) {
		return
	}
	cases := problem.Cases()
	part := func(label string, of func(report.SiteProblem) string) {
		p.part(cases, label, ink, func(s report.SiteProblem) report.Advice { return report.Advice{Text: of(s)} })
	}
	if problem.Sites != nil {
		part("seen", func(s report.SiteProblem) string { return observed(s.Problem) })
	}
	part("detail", func(s report.SiteProblem) string { return s.Detail })
	part("cause", func(s report.SiteProblem) string { return s.Cause })
	p.part(cases, "fix", ink, func(s report.SiteProblem) report.Advice { return s.Fix })
	part("remedy", func(s report.SiteProblem) string { return remedyWords(s.Remedy, cmp.Or(s.URL, remedyURL)) })
	p.labelled("more", words.Explain(problem.Finding), Faint)
	p.labelled("e.g.", words.Examples(problem), Plain)
	p.labelled("note", words.Uneven(problem), Plain)
}

func isHarmless(problem report.Problem) bool {
	return problem.AsksNothing && problem.Outcome != report.Fail
}

// headline is what was seen or, in a sweep, on which sites.
func headline(problem report.Problem) string {
	if problem.Sites == nil {
		return observed(problem)
	}
	names := problem.Sites.Names()
	says := strings.Join(names, ", ")
	if len(names) > 1 {
		says = report.Plural(len(names), "site") + ": " + says
	}
	if isHarmless(problem) && !slices.ContainsFunc(problem.Sites, func(s report.SiteProblem) bool { return s.Observed != problem.Observed }) {
		says += ": " + problem.Observed
	}
	return says
}

func observed(problem report.Problem) string {
	seen := problem.Located().Observed
	if problem.Accepted {
		seen += " (" + strings.TrimSuffix("accepted: "+problem.AcceptedFor, ": ") + ")"
	}
	return seen
}

// part gives one part of a problem once, or once for each wording that its sites have, as with two CDNs.
func (p *Page) part(cases report.SiteProblems, label string, ink Ink, of func(report.SiteProblem) report.Advice) {
	wordings := report.Groups(cases, func(s report.SiteProblem) string { return of(s).String() })
	wordings = slices.DeleteFunc(wordings, func(alike []report.SiteProblem) bool { return of(alike[0]).IsZero() })
	for _, alike := range wordings[:min(len(wordings), maxWordings)] {
		own := of(alike[0])
		if names := report.SiteProblems(alike).Names(); !slices.Equal(names, cases.Names()) {
			own.Text = strings.Join(names, ", ") + ": " + own.Text
		}
		p.labelled(label, own.Text, ink)
		p.blocks(codeIndent, own.Blocks)
	}
	if more := len(wordings) - maxWordings; more > 0 {
		p.labelled(label, fmt.Sprintf("and %d more; --site NAME shows one site's", more), Faint)
	}
}

// labelled adds a line below a headline, unless there is no text for it.
func (p *Page) labelled(label, text string, ink Ink) {
	if text != "" {
		p.Row(text, ink, Cell{Width: marginWidth + outcomeWidth}, Cell{label + ":", labelWidth, Faint})
	}
}

// blocks says what each is for where there are several, so that no command is pasted into a file.
func (p *Page) blocks(indent int, blocks []report.CodeBlock) {
	for _, block := range blocks {
		if len(blocks) > 1 {
			p.verbatim(indent-marginWidth, p.paint(words.BlockLabel(block), Faint))
		}
		for _, line := range block.Lines {
			p.verbatim(indent, line)
		}
	}
}
