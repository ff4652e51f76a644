package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"botscent/internal/base/testkit"
	"botscent/report"
)

var (
	shop  = report.Key{Kind: report.OfCheck, URL: "https://shop.example/"}
	ranAt = time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)
	today = Present{Time: ranAt.Add(time.Hour), MaxAge: 24 * time.Hour, Head: "c0ffee00"}
)

func open(state, project string) *Store { return Open(func(string) string { return state }, project) }

func save(t *testing.T, s *Store, key report.Key) error {
	t.Helper()
	return s.Save(key, Listing{}, ran())
}

func TestAStoreOfFormatOneStillOpens(t *testing.T) {
	s := &Store{dir: filepath.Join("testdata", "format1")}
	status := s.Status(today).Concluded()
	if _, err := s.Load(shop); err != nil || status.Exit != report.ExitOK || len(status.Results[0].History) != 2 {
		t.Errorf("got %+v, %v", status, err)
	}
}

func TestOfTwoRunsInOneSecondTheLaterCounts(t *testing.T) {
	for _, lastSignedIn := range []bool{false, true} {
		s, key := open(t.TempDir(), "."), shop
		for i, signedIn := range []bool{!lastSignedIn, lastSignedIn} {
			key.Credentials = signedIn
			testkit.Must(t, s.Save(key, Listing{Name: "shop", List: "a.yaml", Entry: "e"}, ran()))
			testkit.Must(t, os.Chtimes(s.pathOf(key), time.Time{}, ranAt.Add(time.Duration(i)*time.Second/2)))
		}
		got := s.Status(Present{Listed: func(string) map[string]ListedSite { return map[string]ListedSite{"e": {Name: "shop"}} }}).Results
		if len(got) != 1 || got[0].Credentials != lastSignedIn {
			t.Errorf("the last run had credentials: %t; got %+v", lastSignedIn, got)
		}
	}
}

func TestAStoreOfTheSecondReleaseOpensWholeAndGoesOn(t *testing.T) {
	released := filepath.Join("..", "..", "testdata", "released", "0.2.0")
	var want report.Status
	testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, released, "status.json")), &want))
	s, now := &Store{dir: t.TempDir()}, Present{Time: want.Results[0].RanAt.Add(time.Hour), MaxAge: 24 * time.Hour}
	testkit.Must(t, os.CopyFS(s.dir, os.DirFS(filepath.Join(released, "store"))))
	got := s.Status(now).Concluded()
	if diff := cmp.Diff(want.Concluded().Results, got.Results, cmpopts.IgnoreFields(report.StandingFailure{}, "Subject")); diff != "" || got.Unreadable != nil {
		t.Fatalf("%s\n%q", diff, got.Unreadable)
	}

	kept := got.Results[slices.IndexFunc(got.Results, func(r report.SavedResult) bool { return r.Standing != nil })]
	key, mended := report.Key{Kind: kept.Kind, URL: kept.URL}, ran(guards("/admin"))
	mended.RanAt = now.Time
	record, err := s.Load(key)
	if changes := shown(Compare(mended, record.Last, record.Kept).Changes); err != nil || changes != "adapters /admin fail guard-open > pass" {
		t.Errorf("got %q, %v", changes, err)
	}
	testkit.Must(t, s.Save(key, Listing{}, mended))
	record, _ = s.Load(key)
	if standing := record.Kept.standing(today); len(record.History) != 3 || len(standing) != 1 || standing[0].ID != report.PageScript {
		t.Errorf("%d runs, and standing are %+v", len(record.History), standing)
	}
}

func TestAnUntestedFailureCountsWhileItIsFresh(t *testing.T) {
	s := open(t.TempDir(), ".")
	for hours, page := range []report.Finding{fail("page-half-absent"), leftOut} {
		result := ran(saw(report.PageScript, page))
		result.RanAt = ranAt.Add(time.Duration(hours) * time.Hour)
		testkit.Must(t, s.Save(shop, Listing{}, result))
	}
	for maxAge, want := range map[time.Duration]report.ExitCode{time.Hour: report.ExitFailed, time.Minute: report.ExitOK} {
		status := s.Status(Present{Time: today.Time, MaxAge: maxAge, Head: today.Head}).Concluded()
		if standing := status.Results[0].Standing; status.Exit != want || len(standing) != 1 || standing[0].Stale != (want == report.ExitOK) {
			t.Errorf("within %s: got %+v", maxAge, status)
		}
	}
}

