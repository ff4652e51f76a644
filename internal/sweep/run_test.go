package sweep

import (
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"botscent/internal/pipeline"
	"botscent/internal/samplesite"
	"botscent/internal/sitelist"
	"botscent/probe"
	"botscent/report"
)

func TestBusyOriginHoldsUpOnlyItsOwnSites(t *testing.T) {
	at := func(host string) *url.URL { return &url.URL{Scheme: "https", Host: host} }
	turns := newTurns(Plan{
		{site: sitelist.Site{URL: at("a")}}, {site: sitelist.Site{URL: at("A:443")}},
		{site: sitelist.Site{URL: at("b"), Origin: at("a")}}, {site: sitelist.Site{URL: at("c")}},
	})
	takeAll := func() (taken []int) {
		for site, ok := turns.take(); ok; site, ok = turns.take() {
			taken = append(taken, site)
		}
		return taken
	}
	for _, want := range [][]int{{0, 3}, {1}, {2}} {
		if got := takeAll(); !slices.Equal(got, want) {
			t.Fatalf("took %v, want %v", got, want)
		}
		turns.release(want[0])
	}
}

func TestJobsRunSideBySideAndNoMore(t *testing.T) {
	const jobs = 3
	var open, arrived atomic.Int32
	full := make(chan struct{})
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer open.Add(-1)
		if open.Add(1) > jobs {
			t.Error("more sites ran than --jobs allows")
		}
		if arrived.Add(1) == jobs {
			close(full)
		}
		select { // no site answers until that many are waiting
		case <-full:
		case <-r.Context().Done():
		}
		samplesite.Healthy().ServeHTTP(w, r)
	})
	sites := make([]sitelist.Site, 8)
	for i := range sites {
		address, stop, err := samplesite.Serve(site)
		if err != nil {
			t.Fatal(err)
		}
		defer stop()
		sites[i] = sitelist.Site{Name: address.Port(), URL: address}
	}
	plan, err := NewPlan(t.Context(), "sites.yaml", sites, nil)
	if err != nil {
		t.Fatal(err)
	}
	swept := Runner{Settings: pipeline.Settings{HTTP: probe.Options{Timeout: 10 * time.Second}}, Jobs: jobs}.Run(t.Context(), plan)
	for i, got := range swept.Sites {
		if got.Name != sites[i].Name || got.Verdict != report.Installed {
			t.Errorf("site %d is %s, %s", i, got.Name, got.Verdict)
		}
	}
}
