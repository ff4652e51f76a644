package doctor

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"botscent/browser"
	"botscent/report/text"
)

func TestFreeSpace(t *testing.T) {
	for free, want := range map[uint64]Status{1e9: OK, 1e9 - 1: Warn, 5e8: Warn, 5e8 - 1: Error} {
		if got := spaceRow("tmp", free); got.Status != want {
			t.Errorf("%d bytes free: %+v", free, got)
		}
	}
}

func TestSandboxThatCannotBeSetUpIsAnError(t *testing.T) {
	page := browser.Page{Trouble: &browser.Trouble{Kind: browser.NoSandbox}}
	if got := sandboxRow(browser.Options{}, page); got.Status != Error || !strings.Contains(got.Recommendation, "--no-sandbox") {
		t.Errorf("got %+v", got)
	}
}

func TestBareMachine(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir()+"/gone")
	findings := Examine(t.Context(), Machine{
		Getenv:   func(string) string { return "" },
		SiteList: &SiteList{Path: "sites.yaml", Err: errors.New("sites.yaml:3: unknown key \x1b[2J")},
	})
	var got []string
	for _, row := range findings.Rows {
		got = append(got, string(row.ID)+" "+string(row.Status))
	}
	want := []string{"browser warn", "sandbox ok", "temp error", "git warn", "project warn", "proxy ok", "sites error", "env:GITHUB_TOKEN warn"}
	if !slices.Equal(got, want) || !strings.Contains(findings.recommendations()[0], "TMPDIR") {
		t.Errorf("got %v, recommending %v", got, findings.recommendations())
	}
	if shown := findings.Text(text.Style{}); strings.Contains(shown, "\x1b") || !strings.HasSuffix(shown, "not ready: 2 errors, 4 warnings.\n") {
		t.Errorf("got:\n%s", shown)
	}
}
