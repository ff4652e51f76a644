package history

import (
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/report"
)

func TestAnUntestedFailureCountsWhileItIsFresh(t *testing.T) {
	s := open(t.TempDir(), ".")
	for hours, page := range []report.Finding{{Outcome: report.Fail, Code: "page-half-absent"}, {Outcome: report.Skipped, Untested: true}} {
		result := report.Result{Version: "1.2.3", URL: shop.URL, RanAt: ranAt.Add(time.Duration(hours) * time.Hour), Head: today.Head}.Concluded(report.WholeInstall,
			[]report.Check{report.NewCheck(report.ServerHalf, report.Finding{Outcome: report.Pass}), report.NewCheck(report.PageScript, page)})
		_, err := s.Save(t.Context(), shop, report.Run{RanAt: result.RanAt, Verdict: result.Verdict}, result.ForStore(), func(record Record) Kept {
			runs, err := Decode(record, report.ReadResult)
			testkit.Must(t, err)
			return runs.KeptAfter(result)
		})
		testkit.Must(t, err)
	}
	for maxAge, want := range map[time.Duration]report.ExitCode{time.Hour: report.ExitFailed, time.Minute: report.ExitOK} {
		status := s.Status(Present{today.Time, maxAge, today.Head}).Concluded()
		if standing := status.Results[0].Standing; status.Exit != want || len(standing) != 1 || standing[0].Stale != (want == report.ExitOK) {
			t.Errorf("within %s: got %+v", maxAge, status)
		}
	}
}
