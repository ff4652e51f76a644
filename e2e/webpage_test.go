package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

// measuring opens a page in a frame as wide as a phone, unfolds it, and writes down what it finds.
const measuring = `<!doctype html><iframe src="/page" width="360" style="border: 0" onload="
	const page = contentDocument;
	for (const details of page.querySelectorAll('details')) details.open = true;
	const sideways = [...page.querySelectorAll('html, body *')].filter((e) => e.scrollWidth > e.clientWidth + 1 && (e === page.documentElement || getComputedStyle(e).overflowX === 'auto'));
	document.title = 'sideways ' + sideways.length + ', loaded ' + contentWindow.performance.getEntriesByType('resource').length + ', says ' + page.querySelector('h1').textContent;
"></iframe><link rel="icon" href="data:,">`

func TestPageLoadsNothingAndFitsAPhone(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("unbroken", 30)
	sh, healthy := newShell(t), testkit.Serve(t, samplesite.Healthy())
	sh.write("sites.yaml", fmt.Sprintf("title: %s\nsites: [{name: %s, url: '%s'}, {name: second, url: '%s'}]", long, long[:60], testkit.Serve(t, samplesite.LeakingCache(samplesite.Healthy()))+long, healthy))
	for says, command := range map[string][]string{
		"✓Botscent is working":                 {"check", healthy + long},
		"✕Something is broken, and it affects": {"demo", "replaced-proxy"},
		"✕Something is broken on 12 of 37":     {"demo", "bad-section"},
		"✕Something is broken on 1 of 2":       {"sweep", "--no-browser"},
	} {
		sh.run(append(command, "--html", "page.html")...)
		if shown := sh.inChromium(measuring); !strings.HasPrefix(shown, "sideways 0, loaded 0, says "+says) {
			t.Errorf("%v: %s", command, shown)
		}
	}
}

