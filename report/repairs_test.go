package report_test

import (
	"strings"
	"testing"

	"botscent/report"
	"botscent/report/text"
)

func TestTextOfRepairs(t *testing.T) {
	remedy := report.Remedy{Title: "Restore it", Destructive: true, Files: []string{"proxy.ts"}}
	replaced := report.Finding{Outcome: report.Fail, Code: report.ProxyReplaced, Remedy: &remedy}
	open := report.Finding{Outcome: report.Fail, Code: report.GuardOpen, Fix: report.Advice{Text: "Bring the guard back."}}
	skips := report.Finding{Outcome: report.Unknown, Code: "skips", Fix: report.Advice{Text: "Widen it.", Blocks: []report.CodeBlock{{Lines: []string{"matcher: []"}}}}}
	after := func(state report.RepairState, checks ...report.Check) string {
		result := sample(checks...)
		result.Remedies = []report.Repair{{ID: report.Adapters, Code: report.ProxyReplaced, Remedy: remedy, State: state}}
		_, repairs, _ := strings.Cut(text.Result(result, text.Style{}), "Repairs:")
		return repairs
	}
	for _, c := range []struct {
		name, text, words string
		times             int
	}{
		{"the command keeps its options", text.Result(sample(report.NewCheck(report.Adapters, replaced)), text.Style{}), "this command again with `--fix --yes`", 1},
		{"the scan alone says nothing of the site", after(report.Fixed), "rebuild or deploy", 1},
		{"a restored guard is not asked for again", after(report.Applied, report.NewCheck(report.Adapters, open)), open.Fix.Text, 0},
		{"a guard that could not be restored is", after(report.Refused, report.NewCheck(report.Adapters, open)), open.Fix.Text, 1},
		{"what is left keeps its code", after(report.Fixed, report.NewCheck(report.Adapters, skips)), "matcher: []", 1},
		{"what asks nothing is not left", after(report.Fixed, report.NewCheck(report.Stack, report.Finding{Outcome: report.Unknown, AsksNothing: true})), "Left for you", 0},
		{"one advice for two findings", after(report.Fixed, report.NewCheck(report.ServerHalf, skips), report.NewCheck(report.Adapters, skips)), skips.Fix.Text, 1},
	} {
		if strings.Count(c.text, c.words) != c.times {
			t.Errorf("%s: want %q %d times in:\n%s", c.name, c.words, c.times, c.text)
		}
	}
}
