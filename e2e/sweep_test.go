package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"botscent/internal/alert/github/githubtest"
	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

func verdicts(r run) (all []string) {
	for _, site := range r.result().Sites {
		all = append(all, site.Name+"="+site.Verdict)
	}
	return all
}

func TestSweepGradesEachSiteInTheListsOrder(t *testing.T) {
	t.Parallel()
	untouched := &recorder{site: samplesite.Healthy()}
	sh := newShell(t, "SHOP="+secret)
	sh.write("sites.yaml", fmt.Sprintf(`defaults: {require: [page-script]}
sites:
  - {name: shop, url: %q, header_env: {x-bypass: SHOP}, deep: true}
  - {name: hangs, url: %q, require: []}
  - {name: api, url: %q, browser: false, require: [server-half]}
  - {name: locked, url: %q, header_env: {x-bypass: UNSET}}
  - {name: old, url: %[4]q, status: paused}
`, testkit.Serve(t, guarded("X-Bypass", secret, samplesite.Healthy())), testkit.Serve(t, scripted("for (;;);")), testkit.Serve(t, samplesite.Page("")), testkit.Serve(t, untouched)))

	swept := sh.run("sweep", "--json", "--timeout", "8s").exits(1).shows("UNSET", "visit-timeout").hides(secret)
	want := []string{"shop=installed", "hangs=installed", "api=broken", "locked=unverified", "old=not-graded"}
	if got := verdicts(swept); !slices.Equal(got, want) || len(untouched.matching(isNavigation)) > 0 {
		t.Errorf("got %v, and %d requests that must not be made", got, len(untouched.matching(isNavigation)))
	}
	sh.run("sweep", "--site", "shop").exits(0).shows("1 of 1 installed")
	sh.run("sweep", "--site", "locked").exits(2)
}

func TestSweepSharesNoCookies(t *testing.T) {
	t.Parallel()
	second := &recorder{site: samplesite.Healthy()}
	sh := newShell(t)
	sh.stdin = testkit.Serve(t, scripted("document.cookie = 'seen=1'")) + "\n" + testkit.Serve(t, second)
	sh.run("sweep", "-", "--jobs", "1").exits(0).shows("2 of 2 installed")
	if len(second.matching(fromChrome)) == 0 || len(second.matching(func(r *http.Request) bool { return len(r.Cookies()) > 0 })) > 0 {
		t.Error("the second site was not opened, or got the first one's cookie")
	}
}

func TestSiteThatBringsChromeDownCostsOnlyItsOwnResult(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			sh := newShell(t)
			// The bystander's first visit is held open until Chrome is hit.
			visiting, once := make(chan struct{}), sync.Once{}
			first := func(r *http.Request) (is bool) {
				if fromChrome(r) {
					once.Do(func() { is = true; close(visiting) })
				}
				return is
			}
			culprit := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				<-visiting
				for pid, args := range sh.processes() {
					if strings.Contains(args, "--remote-debugging-pipe") && !strings.Contains(args, "--type=") {
						_ = syscall.Kill(pid, signal)
					}
				}
				stall(w, r)
			})
			sh.stdin = strings.Join([]string{
				testkit.Serve(t, when(fromChrome, culprit, samplesite.Healthy())), testkit.Serve(t, when(first, stall, samplesite.Healthy())), testkit.Serve(t, samplesite.Healthy()),
			}, "\n")
			var got []string
			for _, site := range sh.run("sweep", "-", "--json", "--jobs", "2", "--timeout", "6s").result().Sites {
				got = append(got, site.line("page-script").Outcome+" "+site.line("page-script").Code)
			}
			if want := []string{"unknown chrome-crashed", "pass ", "pass "}; !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestSweepFilesOneIssuePerDriftAndClosesIt(t *testing.T) {
	t.Parallel()
	github := githubtest.New(t)
	var repaired atomic.Bool
	drifted := samplesite.ServerHalf(samplesite.WithHeader("Cache-Control", "max-age=60", samplesite.Page(tag)))
	sh := newShell(t, "GITHUB_API_URL="+github.URL, "GITHUB_TOKEN="+githubtest.Token)
	sh.write("sites.yaml", "sites:\n  - name: shop\n    url: "+testkit.Serve(t, when(func(*http.Request) bool { return repaired.Load() }, samplesite.Healthy(), drifted)))
	sweep := func(wantOpen int, flags ...string) run {
		t.Helper()
		swept := sh.run(append([]string{"sweep", "--no-browser", "--github", githubtest.Repo}, flags...)...).hides(githubtest.Token)
		if open := github.Open("botscent drift: shop · no-store"); len(open) != wantOpen {
			t.Errorf("%d drift issues are open, want %d", len(open), wantOpen)
		}
		return swept
	}
	sweep(0, "--dry").exits(0).shows("botscent drift: shop · no-store")
	sweep(1).exits(0)
	if got := sweep(1, "--json").exits(0).result(); got.Exit != 0 || got.Sites[0].Exit != 1 {
		t.Errorf("exit %d for the sweep and %d for its site", got.Exit, got.Sites[0].Exit)
	}
	repaired.Store(true)
	sweep(0).exits(0)
	sh.env = append(sh.env, "GITHUB_TOKEN=expired")
	sweep(0).exits(1).shows("GITHUB_TOKEN", "1 of 1 installed")
}
