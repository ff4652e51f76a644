package words

import (
	"cmp"
	"fmt"

	"botscent/report"
)

// maxChangeLines keeps a fault on every page of a site from filling the screen.
const maxChangeLines = 20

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
	pages, sites := map[report.Change]int{}, map[report.Change]map[string]bool{}
	anywhere := func(change report.Change) report.Change {
		if change.Page != "" { // pages are counted within their site
			change.Page = "any"
		} else {
			change.Site = ""
		}
		return change
	}
	for _, change := range changes {
		alike := anywhere(change)
		if sites[alike] == nil {
			distinct, sites[alike] = append(distinct, change), map[string]bool{}
		}
		pages[alike]++
		sites[alike][change.Site] = true
	}
	for _, change := range distinct[:min(len(distinct), maxChangeLines)] {
		line := say(change)
		if change.Page != "" {
			line += " at " + report.PathOf(change.Page) + andMore(pages[anywhere(change)]-1, "page")
		}
		if !change.Since.IsZero() {
			line += ", since it was last tested on " + report.When(change.Since)
		}
		if change.Site != "" {
			line = change.Site + andMore(len(sites[anywhere(change)])-1, "site") + ": " + line
		}
		lines = append(lines, line)
	}
	if more := len(distinct) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --json lists", more))
	}
	return lines
}

func andMore(count int, noun string) string {
	if count == 0 {
		return ""
	}
	return " and " + report.Plural(count, "more "+noun)
}
