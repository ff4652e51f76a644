package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"botscent/internal/base/redact"
)

// Published escapes cleaned text for an issue, where it must hold no IP address and no absolute path.
func Published(text string) string { return MarkdownText(redact.Anonymous(text)) }

// Block returns the Markdown block to paste into an issue. It has no detail, since the page's own
// words are not ours to publish.
func (r Result) Block() string { return r.block("check") }

func (r Result) block(command string) string {
	evidence := r.Evidence
	var out strings.Builder
	fmt.Fprintf(&out, "<details>\n<summary>botscent %s: %s (exit %d)</summary>\n\n", command, cmp.Or(string(r.Verdict), "chosen checks"), r.Exit)
	if r.CutShort {
		out.WriteString(cutShortWords + "\n\n")
	}
	for _, fact := range [][3]string{
		{"Checker", r.Version + " (Go, " + evidence.Platform + ")"},
		{"Browser", evidence.browserWords(), "not used"},
		{"Stack", strings.Join(evidence.Stack, ", "), "none found"},
		{"Adapters", strings.Join(evidence.Adapters, ", "), "none found"},
		{"Diagnostics", evidence.Diagnostics.Words(), "not read"},
	} {
		fmt.Fprintf(&out, "- %s: %s\n", fact[0], Published(cmp.Or(fact[1], fact[2])))
	}
	if len(evidence.Visits) > 0 {
		out.WriteString("\n" + visitTable(evidence.Visits))
	}
	var rows [][]string
	for _, check := range r.Checks {
		for _, line := range check.Lines() {
			rows = append(rows, []string{string(check.ID), line.OutcomeWords(), string(line.Code), Published(line.Observed)})
		}
	}
	out.WriteString("\n" + markdownTable([]string{"Check", "Outcome", "Code", "Observed"}, rows))
	out.WriteString("\n</details>\n")
	return out.String()
}

func visitTable(visits []EvidenceVisit) string {
	rows := make([][]string, len(visits))
	for i, name := range VisitNames(visits) {
		visit := visits[i]
		if visit.Status == 0 {
			rows[i] = []string{name, "no answer", "", "", "", ""}
			continue
		}
		noStore := "no"
		if visit.NoStore {
			noStore = "yes"
		}
		rows[i] = []string{name, visit.StatusWords(), Published(visit.EntryWords()), strconv.Itoa(visit.OtherMetrics), noStore, Published(visit.CacheWords())}
	}
	return markdownTable([]string{"Hop", "Status", "Entry", "Other metrics", "no-store", "Cache signs"}, rows)
}
