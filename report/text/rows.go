package text

import (
	"slices"
	"strings"

	"botscent/report"
	"botscent/report/words"
)

// CheckRow returns a check as one line of a list, which the caller cuts to its width.
func CheckRow(c report.Check, colour, selected bool) string {
	page, pointer, ink := &Page{Style: Style{Colour: colour}}, "", Plain
	if selected {
		pointer, ink = ">", Bold
	}
	if c.Accepted {
		c.Observed = "(accepted) " + c.Observed
	}
	page.Row(c.Observed, ink, Cell{pointer, marginWidth, Bold}, Cell{string(c.Outcome), outcomeWidth, outcomeInk(c.Outcome)}, Cell{string(c.ID), idWidth, ink})
	return strings.TrimSuffix(page.String(), "\n")
}

// CheckDetails returns what a row holds when it is opened: each finding's code, evidence, cause and fix.
func CheckDetails(c report.Check, of report.Result, style Style) string {
	const nameWidth = len("evidence: ")
	page := &Page{Style: style}
	field := func(label, text string) {
		if text != "" {
			page.Row(text, Plain, Cell{Width: 2 * marginWidth}, Cell{label + ":", nameWidth, Faint})
		}
	}
	for _, line := range c.Lines() {
		field("code", string(line.Code))
		field("seen", line.Observed)
		field("detail", line.Detail)
		field("cause", line.Cause)
		field("fix", line.Fix.Text)
		for _, code := range line.Fix.Snippet() { // wrapped, since the view cuts what is too wide
			page.Row(code, Plain, Cell{Width: 2*marginWidth + nameWidth})
		}
		if line.Remedy != nil {
			field("remedy", line.Remedy.Title+". Press f to see it.")
		}
		field("more", words.Explain(line))
	}
	ids := report.IDs()
	if place := slices.Index(ids, c.ID); place <= slices.Index(ids, report.Cache) {
		for _, visit := range of.Visits {
			field("evidence", words.Visit(visit)+": "+words.Answer(visit.Answer))
		}
	} else if place <= slices.Index(ids, report.Probes) {
		field("evidence", words.Diagnostics(of.Evidence.Diagnostics))
	}
	return page.String()
}

// Question asks for consent to a remedy, with the warning of a destructive one.
func Question(r report.Repair) string {
	if r.Destructive {
		return "This replaces or removes code. Apply it? [y/n]"
	}
	return "Apply it? [y/n]"
}
