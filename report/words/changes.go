package words

import (
	"cmp"
	"fmt"
	"slices"

	"botscent/report"
)

// These keep a fault on every page or every site from filling the screen.
const (
	maxChangeLines  = 20
	maxChangedSites = 5
)

// ChangesHeading says what the changes are counted from.
func ChangesHeading(past report.Past) string {
	if past.ComparedWith.IsZero() {
		return "Changed since the last run:"
	}
	return "Changed since " + report.When(past.ComparedWith) + ":"
}

// Change puts a change in a developer's terms, without its page or site.
func Change(c report.Change) string {
	side := func(value string, code report.Code) string {
		if code == "" {
			return value
		}
		return fmt.Sprintf("%s (%s)", value, code)
	}
	what := cmp.Or(map[report.Changed]string{report.FinalURL: "the final path", report.Library: "the library"}[c.ID], string(c.ID))
	if c.Subject != "" {
		what += " for " + c.Subject
	}
	return fmt.Sprintf("%s went from %s to %s", what, side(c.From, c.FromCode), side(c.To, c.ToCode))
}

// Changes gives a line to each change, as say words it. The pages that changed alike share one, and so do the sites.
func Changes(changes []report.Change, say func(report.Change) string) (lines []string) {
	groups := report.Groups(changes, func(change report.Change) report.Change {
		if change.Page != "" { // pages are alike only within their site
			change.Page = "any"
		} else {
			change.Site = ""
		}
		return change
	})
	for _, alike := range groups[:min(len(groups), maxChangeLines)] {
		change := alike[0]
		line := say(change)
		if change.Page != "" {
			line += " at " + report.PathOf(change.Page)
			if len(alike) > 1 {
				line += " and " + report.Plural(len(alike)-1, "more page")
			}
		}
		if !change.Since.IsZero() {
			line += ", since it was last tested on " + report.When(change.Since)
		}
		if change.Site != "" {
			line = Some(sitesOf(alike), maxChangedSites) + ": " + line
		}
		lines = append(lines, line)
	}
	if more := len(groups) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --json lists", more))
	}
	return lines
}

func sitesOf(changes []report.Change) (sites []string) {
	for _, change := range changes {
		sites = append(sites, change.Site)
	}
	return slices.Compact(sites)
}
