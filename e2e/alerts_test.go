package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"botscent/internal/alert/github/githubtest"
	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

// chatRoom is a webhook that notes each event as "kind site".
type chatRoom struct {
	mu      sync.Mutex
	told    []string
	refuses atomic.Bool
}

func (c *chatRoom) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var message struct {
		Text   string
		Events []struct{ Event, Site string }
	}
	if err := json.NewDecoder(r.Body).Decode(&message); err != nil || message.Text == "" || c.refuses.Load() {
		http.Error(w, r.URL.Path, http.StatusBadRequest)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, event := range message.Events {
		c.told = append(c.told, strings.TrimSpace(event.Event+" "+event.Site))
	}
}

func (c *chatRoom) news() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer func() { c.told = nil }()
	return strings.Join(c.told, ", ")
}

func lostNoStore() http.Handler {
	return samplesite.ServerHalf(samplesite.WithHeader("Cache-Control", "max-age=60", samplesite.Page("")))
}

// siteOn is how one of 30 sites answers on a day of the month.
func siteOn(day, site int) http.Handler {
	switch {
	case site == 0 && day%2 == 1, site >= 4 && (day == 12 || day == 13), site == 29 && (day == 14 || day == 15):
		return reply(http.StatusNotFound, "") // a 502 would be tried again after a pause
	case site == 1 && day >= 5 && day <= 19:
		return samplesite.Page("")
	case site == 2 && day >= 17:
		return reply(http.StatusForbidden, "", "Cf-Mitigated: challenge")
	case site == 4 && day >= 22 && day <= 25:
		return lostNoStore()
	default:
		return samplesite.Healthy()
	}
}

// Site 0 flaps all month, 1 loses its server half, 2 gets a wall, 3 loses its secret, and 4 its no-store.
// For two days 26 sites are down, and one of them for two more.
func TestAMonthOfSweepsTellsEachChangeOnce(t *testing.T) {
	t.Parallel()
	var today atomic.Int64
	chat, github := &chatRoom{}, githubtest.New(t)
	sh := newShell(t, "HOOK="+testkit.Serve(t, chat)+secret, "GITHUB_API_URL="+github.URL, "GITHUB_TOKEN="+githubtest.Token)
	list := "sites:\n"
	for n := range 30 {
		site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { siteOn(int(today.Load()), n).ServeHTTP(w, r) })
		list += fmt.Sprintf("  - {name: site%d, url: %q%s}\n", n, testkit.Serve(t, site), map[int]string{0: ", alert_after: 2, resolve_after: 2", 3: ", header_env: {x-bypass: BYPASS}"}[n])
	}
	sh.write("sites.yaml", list)
	want := map[int]string{
		4: "unconfirmed site3", 5: "unconfirmed site1", 12: "outage", 14: "recovered, broken site29", 16: "recovered site29",
		17: "unconfirmed site2", 20: "recovered site1", 22: "broken site4", 26: "recovered site4", 28: "recovered site3",
	}
	for day := 1; day <= 30; day++ {
		today.Store(int64(day))
		if sh.env = append(sh.env, "BYPASS="); day < 4 || day >= 28 {
			sh.env = append(sh.env, "BYPASS=let-me-through")
		}
		sh.run("sweep", "--no-browser", "--notify-env", "HOOK", "--github", githubtest.Repo).exits(0).hides(secret)
		if got := chat.news(); got != want[day] {
			t.Errorf("day %d told %q, want %q", day, got, want[day])
		}
	}
	var issues []string
	for _, issue := range github.Issues() {
		issues = append(issues, fmt.Sprintf("%s (closed: %t, comments: %d)", issue.Title, issue.Closed, len(issue.Comments)))
	}
	if !slices.Equal(issues, []string{
		"botscent sweep report (closed: false, comments: 30)",
		"botscent unconfirmed: site3 (closed: true, comments: 1)",
		"botscent unconfirmed: site1 (closed: true, comments: 1)",
		"botscent outage (closed: true, comments: 1)",
		"botscent drift: site29 · reachable (closed: true, comments: 1)",
		"botscent unconfirmed: site2 (closed: false, comments: 0)",
		"botscent drift: site4 · no-store (closed: true, comments: 1)",
	}) {
		t.Errorf("the issues are:\n%s", strings.Join(issues, "\n"))
	}
}

