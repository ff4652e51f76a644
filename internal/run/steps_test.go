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
		if asks := r.Header.Get("Cache-Control"); asks != "" {
			who += "(" + asks + ")"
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
	const rehearsal, pair = "own? own? own? desktop? ", "own person"
	asIs, healthy := func(*Job) {}, samplesite.Healthy()
	when := func(special func(*http.Request) bool, answer http.Handler, otherwise ...http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			map[bool]http.Handler{true: answer, false: append(otherwise, healthy)[0]}[special(r)].ServeHTTP(w, r)
		})
	}
	hasQuery := func(r *http.Request) bool { return r.URL.RawQuery != "" }
	for name, c := range map[string]struct {
		site http.Handler
		edit func(*Job)
		want string
	}{
		"the transport on":         {healthy, asIs, rehearsal + pair},
		"the transport off":        {samplesite.Page(""), asIs, "own? " + pair},
		"not reached":              {http.NotFoundHandler(), asIs, "own? own"},
		"--no-deep":                {healthy, func(j *Job) { j.Depth = options.DeepNever }, pair},
		"queries refused":          {when(hasQuery, http.NotFoundHandler()), asIs, "own? " + pair},
		"queries redirected":       {when(hasQuery, http.RedirectHandler("/", http.StatusMovedPermanently)), asIs, "own? " + pair},
		"a redirect":               {when(func(r *http.Request) bool { return r.URL.Path == "/" }, http.RedirectHandler("/en", http.StatusFound)), asIs, strings.Repeat("own? own?/en ", 3) + "desktop? desktop?/en own own/en person person/en"},
		"no user agent":            {when(func(r *http.Request) bool { return r.UserAgent() == "" }, http.NotFoundHandler()), asIs, rehearsal + pair + " desktop"},
		"a page that is held":      {when(func(r *http.Request) bool { return !hasQuery(r) }, samplesite.Page("")), asIs, rehearsal + pair + " own(max-age=0) own?"},
		"a leak":                   {samplesite.LeakingCache(healthy), asIs, rehearsal + "desktop"},
		"a leak, and no browsers":  {when(func(r *http.Request) bool { return r.UserAgent() == probe.DesktopUserAgent }, http.NotFoundHandler(), samplesite.LeakingCache(healthy)), asIs, rehearsal + "person? person"},
		"a leaking origin":         {healthy, func(j *Job) { j.PeopleOnly = true }, "desktop desktop desktop " + strings.TrimSpace(rehearsal)},
		"one that ignores queries": {healthy, func(j *Job) { j.PeopleOnly, j.Known.IgnoresQueries = true, true }, "desktop desktop desktop"},
		"a guard, signed out": {healthy, func(j *Job) {
			j.Depth, j.Guarded, j.Supplied = options.DeepNever, []string{"/admin"}, http.Header{"Cookie": {"+c"}}
		}, "own+c person+c desktop/admin"},
	} {
		result, got := requestsOf(t, c.site, c.edit)
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		var listed int
		for _, visit := range result.Visits {
			listed += 1 + visit.Redirects
		}
		if made := len(strings.Fields(got)); listed != made {
			t.Errorf("%s: the result lists %d of %d requests", name, listed, made)
		}
	}
}

func TestGuardIsFollowedWithinItsPageOnly(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/", samplesite.Healthy())
	site.Handle("/admin", http.RedirectHandler("/en/admin", http.StatusFound))
	site.Handle("/en/admin", samplesite.WithHeader("Refresh", "0;url=/en/admin/home", samplesite.Page("")))
	site.Handle("/en/admin/home", http.RedirectHandler("/login", http.StatusFound))
	result, asked := requestsOf(t, site, func(j *Job) { j.Depth, j.Guarded = options.DeepNever, []string{"/admin"} })
	if want := "own person desktop/admin desktop/en/admin desktop/en/admin/home"; asked != want || result.Check(report.Adapters).Outcome != report.Pass {
		t.Errorf("asked %q, and got %+v", asked, result.Check(report.Adapters))
	}
}

func TestWaitAsksAsAPersonAndSaysWhy(t *testing.T) {
	var said []string
	answers := []http.Handler{http.NotFoundHandler(), samplesite.Healthy(), samplesite.Healthy(), samplesite.Healthy()}
	result, asked := requestsOf(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next := answers[0]
		answers = answers[1:]
		next.ServeHTTP(w, r)
	}), func(j *Job) {
		j.Depth, j.Wait, j.OnRetry = options.DeepNever, time.Minute, func(state string) { said = append(said, state) }
	})
	if asked != "desktop desktop own person" || result.Verdict != report.Installed || !slices.ContainsFunc(said, func(state string) bool { return strings.Contains(state, "404") }) {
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

func TestAFirstCompileIsWaitedForInAProject(t *testing.T) {
	const timeout = 200 * time.Millisecond
	for project, want := range map[string]report.Outcome{t.TempDir(): report.Pass, "": report.Fail} {
		compiled := sync.OnceFunc(func() { time.Sleep(5 * timeout) })
		address, err := probe.ParseURL(testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			compiled()
			samplesite.Healthy().ServeHTTP(w, r)
		})))
		testkit.Must(t, err)
		job, err := NewJob(t.Context(), options.Site{URL: address, Project: project}, nil)
		testkit.Must(t, err)
		runner := NewRunner(Config{Timeout: timeout, CompileTimeout: time.Minute})
		if got := runner.Check(t.Context(), job).Check(report.Reachable); got.Outcome != want {
			t.Errorf("in %q: %+v", project, got)
		}
		testkit.Must(t, runner.Close())
	}
}
