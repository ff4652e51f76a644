package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"botscent/internal/base/redact"
	"botscent/internal/cli/sitelist"
	"botscent/probe"
	"botscent/report"
	"botscent/report/webpage"
)

const indexPage = "index.html"

// sweepPages writes one page, or makes a folder match the list: a page for each site, an index after the pages
// that it links to, and no page of ours for a site that has left.
func (o *output) sweepPages(system System, swept report.Sweep) error {
	if !o.html.namesFolder() {
		return o.html.write(func(w io.Writer) error { return webpage.Sweep(w, swept) })
	}
	fresh, shown, wanted := byName(swept.Sites), map[string]report.Site{}, map[string]bool{}
	if len(swept.Sites) < len(o.listed) {
		shown = byName(readPage(o.html.inside(indexPage).path, webpage.SitesOfIndex))
	}
	sites := make([]report.Site, len(o.listed))
	for i, listed := range o.listed {
		name := webpage.FileOf(listed.Name)
		file, site := o.html.inside(name), fresh[listed.Name]
		file.options.OneOfMany = true
		renew := site.Name != ""
		if !renew {
			site, renew = notSwept(system, listed, shown[listed.Name], swept)
		}
		if sites[i], wanted[name] = site, true; renew || !file.wroteIt(file.path) {
			if err := file.write(func(w io.Writer) error { return webpage.Site(w, swept.Title, site) }); err != nil {
				return err
			}
		}
	}
	if err := o.html.inside(indexPage).write(func(w io.Writer) error { return webpage.Index(w, swept.Concluded(sites)) }); err != nil {
		return err
	}
	return o.removePagesBut(wanted)
}

// notSwept returns the row of a site that --site left out: the one that the index has, while the list agrees with it,
// or else the site's saved result.
func notSwept(system System, listed sitelist.Site, shown report.Site, swept report.Sweep) (site report.Site, renewPage bool) {
	blank, scope := report.Result{Version: swept.Version, URL: probe.Display(listed.URL), RanAt: swept.RanAt}, report.WholeInstall
	if listed.Paused {
		scope = report.Paused
	}
	if blank = report.Clean(blank.Concluded(scope, nil), &redact.Secrets{}); shown.URL == blank.URL && shown.Scope() == scope {
		return shown, false
	}
	if saved, found := savedResult(system, listed); found && !listed.Paused {
		return report.Site{Name: listed.Name, Result: saved}, true
	}
	return report.Site{Name: listed.Name, Result: blank}, listed.Paused || shown.Name != ""
}

func (o *output) removePagesBut(wanted map[string]bool) error {
	files, err := os.ReadDir(o.html.path)
	if err != nil {
		return o.html.refuse(err)
	}
	for _, file := range files {
		name, path := file.Name(), o.html.inside(file.Name()).path
		if wanted[name] || !strings.HasSuffix(name, ".html") || !file.Type().IsRegular() || !o.html.wroteIt(path) {
			continue
		}
		if readPage(path, func(content io.Reader) bool { return webpage.IsSitePage(name, content) }) {
			if err := os.Remove(path); err != nil {
				return fmt.Errorf("--html: the page of a site that has left the list is still there: remove it: %w", err)
			}
		}
	}
	return nil
}

// readPage gives nothing for a file that cannot be read.
func readPage[Found any](path string, read func(io.Reader) Found) (found Found) {
	file, err := os.Open(path)
	if err != nil {
		return found
	}
	defer file.Close()
	return read(file)
}

func byName(sites []report.Site) map[string]report.Site {
	named := make(map[string]report.Site, len(sites))
	for _, site := range sites {
		named[site.Name] = site
	}
	return named
}