func TestAWebhookHearsOfAChangeOnceWhateverGoesWrong(t *testing.T) {
	t.Parallel()
	chat, address := &chatRoom{}, testkit.Serve(t, lostNoStore())
	hook := testkit.Serve(t, chat) + secret
	sh := newShell(t, "HOOK="+hook)
	sh.write("sites.yaml", "sites: [{name: shop, url: '"+address+"'}]")
	sweep := []string{"sweep", "--no-browser", "--notify-env", "HOOK"}
	sh.run("sweep", "--notify-env", "UNSET").exits(64).shows("UNSET")
	sh.run("sweep", "--notify-env", hook).exits(64).hides(secret)
	sh.run(append(sweep, "--dry")...).shows(`"event": "broken"`).hides(secret)
	chat.refuses.Store(true)
	sh.run(sweep...).exits(1).shows("HOOK", "the next run sends again").hides(secret)
	chat.refuses.Store(false)
	var sweeps sync.WaitGroup
	for range 4 {
		sweeps.Go(func() { _ = sh.command(sweep...).Run() }) // each exits 1, for the site
	}
	sweeps.Wait()
	if got := chat.news(); got != "broken shop" {
		t.Errorf("told %q", got)
	}
	testkit.Must(t, filepath.WalkDir(sh.state, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), secret) {
			t.Errorf("%s holds the webhook's address", path)
		}
		return err
	}))
}

func TestASiteThatWasCheckedByHandStillLeavesWithItsList(t *testing.T) {
	t.Parallel()
	sh, healthy, broken := newShell(t), testkit.Serve(t, samplesite.Healthy()), testkit.Serve(t, lostNoStore())
	sh.write("sites.txt", healthy+"\n"+broken)
	sh.run("sweep", "sites.txt", "--no-browser").exits(1)
	sh.run("check", broken, "--no-browser").exits(1)
	sh.write("sites.txt", healthy)
	sh.run("status").exits(0)
	sh.run("check", broken, "--no-browser").exits(1)
	sh.run("status").exits(1)
}

func TestPromtoolTakesTheMetrics(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.write("sites.yaml", fmt.Sprintf("sites:\n  - {name: 'Zoë''s \"A\\B\" {x}', url: %q}\n  - {name: blog, url: %q}\n  - {name: old, url: %[2]q, status: paused}\n",
		testkit.Serve(t, lostNoStore()), testkit.Serve(t, samplesite.Healthy())))
	sh.run("sweep", "--metrics", "sites.yaml").exits(64)
	sh.run("sweep", "--no-browser", "--metrics", "out/botscent.prom", "--dry").exits(1).shows("botscent_verdict{")
	if _, err := os.Stat(filepath.Join(sh.dir, "out")); err == nil {
		t.Error("a dry run wrote the metrics")
	}
	for _, flags := range [][]string{nil, {"--site", "blog"}} {
		sh.run(append([]string{"sweep", "--no-browser", "--metrics", "out/botscent.prom"}, flags...)...)
		written := testkit.Read(t, sh.dir, "out/botscent.prom")
		promtool := exec.Command("promtool", "check", "metrics")
		promtool.Stdin = strings.NewReader(written)
		if output, err := promtool.CombinedOutput(); err != nil {
			t.Errorf("promtool: %v\n%s\n%s", err, output, written)
		}
		run{t: t, stdout: written}.shows(`botscent_check_failed{check="no-store",site="Zoë's \"A\\B\" {x}"} 1`, `botscent_half_confirmed{half="server",site="blog"} 1`).hides(`check="page-script"`)
	}
}

// The issues are those that release 0.2.0 wrote for this list, in two sweeps.
func TestIssuesOfTheLastReleaseAreKeptReopenedAndClosed(t *testing.T) {
	t.Parallel()
	var filed []githubtest.Issue
	testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, "../testdata/released/0.2.0/issues.json")), &filed))
	github := githubtest.New(t)
	for _, issue := range filed {
		issue.ClosedAt = time.Now()
		github.Add(issue)
	}
	var repaired atomic.Bool
	until := func(faulty http.Handler) string {
		return testkit.Serve(t, when(func(*http.Request) bool { return repaired.Load() }, route("/admin", reply(http.StatusUnauthorized, ""), samplesite.Healthy()), faulty))
	}
	sh := newShell(t, "BOTSCENT_SAVE=0", "GITHUB_API_URL="+github.URL, "GITHUB_TOKEN="+githubtest.Token)
	sh.write("sites.yaml", fmt.Sprintf(`sites:
  - {name: Café @shop, url: %q}
  - {name: leak, url: %q}
  - {name: guard, url: %q, guarded: [/admin]}
  - {name: changed, url: %q}
  - {name: mended, url: %q}
  - {name: crawled, url: %q, crawl: true}
`, until(lostNoStore()), until(samplesite.LeakingCache(samplesite.Healthy())), until(samplesite.Healthy()),
		until(reply(http.StatusNotFound, "")), until(reply(http.StatusInternalServerError, "")), until(lostNoStore())))

	sh.run("sweep", "--no-browser", "--github", githubtest.Repo).exits(0).shows("reopened acme/sites#6").hides("filed acme", "closed acme", "sites#1 ", "sites#4 ", "sites#5 ", "sites#7 ")
	repaired.Store(true)
	sh.run("sweep", "--no-browser", "--github", githubtest.Repo).exits(0)
	if open := github.Open(""); len(open) != 1 || open[0].Number != 8 || len(open[0].Comments) != 4 {
		t.Errorf("want the report alone open, with two more comments, got %+v", open)
	}
}