func TestStatusFollowsTheList(t *testing.T) {
	for name, c := range map[string]struct {
		list   string
		listed map[string]ListedSite
		paused bool
		want   string
	}{
		"listed":                 {"a.yaml", map[string]ListedSite{"e": {Name: "shop"}}, false, "shop"},
		"renamed":                {"a.yaml", map[string]ListedSite{"e": {Name: "store"}}, false, "store"},
		"gone":                   {"a.yaml", map[string]ListedSite{"f": {Name: "blog"}}, false, ""},
		"no longer paused":       {"a.yaml", map[string]ListedSite{"e": {Name: "shop"}}, true, "shop"},
		"its list is unreadable": {"a.yaml", nil, false, "shop"},
		"paused in a piped list": {"", nil, true, ""},
	} {
		s, signedIn := open(t.TempDir(), "."), shop
		signedIn.Credentials = c.listed != nil // the same site under two keys counts once
		for _, key := range []report.Key{signedIn, shop} {
			testkit.Must(t, s.Save(key, Listing{Name: "shop", List: c.list, Entry: "e"}, ran()))
		}
		if c.paused {
			testkit.Must(t, s.Pause(shop))
		}
		var got string
		for _, result := range s.Status(Present{Listed: func(string) map[string]ListedSite { return c.listed }}).Results {
			got += result.Name
		}
		if got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestASiteThatLostItsProjectStopsCountingThere(t *testing.T) {
	type sweep struct {
		list     string
		after    time.Duration
		signedIn bool
	}
	later := sweep{list: "a.yaml", after: time.Minute}
	for name, c := range map[string]struct {
		elsewhere                           sweep
		hasProject, neverHadOne, stillFresh bool
		results                             int
	}{
		"swept elsewhere since":      {elsewhere: later},
		"and has gained credentials": {elsewhere: sweep{"a.yaml", time.Minute, true}},
		"swept here last":            {elsewhere: sweep{list: "a.yaml", after: -time.Minute}, results: 1},
		"swept from another list":    {elsewhere: sweep{list: "b.yaml", after: time.Minute}, results: 1},
		"has its project again":      {elsewhere: later, hasProject: true, results: 1},
		"swept from two folders":     {elsewhere: later, neverHadOne: true, results: 1},
		"still fresh":                {elsewhere: later, stillFresh: true, results: 1},
	} {
		state, here, there, key := t.TempDir(), ran(), ran(), shop
		if here.Sources = []report.Source{report.FromProject}; c.neverHadOne {
			here.Sources = nil
		}
		there.RanAt, key.Credentials = here.RanAt.Add(c.elsewhere.after), c.elsewhere.signedIn
		project := open(state, "shop")
		testkit.Must(t, project.Save(shop, Listing{Name: "shop", List: "a.yaml", Entry: "e"}, here))
		testkit.Must(t, open(state, ".").Save(key, Listing{Name: "shop", List: c.elsewhere.list, Entry: "e"}, there))
		now := Present{Time: here.RanAt.Add(time.Hour), MaxAge: time.Minute, Head: here.Head}
		if c.stillFresh {
			now.MaxAge = DefaultMaxAge
		}
		now.Listed = func(string) map[string]ListedSite { return map[string]ListedSite{"e": {"shop", c.hasProject}} }
		if got := project.Status(now).Results; len(got) != c.results {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestASiteThatLeftItsListUnderFormatOneStopsCounting(t *testing.T) {
	for name, c := range map[string]struct {
		apart, age time.Duration
		results    int
	}{
		"swept with a listed site": {time.Second, 48 * time.Hour, 1},
		"checked at another time":  {time.Hour, 48 * time.Hour, 2},
		"still fresh":              {time.Second, time.Hour, 2},
	} {
		s := &Store{dir: t.TempDir()}
		testkit.Must(t, os.CopyFS(s.dir, os.DirFS(filepath.Join("testdata", "format1"))))
		old, err := s.Load(shop)
		testkit.Must(t, err)
		blog := ran()
		blog.RanAt = old.Last.RanAt.Add(c.apart)
		testkit.Must(t, s.Save(report.Key{Kind: report.OfCheck, URL: "https://blog.example/"}, Listing{Name: "blog"}, blog))
		if got := s.Status(Present{Time: old.Last.RanAt.Add(c.age), MaxAge: today.MaxAge, Head: old.Last.Head}).Results; len(got) != c.results {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOnlyContentTellsURLsApartAndNoLongValueIsKept(t *testing.T) {
	for query, want := range map[string]string{"": "", "utm_source=a&token=b": "", "p=12&lang=pt-BR&s=a": "lang=pt-BR&p=12", "id=a-secret": "id=~" + digest("a-secret")[:8]} {
		if got := QueryOf(&url.URL{RawQuery: query}); got != want || (fileOf(report.Key{Query: got}) == fileOf(report.Key{})) != (want == "") {
			t.Errorf("%s: got %q", query, got)
		}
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
		"a newer store's":  {func(string) string { return `{"store": 3, "history": {}}` }, "newer release", false},
		"a newer document": {func(s string) string { return strings.Replace(s, `"format":3`, `"format":4`, 1) }, "newer release", false},
	} {
		s := open(t.TempDir(), ".")
		testkit.Must(t, save(t, s, shop))
		testkit.Must(t, save(t, s, report.Key{Kind: report.OfCheck, URL: "https://sound.example/"}))
		path := filepath.Join(s.results(), fileOf(shop))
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
		"HEAD has moved from c0ffee0 to decaf00": {Time: today.Time, MaxAge: today.MaxAge, Head: "decaf000"},
		"HEAD has moved from c0ffee0 to no commit": {Time: today.Time, MaxAge: today.MaxAge, Head: ""},
		"it is 3 days old, more than --max-age":    {Time: ranAt.AddDate(0, 0, 3), MaxAge: today.MaxAge, Head: today.Head},
	} {
		if got := s.Status(now).Results[0]; got.StaleReason != want || got.Stale != (want != "") {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestOnlyARunThatHadTheProjectGoesStaleWithItsFirstCommit(t *testing.T) {
	for want, sources := range map[string][]report.Source{"": nil, "HEAD has moved from no commit to c0ffee0": {project}} {
		s := open(t.TempDir(), ".")
		for _, page := range []report.Finding{fail("page-half-absent"), leftOut} {
			result := ran(had(sources...), saw(report.PageScript, page))
			result.Head = ""
			testkit.Must(t, s.Save(shop, Listing{}, result))
		}
		if got := s.Status(today).Results[0]; got.StaleReason != want || got.Standing[0].Stale != got.Stale {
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

func largeCrawl() report.Result {
	paths, outcomes := make([]string, 10_000), report.Outcomes{}
	for i := range paths {
		paths[i] = fmt.Sprint("/blog/", i)
	}
	for _, id := range report.IDs() {
		outcomes[id] = report.Pass
	}
	crawl := crawled(false, paths...)
	for i := range crawl.Pages {
		crawl.Pages[i].Outcomes = outcomes
	}
	return crawl
}

// BenchmarkLargeCrawl is all that the store does for a crawl that it has seen before.
func BenchmarkLargeCrawl(b *testing.B) {
	crawl, dir := largeCrawl(), b.TempDir()
	testkit.Must(b, (&Store{dir: dir}).Save(shop, Listing{}, crawl))
	b.ReportAllocs()
	for b.Loop() {
		s := &Store{dir: dir}
		record, err := s.Load(shop)
		testkit.Must(b, errors.Join(err, s.Save(shop, Listing{}, crawl)))
		Compare(crawl, record.Last, record.Kept)
	}
}
