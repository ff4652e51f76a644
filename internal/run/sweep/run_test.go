package sweep

import (
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"botscent/internal/cli/options"
	"botscent/internal/cli/samplesite"
	"botscent/internal/cli/sitelist"
	"botscent/internal/run"
	"botscent/report"
)

func TestBusyOriginHoldsUpOnlyItsOwnSites(t *testing.T) {
	at := func(host string) *url.URL { return &url.URL{Scheme: "https", Host: host} }
	task := func(page, origin *url.URL) Task {
		return Task{Job: run.Job{Site: options.Site{URL: page, Origin: origin}}}
	}
	turns := newTurns(Plan{
		task(at("a"), nil), task(at("A:443"), nil), task(at("b"), at("a")), task(at("c"), nil),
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
			time.AfterFunc(200*time.Millisecond, func() { close(full) }) // time for one job too many to arrive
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
		sites[i] = sitelist.Site{Name: address.Port(), Site: options.Site{URL: address}}
	}
	plan := NewPlan(t.Context(), sites, nil)
	swept := (&Runner{Pipeline: run.NewRunner(run.Config{Timeout: 10 * time.Second}), Jobs: jobs}).Run(t.Context(), plan)
	for i, got := range swept.Sites {
		if got.Name != sites[i].Name || got.Verdict != report.Installed {
			t.Errorf("site %d is %s, %s", i, got.Name, got.Verdict)
		}
	}
}