// inChromium returns the title that a script leaves, which has page.html at /page. Nothing else may be asked for.
func (sh *shell) inChromium(script string) string {
	sh.t.Helper()
	site := testkit.Serve(sh.t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/page":
			http.ServeFile(w, r, filepath.Join(sh.dir, "page.html"))
		case "/":
			fmt.Fprint(w, script)
		default:
			sh.t.Errorf("the page asked for %s", r.URL)
		}
	}))
	shown, err := exec.Command("chromium-headless-shell", "--no-sandbox", "--user-data-dir="+sh.t.TempDir(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--virtual-time-budget=5000", "--dump-dom", site).Output()
	testkit.Must(sh.t, err)
	_, title, _ := strings.Cut(string(shown), "<title>")
	title, _, _ = strings.Cut(title, "</title>")
	return title
}

// clicking follows each link of the grid from a folded page, and writes down what the reader then has in view.
const clicking = `<!doctype html><iframe src="/page" width="360" height="640" onload="(async () => {
	const page = contentDocument, found = [];
	for (const link of page.querySelectorAll('.grid td a')) {
		for (const details of page.querySelectorAll('details')) details.open = false;
		contentWindow.location.hash = 'top';
		link.click();
		await new Promise((done) => setTimeout(done, 20));
		const target = page.querySelector(':target'), top = target.getBoundingClientRect().top;
		const inView = target.checkVisibility() && top >= 0 && top < 640, pages = target.querySelector('.pages');
		if (link.parentElement.className === 'fail' || !inView)
			found.push([link.closest('tr').querySelector('th').firstChild.textContent.trim(), inView, target.innerText.includes('Fix:'), pages?.innerText.trim().split('\n').length].join(' '));
	}
	document.title = found.join('; ');
})()"></iframe><link rel="icon" href="data:,">`

func TestACellOfTheGridOpensItsProblemWithEveryPage(t *testing.T) {
	t.Parallel()
	sh, site := newShell(t), http.NewServeMux()
	var links strings.Builder
	for i := range 60 {
		fmt.Fprintf(&links, `<a href="/docs/%d">a</a>`, i)
	}
	site.Handle("/", samplesite.ServerHalf(samplesite.Page(samplesite.ScriptTag+links.String())))
	site.Handle("/docs/", samplesite.ServerHalf(samplesite.WithHeader("Cache-Control", "no-cache", samplesite.Page(samplesite.ScriptTag))))
	url := testkit.Serve(t, site)
	sh.write("sites.yaml", fmt.Sprintf("sites: [{name: shop, url: '%s', crawl: true}]", url))
	for want, command := range map[string][]string{"/docs/* true true 60": {"crawl", url}, "shop true true 60": {"sweep"}} {
		sh.run(append(command, "--no-browser", "--html", "page.html")...).exits(1)
		if got := sh.inChromium(clicking); got != want {
			t.Errorf("%s: got %q, want %q", command[0], got, want)
		}
	}
}

func TestFolderOfPagesAndStatusFollowTheList(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	bakery := fmt.Sprintf("sites:\n- {name: bakery, url: '%s'}\n", testkit.Serve(t, samplesite.Healthy()))
	garage := fmt.Sprintf("- {name: garage, url: '%s'", testkit.Serve(t, http.NotFoundHandler()))
	sh.run("demo", "healthy", "--no-browser", "--html", "out/report-20261229.html")
	for _, step := range []struct {
		list, only, index string
		pages, status     int
	}{
		{bakery + garage + "}", "bakery", "not checked yet", 4, 0},
		{bakery + garage + "}", "garage", "broken on 1 of 2 sites", 4, 1},
		{bakery + garage + "}", "bakery", "broken on 1 of 2 sites", 4, 1},
		{bakery + garage + ", status: paused}", "bakery", "working on 1 site", 4, 0},
		{bakery, "bakery", "working on 1 site", 3, 0},
	} {
		sh.write("sites.yaml", step.list)
		sh.run("sweep", "--no-browser", "--html", "out/", "--site", step.only)
		if files, _ := os.ReadDir(filepath.Join(sh.dir, "out")); len(files) != step.pages || !strings.Contains(testkit.Read(t, sh.dir, "out/index.html"), step.index) {
			t.Errorf("want %q after %s of %s, with %v", step.index, step.only, step.list, files)
		}
		sh.run("status").exits(step.status).shows("bakery")
	}
}

func TestANewFolderTakesTheOtherSitesFromTheStore(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.write("sites.yaml", "sites: [{name: shop, url: '"+testkit.Serve(t, samplesite.Healthy())+"'}, {name: blog, url: '"+testkit.Serve(t, lostNoStore())+"'}]")
	sh.run("sweep", "--no-browser").exits(1)
	sh.run("sweep", "--no-browser", "--site", "shop", "--html", "out/").exits(0)
	run{t: t, stdout: testkit.Read(t, sh.dir, "out/index.html")}.shows("broken on 1 of 2 sites").hides("not checked yet")
}

func TestFolderOfPagesNamesNoOtherSiteAndReplacesNoOtherFile(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.write("sites.yaml", fmt.Sprintf("sites: [{name: bakery, url: '%s'}, {name: garage, url: '%s'}]", testkit.Serve(t, samplesite.Healthy()), testkit.Serve(t, samplesite.Healthy())))
	for range 2 {
		sh.run("sweep", "--no-browser", "--html", "out/").exits(0)
	}
	files, err := os.ReadDir(filepath.Join(sh.dir, "out"))
	testkit.Must(t, err)
	if len(files) != 3 || strings.Contains(testkit.Read(t, sh.dir, "out", files[0].Name()), "garage") || !strings.Contains(testkit.Read(t, sh.dir, "out/index.html"), files[1].Name()) {
		t.Errorf("got %v", files)
	}
	sh.write("www/index.html", "<h1>Ours</h1>")
	sh.run("sweep", "--no-browser", "--html", "www/").exits(64).shows("did not write")
}
