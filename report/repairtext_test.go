package report

import (
	"strings"
	"testing"
)

func TestTextOfRepairs(t *testing.T) {
	remedy := Remedy{Title: "Restore it", Destructive: true, Files: []string{"proxy.ts"}}
	replaced := Finding{Outcome: Fail, Code: ProxyReplaced, Remedy: &remedy}
	open := Finding{Outcome: Fail, Code: GuardOpen, Fix: Advice{Text: "Bring the guard back."}}
	skips := Finding{Outcome: Unknown, Code: "skips", Fix: Advice{Text: "Widen it."}}
	after := func(state RepairState, checks ...Check) string {
		result := sample(checks...)
		result.Remedies = []Repair{{ID: Adapters, Code: ProxyReplaced, Remedy: remedy, State: state}}
		_, repairs, _ := strings.Cut(result.Text(Style{}), "Repairs:")
		return repairs
	}
	for _, c := range []struct {
		name, text, words string
		times             int
	}{
		{"the command keeps its options", sample(NewCheck(Adapters, replaced)).Text(Style{}), "this command again with `--fix --yes`", 1},
		{"the scan alone says nothing of the site", after(Fixed), "rebuild or deploy", 1},
		{"a restored guard is not asked for again", after(Applied, NewCheck(Adapters, open)), open.Fix.Text, 0},
		{"a guard that could not be restored is", after(Refused, NewCheck(Adapters, open)), open.Fix.Text, 1},
		{"one advice for two findings", after(Fixed, NewCheck(ServerHalf, skips), NewCheck(Adapters, skips)), skips.Fix.Text, 1},
	} {
		if strings.Count(c.text, c.words) != c.times {
			t.Errorf("%s: want %q %d times in:\n%s", c.name, c.words, c.times, c.text)
		}
	}
}
