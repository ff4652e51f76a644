package junit

import (
	"testing"

	"botscent/report"
)

func TestOnlyAFailureThatNobodyAcceptedFails(t *testing.T) {
	for name, c := range map[string]struct {
		finding           report.Finding
		failures, skipped int
	}{
		"a pass":     {report.Finding{Outcome: report.Pass}, 0, 0},
		"a failure":  {report.Finding{Outcome: report.Fail}, 1, 0},
		"accepted":   {report.Finding{Outcome: report.Fail, Accepted: true}, 0, 1},
		"an unknown": {report.Finding{Outcome: report.Unknown}, 0, 1},
	} {
		got := suiteOf(report.Site{Result: report.Result{Checks: []report.Check{report.NewCheck(report.Cache, c.finding)}}})
		if got.Tests != 1 || got.Failures != c.failures || got.Skipped != c.skipped {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
