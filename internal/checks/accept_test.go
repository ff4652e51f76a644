package checks

import (
	"strings"
	"testing"
	"time"

	"botscent/report"
)

func TestAnAcceptanceOutranksARequirement(t *testing.T) {
	selection := Selection{Require: []report.ID{report.Stack}, Accept: []Acceptance{{Code: "known", Reason: "ticket 12"}}}
	doubts := func(codes ...report.Code) (findings []report.Finding) {
		for _, code := range codes {
			findings = append(findings, report.Finding{Outcome: report.Unknown, Code: code})
		}
		return findings
	}
	if got := selection.weigh(report.Stack, doubts("known")); !got.Accepted || got.Outcome != report.Unknown || got.AcceptedFor != "ticket 12" {
		t.Errorf("alone: %+v", got)
	}
	if got := selection.weigh(report.Stack, doubts("known", "new")); !got.Fails() || got.Code != "new" {
		t.Errorf("beside another finding: %+v", got)
	}
}

func TestAnAcceptanceHoldsThroughItsLastDay(t *testing.T) {
	lastDay := time.Date(2030, 1, 31, 0, 0, 0, 0, time.UTC)
	acceptances := []Acceptance{{Code: "known", Until: lastDay}}
	decided := []report.Check{report.NewCheck(report.Stack, report.Finding{Outcome: report.Fail, Code: "known"})}
	if notes := AcceptanceNotes(acceptances, decided, lastDay.Add(24*time.Hour-time.Second)); notes != nil {
		t.Errorf("on the last day: %q", notes)
	}
	if notes := AcceptanceNotes(acceptances, decided, lastDay.Add(24*time.Hour)); len(notes) != 1 || !strings.Contains(notes[0], "expired on 2030-01-31") {
		t.Errorf("a day later: %q", notes)
	}
}
