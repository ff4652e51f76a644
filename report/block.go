package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"botscent/internal/redact"
)

// Published escapes cleaned text for an issue, where it must hold no IP address and no absolute path.
func Published(text string) string { return MarkdownText(redact.Anonymous(text)) }

// Block returns the Markdown block to paste into an issue. It has no detail, since the page's own
// words are not ours to publish.
func (r Result) Block() string {
	evidence := r.Evidence
	var out strings.Builder
	fmt.Fprintf(&out, "<details>\n<summary>botscent check: %s (exit %d)</summary>\n\n", cmp.Or(string(r.Verdict), "chosen checks"), r.Exit)
	for _, fact := range [][3]string{
		{"Checker", r.Version + " (Go, " + evidence.Platform + ")"},
		{"Browser", evidence.Browser, "not used"},
		{"Stack", strings.Join(evidence.Stack, ", "), "none found"},
		{"Adapters", strings.Join(evidence.Adapters, ", "), "none found"},
		{"Diagnostics", evidence.Diagnostics, "not read"},
	} {
		fmt.Fprintf(&out, "- %s: %s\n", fact[0], Published(cmp.Or(fact[1], fact[2])))
	}
	if len(evidence.Hops) > 0 {
		out.WriteString("\n" + hopTable(evidence.Hops))
	}
	rows := make([][]string, len(r.Checks))
	for i, check := range r.Checks {
		rows[i] = []string{string(check.ID), string(check.Outcome), string(check.Code), Published(check.Observed)}
	}
	out.WriteString("\n" + markdownTable([]string{"Check", "Outcome", "Code", "Observed"}, rows))
	out.WriteString("\n</details>\n")
	return out.String()
}

func hopTable(hops []Hop) string {
	rows := make([][]string, len(hops))
	for i, hop := range hops {
		if hop.Status == 0 {
			rows[i] = []string{hop.Name, "no answer", "", "", "", ""}
			continue
		}
		status := strconv.Itoa(hop.Status)
		if hop.Redirects > 0 {
			status += " after " + Plural(hop.Redirects, "redirect")
		}
		noStore := "no"
		if hop.NoStore {
			noStore = "yes"
		}
		rows[i] = []string{
			hop.Name, status, Published(cmp.Or(strings.Join(hop.Entries, " and "), "none")), strconv.Itoa(hop.OtherMetrics),
			noStore, Published(cmp.Or(strings.Join(hop.CacheSigns, ", "), "none")),
		}
	}
	return markdownTable([]string{"Hop", "Status", "Entry", "Other metrics", "no-store", "Cache signs"}, rows)
}

// Plural counts a noun that takes an s.
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(count) + " " + noun + "s"
}
