package report

import (
	"strings"
	"testing"
)

func line(id ID, outcome Outcome) Check { return NewCheck(id, Finding{Outcome: outcome}) }

func TestVerdictAndExit(t *testing.T) {
	for _, c := range []struct {
		server, page, other Outcome
		accepted            bool
		verdict             Verdict
		exit, chosen        ExitCode
	}{
		{Pass, Pass, Pass, false, Installed, 0, 0},
		{Pass, Skipped, Unknown, false, Installed, 0, 2},
		{Unknown, Pass, Pass, false, Installed, 0, 2},
		{Unknown, Skipped, Pass, false, Unverified, 2, 2},
		{Pass, Pass, Fail, false, Broken, 1, 1},
		{Pass, Pass, Fail, true, Installed, 0, 0},
		{Unknown, Skipped, Fail, true, Unverified, 2, 2},
	} {
		checks := []Check{line(PageScript, c.page), line(ServerHalf, c.server), NewCheck(Cache, Finding{Outcome: c.other, Accepted: c.accepted})}
		whole, chosen := Result{}.Concluded(WholeInstall, checks), Result{}.Concluded(ChosenChecks, checks)
		if whole.Verdict != c.verdict || whole.Exit != c.exit || chosen.Exit != c.chosen || chosen.Verdict != "" {
			t.Errorf("%+v: got %s, %d, and %d when chosen", c, whole.Verdict, whole.Exit, chosen.Exit)
		}
		if whole.Checks[0].ID != ServerHalf || whole.Checks[2].ID != PageScript {
			t.Errorf("the checks are out of order: %+v", whole.Checks)
		}
	}
}

func TestACheckKeepsEveryFindingAndShowsTheWorst(t *testing.T) {
	doubt, fault, harm := Finding{Outcome: Unknown, Code: "doubt"}, Finding{Outcome: Fail, Code: "fault"}, Finding{Outcome: Fail, Code: "harm", HarmsPeople: true}
	check := NewCheck(Adapters, doubt, fault, harm)
	if len(check.Findings) != 3 || check.Code != "harm" || check.Findings[1].Code != "fault" {
		t.Errorf("got %+v", check)
	}
	harm.Accepted = true
	if check = NewCheck(Adapters, harm, fault); check.Accepted || check.Code != "fault" {
		t.Errorf("one accepted finding of two gives %+v", check)
	}
	fault.Accepted = true
	if check = NewCheck(Adapters, harm, fault); !check.Accepted || check.Fails() {
		t.Errorf("two accepted findings give %+v", check)
	}
}

func TestConclusionClaimsNoMoreThanWasSeen(t *testing.T) {
	stale := sample(line(ServerHalf, Pass), NewCheck(Entry, Finding{Outcome: Fail, Code: EntryStale}))
	if got := stale.Conclusion(); !strings.Contains(got, "Server half not confirmed") {
		t.Errorf("with a stale entry: %s", got)
	}
	elsewhere := installedSample()
	elsewhere.FinalURL = "https://www.shop.example/login"
	if got := elsewhere.Conclusion(); !strings.HasPrefix(got, "Installed at /login.") {
		t.Errorf("after a redirect: %s", got)
	}
}

func TestChosenChecksSayWhatWasAccepted(t *testing.T) {
	known := Result{}.Concluded(ChosenChecks, []Check{NewCheck(NoStore, Finding{Outcome: Fail, Code: "a", Accepted: true})})
	if got := known.Conclusion(); !strings.HasPrefix(got, "0 of 1 chosen check passed, with 1 accepted problem.") {
		t.Errorf("got %q", got)
	}
}
