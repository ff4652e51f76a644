package report

import (
	"fmt"
	"slices"
	"strings"
)

// Row returns a check as one line of a list, which the caller cuts to its width.
func (c Check) Row(colour, selected bool) string {
	page, pointer, ink := &Page{Style: Style{Colour: colour}}, "", Plain
	if selected {
		pointer, ink = ">", Bold
	}
	observed := c.Observed
	if c.Accepted {
		observed = "(accepted) " + observed
	}
	page.Row(observed, ink, Cell{pointer, marginWidth, Bold}, Cell{string(c.Outcome), outcomeWidth, outcomeInk(c.Outcome)}, Cell{string(c.ID), idWidth, ink})
	return strings.TrimSuffix(page.String(), "\n")
}

// Details returns what a row holds when it is opened: each finding's code, evidence, cause and fix.
func (c Check) Details(style Style, evidence Evidence) string {
	page := &Page{Style: style}
	field := func(label, text string) {
		if text != "" {
			page.Row(text, Plain, Cell{Width: 2 * marginWidth}, Cell{label + ":", len("evidence: "), Faint})
		}
	}
	for _, line := range c.Lines() {
		field("code", string(line.Code))
		field("seen", line.Observed)
		field("detail", line.Detail)
		field("cause", line.Cause)
		field("fix", line.Fix.Text)
		for _, code := range line.Fix.Snippet() {
			page.Row(code, Plain, Cell{Width: 2*marginWidth + len("evidence: ")})
		}
		if line.Remedy != nil {
			field("remedy", line.Remedy.Title+". Press f to see it.")
		}
	}
	if place := slices.Index(IDs(), c.ID); place <= slices.Index(IDs(), Cache) {
		for i, name := range VisitNames(evidence.Visits) {
			visit := evidence.Visits[i]
			field("evidence", fmt.Sprintf("%s: %s; entry: %s; cache signs: %s", name, visit.StatusWords(), visit.EntryWords(), visit.CacheWords()))
		}
	} else if place <= slices.Index(IDs(), Probes) {
		field("evidence", evidence.Diagnostics.Words())
	}
	return page.String()
}

// Question asks for consent to a remedy, with the warning of a destructive one.
func (r Repair) Question() string {
	if r.Destructive {
		return "This replaces or removes code. Apply it? [y/n]"
	}
	return "Apply it? [y/n]"
}
