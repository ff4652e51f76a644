package fix

import (
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"botscent/browser"
	"botscent/internal/base/testkit"
	"botscent/internal/catalog"
	"botscent/internal/checks"
	"botscent/internal/fix/ledger"
	"botscent/internal/history"
	"botscent/probe"
	"botscent/projectscan"
	"botscent/report"
)

func init() { testkit.Seed() }

// workshop is a project with a store of its own.
type workshop struct {
	testing.TB
	dir     string
	project *projectscan.Project
	ledger  *ledger.Ledger
}

// newWorkshop commits base, and then writes now over it. The text "gone" deletes a file.
func newWorkshop(t testing.TB, base, now testkit.Files) workshop {
	t.Helper()
	dir, state := t.TempDir(), t.TempDir()
	testkit.Write(t, dir, base)
	testkit.Git(t, dir, "init", "-q")
	testkit.Git(t, dir, "add", "-A")
	testkit.Git(t, dir, "commit", "-qm", "base")
	testkit.Write(t, dir, now)
	for name, text := range now {
		if text == "gone\n" {
			testkit.Must(t, os.Remove(filepath.Join(dir, name)))
		}
	}
	project, err := catalog.Scanner().Open(t.Context(), dir, "")
	testkit.Must(t, err)
	return workshop{t, dir, project, ledger.Open(history.Open(func(string) string { return state }, dir), project.Root())}
}

func fromArchive(t testing.TB, path string) workshop {
	t.Helper()
	base, now := testkit.Files{}, testkit.Files{}
	for _, file := range txtar.Parse([]byte(testkit.Read(t, path))).Files {
		if name, isNow := strings.CutPrefix(file.Name, "now/"); isNow {
			now[name] = string(file.Data)
		} else {
			base[name] = string(file.Data)
		}
	}
	return newWorkshop(t, base, now)
}

// seen is a site with neither half, beside the project as it is now.
func (w workshop) seen() checks.Observations {
	page := &probe.Response{URL: &url.URL{Scheme: "https", Host: "shop.example", Path: "/"}, Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}}
	var visits checks.Visits
	for _, as := range []checks.Identity{checks.AsCheck, checks.AsAnonymous, checks.AsChrome} {
		visits = append(visits, checks.Visit{Request: checks.Request{As: as, URL: page.URL}, Visit: probe.Visit{Response: page}})
	}
	visits[2].Page = &browser.Page{Document: page}
	return checks.Observations{Visits: visits, Project: new(w.project.Scan(w.Context()))}
}

func (w workshop) run(dry bool) *Run {
	return &Run{Project: w.project, Ledger: w.ledger, Version: "1.2.3", Dry: dry, Approve: func(report.Repair) bool { return true }}
}

func (w workshop) mend(dry bool) []report.Repair {
	run := w.run(dry)
	run.Mend(w.Context(), w.seen(), checks.Selection{})
	return run.Repairs()
}

func (w workshop) files() testkit.Files {
	files := testkit.Files{}
	testkit.Must(w, fs.WalkDir(os.DirFS(w.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".git":
			return fs.SkipDir
		case entry.Type().IsRegular():
			files[name] = testkit.Read(w, w.dir, name)
		}
		return err
	}))
	return files
}
