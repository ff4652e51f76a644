package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"botscent/internal/base/safefile"
	"botscent/internal/base/testkit"
	"botscent/internal/cli/sitelist"
	"botscent/report"
	"botscent/report/webpage"
)

// pagesWriter returns what writes the pages of so many sites into the folder.
func pagesWriter(t *testing.T, folder string, sites int) func() {
	out, swept := &output{}, report.Sweep{Version: Version}
	out.html = outputFile{flag: "html", path: folder + "/", mark: webpage.Mark, options: safefile.Options{Mode: 0o600}}
	for i := range sites {
		name := fmt.Sprint("site ", i)
		out.listed = append(out.listed, sitelist.Site{Name: name})
		swept.Sites = append(swept.Sites, report.Site{Name: name, Result: report.Result{URL: "https://shop.example/"}.Concluded(report.Paused, nil)})
	}
	return func() { testkit.Must(t, out.sweepPages(System{}, swept)) }
}

func TestAFolderOfPagesLosesTheDraftsOfAKilledRun(t *testing.T) {
	const draft = safefile.DraftPrefix + "A"
	folder := t.TempDir()
	testkit.Write(t, folder, testkit.Files{draft: "half a page"})
	pagesWriter(t, folder, 2)()
	if _, err := os.Stat(filepath.Join(folder, draft)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the draft is still there: %v", err)
	}
	if files, err := os.ReadDir(folder); len(files) != 3 {
		t.Errorf("got %v, %v; want two pages and the index", files, err)
	}
}

// Reading a folder allocates for each of its files, so the count shows how often it was read.
func TestAFolderOfPagesIsNotReadAgainForEachPage(t *testing.T) {
	const otherFiles, fewSites, moreSites = 500, 1, 10
	empty, full, files := t.TempDir(), t.TempDir(), testkit.Files{}
	for i := range otherFiles {
		files[fmt.Sprint(i, ".txt")] = ""
	}
	testkit.Write(t, full, files)
	costOfOtherFiles := func(sites int) float64 {
		return testing.AllocsPerRun(1, pagesWriter(t, full, sites)) - testing.AllocsPerRun(1, pagesWriter(t, empty, sites))
	}
	if few, more := costOfOtherFiles(fewSites), costOfOtherFiles(moreSites); more > 1.5*few {
		t.Errorf("the other files cost %.0f allocations with %d site, and %.0f with %d", few, fewSites, more, moreSites)
	}
}
