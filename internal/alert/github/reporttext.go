package github

import (
	"fmt"
	"slices"
	"strings"

	"botscent/internal/alert"
	"botscent/report"
	"botscent/report/markdown"
)

// maxCauses is how many different reasons for failed writes the report spells out.
const maxCauses = 5

// siteRow is a site's line in the report, already escaped.
type siteRow struct {
	name    string
	verdict report.Verdict
	// halves and library are "" where none was confirmed.
	halves, library string
	notes           string
}

func (r siteRow) String() string {
	return fmt.Sprintf("| %s | %s | %s | %s | %s |\n", r.name, stateOf(r.verdict), r.notes, r.halves, r.library)
}

const tableHead = "| Site | State | Notes | Halves | Library |\n| --- | --- | --- | --- | --- |\n"

func stateOf(verdict report.Verdict) string {
	if verdict == report.NotGraded {
		return "paused"
	}
	return string(verdict)
}

func reportText(run alert.Run, all threads) string {
	head := summary(run.Sweep, len(run.Listed)) + writeFailures(all)
	if outage := all[0].note(); outage != "" {
		head += "**" + outage + "**\n\n"
	}
	rows := siteRows(run.Sweep, all)
	var table strings.Builder
	for _, row := range rows {
		table.WriteString(row.String())
	}
	if whole := head + tableHead + table.String(); len(whole) <= maxReportText {
		return whole
	}
	return head + shortened(rows, maxReportText-len(head))
}

func summary(sweep report.Sweep, listed int) string {
	text := fmt.Sprintf("**%d of %d healthy** on %s", sweep.Count(report.Installed), sweep.Graded(), when(sweep.RanAt))
	for _, verdict := range []report.Verdict{report.Broken, report.Unverified, report.NotGraded} {
		if count := sweep.Count(verdict); count > 0 {
			text += fmt.Sprintf(", %d %s", count, stateOf(verdict))
		}
	}
	text += ".\n\n"
	if len(sweep.Sites) < listed {
		text += fmt.Sprintf("This run checked part of the list: %d of its %d sites. The issues of the others were left as they are.\n\n", len(sweep.Sites), listed)
	}
	return text
}

func writeFailures(all threads) string {
	var (
		count  int
		causes []string
	)
	for _, t := range all {
		if t.err == nil {
			continue
		}
		count++
		if cause := "- " + markdown.Published(t.err.Error()) + "\n"; len(causes) < maxCauses && !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("**%s could not be written.** The next run tries again.\n\n%s\n", report.Plural(count, "issue"), strings.Join(causes, ""))
}

func siteRows(sweep report.Sweep, all threads) []siteRow {
	notes := map[string][]string{}
	for _, t := range all {
		if note := t.note(); note != "" {
			notes[t.topic.Site] = append(notes[t.topic.Site], note)
		}
	}
	rows := make([]siteRow, len(sweep.Sites))
	for i, site := range sweep.Sites {
		said := notes[site.Name]
		if problems := site.ProblemChecks(); site.Verdict == report.Unverified && len(problems) > 0 {
			said = append(said, fmt.Sprintf("`%s` is unknown (`%s`)", problems[0].ID, problems[0].Code))
		}
		if site.CutShort {
			said = append(said, "the crawl was cut short")
		}
		rows[i] = siteRow{markdown.Text(site.Name), site.Verdict, site.Halves(), markdown.Text(site.Library), strings.Join(said, "; ")}
	}
	return rows
}

// note is what the report says of a thread, or "" if there is nothing to say.
func (t *thread) note() string {
	note := map[alert.Kind]string{alert.Outage: "Outage", alert.Unconfirmed: "unconfirmed", alert.Broken: "`" + string(t.topic.Check) + "`"}[t.topic.Kind]
	if t.check.Outcome == report.Fail {
		note += " fails"
	}
	for _, open := range t.issues {
		note += " " + reference(open.GetNumber())
	}
	switch {
	case t.err != nil:
		return note + " (could not be written)"
	case t.state != unchanged:
		return note + " (" + string(t.state) + ")"
	case len(t.issues) == 0 && !t.check.Fails():
		return ""
	case t.check.Accepted:
		return note + " (stays open: accepted)"
	case t.topic.Kind == alert.Broken && !t.check.Fails() && t.issues[0].told().IsUnlisted(t.site):
		return note + " (the list no longer asks for what failed: put that back, or close the issue)"
	case t.topic.Kind == alert.Broken && !t.check.Fails():
		return note + " (stays open until a run tests what failed)"
	default:
		return note
	}
}

// shortened is for a list too long for one table. Sites with notes keep their rows, worst first,
// the others are named by state, and what still has no room is counted.
func shortened(rows []siteRow, room int) string {
	const endingRoom = 300
	worstFirst := []report.Verdict{report.Broken, report.Unverified, report.Installed, report.NotGraded}
	slices.SortStableFunc(rows, func(a, b siteRow) int {
		return slices.Index(worstFirst, a.verdict) - slices.Index(worstFirst, b.verdict)
	})
	room -= len(tableHead) + endingRoom
	unshown := 0
	takeRoom := func(text string) bool {
		if len(text) > room {
			unshown++
			return false
		}
		room -= len(text)
		return true
	}
	var text string
	for _, row := range rows {
		if row.notes != "" && takeRoom(row.String()) {
			text += row.String()
		}
	}
	if text != "" {
		text = tableHead + text + "\n"
	}
	for _, verdict := range worstFirst {
		var names []string
		for _, row := range rows {
			if row.verdict == verdict && row.notes == "" && takeRoom(row.name+", ") {
				names = append(names, row.name)
			}
		}
		if names != nil {
			text += "**" + stateOf(verdict) + ":** " + strings.Join(names, ", ") + "\n\n"
		}
	}
	if unshown > 0 {
		text += fmt.Sprintf("%s did not fit in one comment. `botscent sweep --json` lists them all.\n", report.Plural(unshown, "more site"))
	}
	return text
}
