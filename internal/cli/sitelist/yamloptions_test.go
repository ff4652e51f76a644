package sitelist

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"botscent/internal/base/testkit"
	"botscent/internal/checks"
	"botscent/internal/cli/options"
	"botscent/report"
)

func TestKeysFillTheSameOptionsAsFlags(t *testing.T) {
	list, err := parse([]byte(`title: Our clients
defaults: {wait: 2m, guarded: [/admin], deep: true, accept: [no-entry]}
sites:
  - url: https://a.example/
    project: shop
    base: origin/main
    expect: 1234
    ends_at: /café
    no_deep: true
    require: [cache]
    crawl: true
    max_pages: 50
    exclude: ["/tmp/**"]
    accept: [stack-not-seen, {code: no-store-missing, reason: ticket 12, until: 2030-01-31}]
  - {name: again, url: "https://a.example/?page=2", wait: , guarded: [], accept: [], deep: false}
`), "sites.yaml")
	testkit.Must(t, err)
	want := []options.Site{{
		Project: "shop", Base: "origin/main", Expect: "1234", EndsAt: "/caf%C3%A9", Depth: options.DeepNever, Wait: 2 * time.Minute,
		Guarded: []string{"/admin"}, Require: []report.ID{report.Cache}, Crawl: true, Reach: options.Reach{MaxPages: 50, Exclude: []string{"/tmp/**"}},
		Accept: []checks.Acceptance{{Code: "stack-not-seen"}, {Code: "no-store-missing", Reason: "ticket 12", Until: time.Date(2030, 1, 31, 0, 0, 0, 0, time.UTC)}},
	}, {}}
	for i, site := range list.Sites {
		site.URL = nil
		if diff := cmp.Diff(want[i], site.Site); diff != "" || !site.SharesURL || list.Title != "Our clients" {
			t.Errorf("site %d of %q, sharing its URL: %t\n%s", i, list.Title, site.SharesURL, diff)
		}
	}
}

func TestMistakesInOptionsNameTheirLine(t *testing.T) {
	for key, words := range map[string]string{
		"wait: 30":                  "did you mean 30s?",
		"guarded: /admin":           "must be a list",
		"guarded: [admin]":          "starts with one slash",
		"base: main":                "no project",
		"max_pages: 50001":          "from 1 to 50000",
		"accept: [no-store-mising]": "did you mean no-store-missing?",
		"accept: [{reason: later}]": "no code",
		"accept: [{code: no-entry, until: 01/02/2030}]": "year-month-day",
		"accept: [{code: no-entry, untl: 2030-01-01}]":  "did you mean until?",
		"ends-at: /a": "did you mean ends_at?",
	} {
		_, err := loadText("sites:\n  - {url: 'https://a.example/', " + key + "}\n")
		wantMistake(t, err, 2, words)
	}
}

// The name is in the markers of filed issues, so it must stay what the first release made of the URL.
func TestUnnamedSitesKeepTheirNames(t *testing.T) {
	for typed, want := range map[string]string{
		"HTTPS://Shop.Example:443":        "https://Shop.Example:443/",
		"https://café.example/menü?a=1#b": "https://caf%C3%A9.example/men%C3%BC",
		"https://a.example/x/../100%/%2F": "https://a.example/x/../100%25/%2F",
	} {
		if sites, err := loadText(typed); err != nil || sites[0].Name != want {
			t.Errorf("%s: got %v, %v; want %s", typed, sites, err, want)
		}
	}
}

func TestRunsInARow(t *testing.T) {
	list, err := parse([]byte("defaults: {alert_after: 3, resolve_after: 2}\nsites:\n  - https://a.example/\n  - {url: 'https://b.example/', alert_after: , resolve_after: 5}\n"), "sites.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if a, b := list.Sites[0], list.Sites[1]; [4]int{a.AlertAfter, a.ResolveAfter, b.AlertAfter, b.ResolveAfter} != [4]int{3, 2, 0, 5} {
		t.Errorf("got %+v", list.Sites)
	}
	for _, value := range []string{"0", "-1", "1.5", "2h", "1001"} {
		_, err := parse([]byte("sites:\n  - url: https://a.example/\n    alert_after: "+value+"\n"), "sites.yaml")
		if want := "3: alert_after counts runs in a row; give a number from 1 to 1000"; err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", value, err, want)
		}
	}
}

func TestAnExpectedTextKeepsItsNoBreakSpaces(t *testing.T) {
	for line, want := range map[string]string{
		"\u00a0 \u00a0 expect: 10\u00a0€":                            "10\u00a0€",
		"\u00a0\u00a0\u00a0\u00a0expect:\u00a0Add\u00a0to\u00a0cart": "Add to cart", // every space of the line was pasted as one
	} {
		if sites, err := loadText(oneSite + line); err != nil || sites[0].Expect != want {
			t.Errorf("%q: got %+v, %v", line, sites, err)
		}
	}
}
