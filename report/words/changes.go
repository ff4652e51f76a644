package words

import (
	"cmp"
	"fmt"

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
	var distinct []report.Change
	places := map[report.Change][]string{} // the pages within one site, or else the sites
	anywhere := func(change report.Change) report.Change {
		if change.Page != "" {
			change.Page = "any"
		} else {
			change.Site = ""
		}
		return change
	}
	for _, change := range changes {
		alike := anywhere(change)
		if places[alike] == nil {
			distinct = append(distinct, change)
		}
		places[alike] = append(places[alike], cmp.Or(change.Page, change.Site))
	}
	for _, change := range distinct[:min(len(distinct), maxChangeLines)] {
		line, sites := say(change), change.Site
		if alike := places[anywhere(change)]; change.Page != "" {
			line += " at " + report.PathOf(change.Page) + andMorePages(len(alike)-1)
		} else {
			sites = Some(alike, maxChangedSites)
		}
		if !change.Since.IsZero() {
			line += ", since it was last tested on " + report.When(change.Since)
		}
		if change.Site != "" {
			line = sites + ": " + line
		}
		lines = append(lines, line)
	}
	if more := len(distinct) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --json lists", more))
	}
	return lines
}

func andMorePages(count int) string {
	if count == 0 {
		return ""
	}
	return " and " + report.Plural(count, "more page")
}
