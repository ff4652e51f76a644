package run

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/options"
	"botscent/internal/cli/samplesite"
	"botscent/probe"
	"botscent/report"
)

func newRunner(t *testing.T) *Runner {
	runner := NewRunner(Config{Version: "1.2.3", Timeout: 20 * time.Second})
	t.Cleanup(func() { testkit.Must(t, runner.Close()) })
	return runner
}

// requestsOf checks a site, and words each request by who made it and where.
func requestsOf(t *testing.T, site http.Handler, edit func(*Job)) (report.Result, string) {
	var mu sync.Mutex
	var asked []string
	address, err := probe.ParseURL(testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		who := map[string]string{probe.OwnUserAgent("1.2.3"): "own", "": "person", probe.DesktopUserAgent: "desktop"}[r.UserAgent()]
		if r.URL.RawQuery != "" {
			who += "?"
		}
		mu.Lock()
		asked = append(asked, who+strings.TrimSuffix(r.URL.Path, "/")+r.Header.Get("Cookie"))
		mu.Unlock()
		site.ServeHTTP(w, r)
	})))
	testkit.Must(t, err)
	job := Job{Site: options.Site{URL: address}}
	edit(&job)
	result := newRunner(t).Check(t.Context(), job)
	return result, strings.Join(asked, " ")
}

func TestWhichRequestsAreMade(t *testing.T) {
	const deep = " own? own? own? desktop?"
	cached, asIs := samplesite.WithHeader("Age", "9", samplesite.Page("")), func(*Job) {}
	for name, c := range map[string]struct {
		site http.Handler
		edit func(*Job)
		want string
	}{
		"healthy":           {samplesite.Healthy(), asIs, "own person"},
		"not reached":       {http.NotFoundHandler(), func(j *Job) { j.Depth = options.DeepAlways }, "own"},
		"--deep":            {samplesite.Healthy(), func(j *Job) { j.Depth = options.DeepAlways }, "own person" + deep},
		"a cache answered":  {cached, asIs, "own person" + deep},
		"--no-deep":         {cached, func(j *Job) { j.Depth = options.DeepNever }, "own person"},
		"a required entry":  {samplesite.Page(""), func(j *Job) { j.Require = []report.ID{report.ServerHalf} }, "own person" + deep},
		"an old deploy":     {samplesite.Healthy(), func(j *Job) { j.Expect = "new" }, "own desktop?"},
		"a leaking origin":  {samplesite.Healthy(), func(j *Job) { j.Sparing = true }, "desktop" + deep},
		"a guard, unsigned": {samplesite.Healthy(), func(j *Job) { j.Guarded, j.Supplied = []string{"/admin"}, http.Header{"Cookie": {"+c"}} }, "own+c person+c desktop/admin"},
	} {
		if _, got := requestsOf(t, c.site, c.edit); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestGuardIsFollowedWithinItsPageOnly(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/", samplesite.Healthy())
	site.Handle("/admin", http.RedirectHandler("/en/admin", http.StatusFound))
	site.Handle("/en/admin", samplesite.WithHeader("Refresh", "0;url=/en/admin/home", samplesite.Page("")))
	site.Handle("/en/admin/home", http.RedirectHandler("/login", http.StatusFound))
	result, asked := requestsOf(t, site, func(j *Job) { j.Guarded = []string{"/admin"} })
	if want := "own person desktop/admin desktop/en/admin desktop/en/admin/home"; asked != want || result.Check(report.Adapters).Outcome != report.Pass {
		t.Errorf("asked %q, and got %+v", asked, result.Check(report.Adapters))
	}
}

func TestWaitRepeatsTheFirstRequestAndSaysWhy(t *testing.T) {
	var said []string
	answers := []http.Handler{http.NotFoundHandler(), samplesite.Healthy(), samplesite.Healthy()}
	result, asked := requestsOf(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next := answers[0]
		answers = answers[1:]
		next.ServeHTTP(w, r)
	}), func(j *Job) { j.Wait, j.OnRetry = time.Minute, func(state string) { said = append(said, state) } })
	if asked != "own own person" || result.Verdict != report.Installed || !slices.ContainsFunc(said, func(state string) bool { return strings.Contains(state, "404") }) {
		t.Errorf("asked %q and said %q: %s", asked, said, result.Verdict)
	}
}

func TestProjectIsScannedOnceUntilItIsForgotten(t *testing.T) {
	runner, site := newRunner(t), options.Site{Project: t.TempDir()}
	imports := func() int {
		job, err := NewJob(t.Context(), site, nil)
		testkit.Must(t, err)
		return len(runner.Scan(t.Context(), job)().Imports)
	}
	first := imports()
	testkit.Write(t, site.Project, testkit.Files{"a.js": "import 'botscent/auto'"})
	second := imports()
	if runner.ForgetScans(); first != 0 || second != 0 || imports() != 1 {
		t.Errorf("got %d, %d and %d imports", first, second, imports())
	}
}
