package report_test

import (
	"strings"
	"testing"

	"botscent/report"
	"botscent/report/words"
)

func line(id report.ID, outcome report.Outcome) report.Check {
	return report.NewCheck(id, report.Finding{Outcome: outcome})
}

func TestVerdictAndExit(t *testing.T) {
	for _, c := range []struct {
		server, page, other report.Outcome
		accepted            bool
		verdict             report.Verdict
		exit, chosen        report.ExitCode
	}{
		{report.Pass, report.Pass, report.Pass, false, report.Installed, 0, 0},
		{report.Pass, report.Skipped, report.Unknown, false, report.Installed, 0, 2},
		{report.Unknown, report.Pass, report.Pass, false, report.Installed, 0, 2},
		{report.Unknown, report.Skipped, report.Pass, false, report.Unverified, 2, 2},
		{report.Pass, report.Pass, report.Fail, false, report.Broken, 1, 1},
		{report.Pass, report.Pass, report.Fail, true, report.Installed, 0, 0},
		{report.Unknown, report.Skipped, report.Fail, true, report.Unverified, 2, 2},
	} {
		checks := []report.Check{line(report.PageScript, c.page), line(report.ServerHalf, c.server), report.NewCheck(report.Cache, report.Finding{Outcome: c.other, Accepted: c.accepted})}
		whole, chosen := report.Result{}.Concluded(report.WholeInstall, checks), report.Result{}.Concluded(report.ChosenChecks, checks)
		if whole.Verdict != c.verdict || whole.Exit != c.exit || chosen.Exit != c.chosen || chosen.Verdict != "" {
			t.Errorf("%+v: got %s, %d, and %d when chosen", c, whole.Verdict, whole.Exit, chosen.Exit)
		}
		if whole.Checks[0].ID != report.ServerHalf || whole.Checks[2].ID != report.PageScript {
			t.Errorf("the checks are out of order: %+v", whole.Checks)
		}
	}
}

func TestACheckKeepsEveryFindingAndShowsTheWorst(t *testing.T) {
	doubt, fault, harm := report.Finding{Outcome: report.Unknown, Code: "doubt"}, report.Finding{Outcome: report.Fail, Code: "fault"}, report.Finding{Outcome: report.Fail, Code: "harm", HarmsPeople: true}
	check := report.NewCheck(report.Adapters, doubt, fault, harm)
	if len(check.Findings) != 3 || check.Code != "harm" || check.Findings[1].Code != "fault" {
		t.Errorf("got %+v", check)
	}
	harm.Accepted = true
	if check = report.NewCheck(report.Adapters, harm, fault); check.Accepted || check.Code != "fault" {
		t.Errorf("one accepted finding of two gives %+v", check)
	}
	fault.Accepted = true
	if check = report.NewCheck(report.Adapters, harm, fault); !check.Accepted || check.Fails() {
		t.Errorf("two accepted findings give %+v", check)
	}
}

func TestConclusionClaimsNoMoreThanWasSeen(t *testing.T) {
	stale := sample(line(report.ServerHalf, report.Pass), report.NewCheck(report.Entry, report.Finding{Outcome: report.Fail, Code: report.EntryStale}))
	if got := words.Conclusion(stale); !strings.Contains(got, "Server half not confirmed") {
		t.Errorf("with a stale entry: %s", got)
	}
	elsewhere := installedSample()
	elsewhere.FinalURL = "https://www.shop.example/login"
	if got := words.Conclusion(elsewhere); !strings.HasPrefix(got, "Installed at /login.") {
		t.Errorf("after a redirect: %s", got)
	}
}

func TestChosenChecksSayWhatWasAccepted(t *testing.T) {
	known := report.Result{}.Concluded(report.ChosenChecks, []report.Check{report.NewCheck(report.NoStore, report.Finding{Outcome: report.Fail, Code: "a", Accepted: true})})
	if got := words.Conclusion(known); !strings.HasPrefix(got, "0 of 1 chosen check passed, with 1 accepted problem.") {
		t.Errorf("got %q", got)
	}
}
