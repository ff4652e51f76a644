package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/report"
)

var (
	shop  = Key{Kind: report.OfCheck, URL: "https://shop.example/"}
	ranAt = time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)
	today = Present{Time: ranAt.Add(time.Hour), MaxAge: 24 * time.Hour, Head: "c0ffee00"}
)

func open(state, project string) *Store { return Open(func(string) string { return state }, project) }

func save(t *testing.T, s *Store, key Key) error {
	t.Helper()
	result := report.Result{Version: "1.2.3", URL: key.URL, RanAt: ranAt, Head: today.Head}.
		Concluded(report.WholeInstall, []report.Check{report.NewCheck(report.ServerHalf, report.Finding{Outcome: report.Pass})})
	_, err := s.Save(t.Context(), key, report.Run{RanAt: ranAt, Verdict: result.Verdict}, result.ForStore(), func(Record) Kept { return nil })
	return err
}

func TestAStoreOfFormatOneStillOpens(t *testing.T) {
	s := &Store{dir: filepath.Join("testdata", "format1")}
	status := s.Status(today).Concluded()
	if _, err := s.Load(shop); err != nil || status.Exit != report.ExitOK || len(status.Results[0].History) != 2 {
		t.Errorf("got %+v, %v", status, err)
	}
}

func TestRunsAtOnceLoseNoHistoryUpToItsLimit(t *testing.T) {
	state := t.TempDir()
	var runs sync.WaitGroup
	for range 20 {
		runs.Go(func() {
			if err := save(t, open(state, "."), shop); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	s := open(state, ".")
	if record, err := s.Load(shop); err != nil || len(record.History) != 20 {
		t.Fatalf("%d runs, %v", len(record.History), err)
	}
	for range maxHistory {
		testkit.Must(t, save(t, s, shop))
	}
	record, _ := s.Load(shop)
	file, _ := os.Stat(record.Path)
	folder, _ := os.Stat(s.Dir())
	if len(record.History) != maxHistory || file.Mode().Perm() != FileMode || folder.Mode().Perm() != FolderMode {
		t.Errorf("%d runs in a file of mode %s, in a folder of mode %s", len(record.History), file.Mode(), folder.Mode())
	}
}

func TestUntrustedFilesAreNamedAndNeverGood(t *testing.T) {
	for name, c := range map[string]struct {
		damage   func(string) string
		says     string
		replaced bool
	}{
		"cut short":        {func(s string) string { return s[:len(s)/2] }, "is damaged", true},
		"empty":            {func(string) string { return "" }, "is damaged", true},
		"another URL's":    {func(s string) string { return strings.Replace(s, "shop.example", "blog.example", 1) }, "is damaged", true},
		"changed verdict":  {func(s string) string { return strings.Replace(s, `"installed"`, `"broken"`, 1) }, "is damaged", true},
		"a newer store's":  {func(string) string { return `{"store": 2, "history": {}}` }, "newer release", false},
		"a newer document": {func(s string) string { return strings.Replace(s, `"format":2`, `"format":3`, 1) }, "newer release", false},
	} {
		s := open(t.TempDir(), ".")
		testkit.Must(t, save(t, s, shop))
		testkit.Must(t, save(t, s, Key{Kind: report.OfCheck, URL: "https://sound.example/"}))
		path := filepath.Join(s.results(), shop.fileName())
		testkit.Must(t, os.WriteFile(path, []byte(c.damage(testkit.Read(t, path))), FileMode))
		status := s.Status(today).Concluded()
		if status.Exit != report.ExitUnverified || len(status.Unreadable) != 1 || !strings.Contains(status.Unreadable[0], path) || !strings.Contains(status.Unreadable[0], c.says) {
			t.Errorf("%s: got %+v", name, status)
		}
		_ = save(t, s, shop)
		if replaced := s.Status(today).Concluded().Exit == report.ExitOK; replaced != c.replaced {
			t.Errorf("%s: replaced is %t", name, replaced)
		}
	}
}

func TestStaleness(t *testing.T) {
	s := open(t.TempDir(), ".")
	testkit.Must(t, save(t, s, shop))
	for want, now := range map[string]Present{
		"":                                       today,
		"HEAD has moved from c0ffee0 to decaf00": {today.Time, today.MaxAge, "decaf000"},
		"HEAD has moved from c0ffee0 to no commit": {today.Time, today.MaxAge, ""},
		"it is 3 days old, more than --max-age":    {ranAt.AddDate(0, 0, 3), today.MaxAge, today.Head},
	} {
		if got := s.Status(now).Results[0]; got.StaleReason != want || got.Stale != (want != "") {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestPruningKeepsTheNewestProjectsAndEveryLedger(t *testing.T) {
	state := t.TempDir()
	stores := make([]*Store, maxProjects+2)
	for i := range stores {
		stores[i] = open(state, fmt.Sprint("project", i))
		testkit.Must(t, save(t, stores[i], shop))
		testkit.Must(t, os.Chtimes(stores[i].results(), ranAt, ranAt.Add(time.Duration(i)*time.Minute)))
	}
	testkit.Write(t, stores[0].Dir(), testkit.Files{"ledger/backup": "old bytes"})
	stores[maxProjects].Prune()
	for i, s := range stores {
		if _, err := s.Load(shop); errors.Is(err, fs.ErrNotExist) != (i < 2) {
			t.Errorf("project %d: %v", i, err)
		}
	}
	if _, err := os.Stat(stores[1].Dir()); err == nil || testkit.Read(t, stores[0].Dir(), "ledger/backup") != "old bytes" {
		t.Error("an empty folder stayed, or a ledger went")
	}
}
