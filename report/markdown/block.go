package markdown

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"botscent/report"
	"botscent/report/words"
)

// Block returns the block to paste into an issue. It has no detail, since the page's own words are not ours to publish.
func Block(r report.Result) string {
	evidence := r.Evidence
	var out strings.Builder
	fmt.Fprintf(&out, "<details>\n<summary>%s: %s (exit %d)</summary>\n\n", words.Command(r), cmp.Or(string(r.Verdict), "chosen checks"), r.Exit)
	if r.CutShort {
		out.WriteString(words.CutShort + "\n\n")
	}
	for _, fact := range [][3]string{
		{"Checker", r.Version + " (Go, " + evidence.Platform + ")"},
		{"Browser", words.Browser(evidence), "not used"},
		{"Stack", strings.Join(evidence.Stack, ", "), "none found"},
		{"Adapters", strings.Join(evidence.Adapters, ", "), "none found"},
		{"Diagnostics", words.Diagnostics(evidence.Diagnostics), "not read"},
	} {
		fmt.Fprintf(&out, "- %s: %s\n", fact[0], Published(cmp.Or(fact[1], fact[2])))
	}
	if len(r.Visits) > 0 {
		out.WriteString("\n" + visitTable(r.Visits))
	}
	var rows [][]string
	for _, check := range r.Checks {
		for _, line := range check.Lines() {
			rows = append(rows, []string{string(check.ID), words.Outcome(line), string(line.Code), Published(line.Observed)})
		}
	}
	out.WriteString("\n" + Table([]string{"Check", "Outcome", "Code", "Observed"}, rows))
	if len(r.AllProblems()) > 0 {
		out.WriteString("\n`botscent explain CODE` says more of each code.\n")
	}
	out.WriteString("\n</details>\n")
	return out.String()
}

func visitTable(visits []report.Visit) string {
	rows := make([][]string, len(visits))
	for i, visit := range visits {
		seen := visit.Answer
		rows[i] = []string{words.Visit(visit), words.Status(seen), "", "", "", ""}
		if seen.Status != 0 {
			copy(rows[i][2:], []string{Published(words.Entries(seen)), strconv.Itoa(seen.OtherMetrics), words.YesOrNo(seen.NoStore), Published(words.CacheSigns(seen))})
		}
	}
	return Table([]string{"Visit", "Status", "Entry", "Other metrics", "no-store", "Cache signs"}, rows)
}
