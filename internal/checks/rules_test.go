package checks

import (
	"slices"
	"strings"
	"testing"

	"botscent/report"
)

// ruleCase is one row of a rule: these observations give this outcome and code, in words that include says.
type ruleCase struct {
	name    string
	id      report.ID
	seen    Observations
	outcome report.Outcome
	code    report.Code
	says    string
}

// moreCases lets a file of rules bring its own table.
var moreCases []func() []ruleCase

func allCases() []ruleCase {
	all := slices.Concat(reachableCases(), serverCases(), peopleCases(), visitCases(), pageCases(), verdictCases(), adaptersCases())
	for _, cases := range moreCases {
		all = append(all, cases()...)
	}
	return all
}

func decide(o Observations, id report.ID) report.Check {
	decided, _ := Judge(o, Selection{Only: []report.ID{id}})
	return decided[0]
}

func TestRules(t *testing.T) {
	for _, c := range allCases() {
		t.Run(string(c.id)+"/"+c.name, func(t *testing.T) {
			got := decide(c.seen, c.id)
			if got.Outcome != c.outcome || got.Code != c.code {
				t.Errorf("got %s %q, want %s %q: %+v", got.Outcome, got.Code, c.outcome, c.code, got)
			}
			if got.IsProblem() && !slices.ContainsFunc(declared, func(p Problem) bool { return p.Code == got.Code && p.Check == c.id }) {
				t.Errorf("%s is not declared for this check", got.Code)
			}
			var words string
			for _, line := range got.Lines() {
				words += strings.Join([]string{line.Observed, line.Detail, line.Cause, line.Fix.String(), ""}, "\n")
			}
			if !strings.Contains(words, c.says) || strings.Contains(words, "%!") {
				t.Errorf("want %q in:\n%s", c.says, words)
			}
			if got.Observed == "" || got.IsProblem() != (got.Cause != "") || (got.IsProblem() && got.Fix.Text == "") {
				t.Errorf("every line needs an observation, and every problem a cause and a fix: %+v", got)
			}
		})
	}
}

func TestEveryCodeIsProduced(t *testing.T) {
	produced := []report.Code{VariableUnusable("TOKEN", "is not set")[0].Code, ProjectMissing("no such folder")[0].Code, required(skipped("why", "")).Code}
	for _, c := range allCases() {
		for _, line := range decide(c.seen, c.id).Lines() {
			produced = append(produced, line.Code)
		}
	}
	codes := Codes()
	for i, code := range codes {
		if !slices.Contains(produced, code) {
			t.Errorf("no case produces %s", code)
		}
		if slices.Index(codes, code) != i {
			t.Errorf("%s is declared twice", code)
		}
	}
}
