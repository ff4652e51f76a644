package actions

import (
	"strings"
	"testing"

	"botscent/report"
)

func TestAnnotations(t *testing.T) {
	for name, c := range map[string]struct {
		finding report.Finding
		opens   string
	}{
		"a failure":  {report.Finding{Outcome: report.Fail, Code: "a", Observed: "100%"}, "::error title=botscent cache (a)::100%25"},
		"in a file":  {report.Finding{Outcome: report.Fail, Location: report.Location{File: "a,b.ts"}}, "::error file=web/a%2Cb.ts,line=1,"},
		"accepted":   {report.Finding{Outcome: report.Fail, Accepted: true}, ""},
		"an unknown": {report.Finding{Outcome: report.Unknown}, ""},
	} {
		c.finding.Detail = "the page's words"
		got := Annotations(report.Result{Checks: []report.Check{report.NewCheck(report.Cache, c.finding)}}, "web")
		if !strings.HasPrefix(got, c.opens) || (got == "") != (c.opens == "") || strings.Contains(got, c.finding.Detail) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
