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
		var asked []string
		site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if asked = append(asked, r.URL.Path); r.URL.Path == "/page" {
				http.ServeFile(w, r, filepath.Join(sh.dir, "page.html"))
			} else {
				fmt.Fprint(w, measuring)
			}
		}))
		shown, err := exec.Command("chromium-headless-shell", "--no-sandbox", "--user-data-dir="+t.TempDir(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--dump-dom", site).Output()
		if err != nil || !strings.Contains(string(shown), "<title>sideways 0, loaded 0, says "+says) || len(asked) != 2 {
			t.Errorf("%v: %v, after the requests %q: %s", command, err, asked, shown)
		}
	}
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
