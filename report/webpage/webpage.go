// Package webpage writes a result as one HTML file that loads nothing, for a reader who need not know how Botscent works.
//
// webpage.go puts a page together for the template, page.html. Its parts are the opening (opening.go), the
// cards of problems (problems.go), the grid (grid.go) and the picture (way.go); plain.go has the reader's words
// for our terms. folder.go reads back what a sweep's folder of pages needs in order to stay true.
package webpage

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"sync"
	"time"

	"botscent/report"
	"botscent/report/words"
)

// Mark is near the start of every page, and tells one from a file of the user's.
const Mark = `<meta name="generator" content="botscent">`

// Bounds that keep a page usable at the limits of a crawl and of a sweep.
const (
	maxRuns     = 30
	maxLeftOut  = 200
	maxPictures = 200
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) }, "ids": report.IDs, "when": report.When,
		"mark": markOf, "tone": toneOf, "name": checkName, "test": testName, "verdict": verdictName, "readable": readable, "path": readablePath,
		"visit": words.Visit, "answer": words.Answer, "outcome": words.Outcome, "diagnostics": words.Diagnostics,
		"explain": words.Explain, "blockLabel": words.BlockLabel, "repairState": words.RepairState, "realTime": words.RealTime,
	}).Parse(layout))
})

// page is all that the template shows. Its texts are cleaned, and the template escapes them.
type page struct {
	Title, Subject, Footer string
	opening
	First *step
	// Compared says that there was an earlier run, even if Changes is empty.
	Compared bool
	Changes  []string
	Runs     []report.Run
	Grid     *grid
	Way      *way
	Cards    []card
	Sites    []sitePicture
	Notes    []string
	// Result is nil in a sweep, and Kept is set in its index only.
	Result      *report.Result
	LeftOut     []report.LeftOut
	MoreLeftOut int
	Kept        string
}

type sitePicture struct {
	Anchor, Name string
	opening
	Way *way
}

func footer(ranAt time.Time, version string) string {
	return fmt.Sprintf("Checked on %s by botscent %s.", report.When(ranAt), version)
}

func ofResult(title, subject string, r report.Result) page {
	now, shown := report.Run{RanAt: r.RanAt, Verdict: r.Verdict}, min(len(r.LeftOut), maxLeftOut)
	p := page{
		Title: cmp.Or(title, "Botscent check"), Subject: cmp.Or(subject, "The project alone"), Footer: footer(r.RanAt, r.Version),
		opening: openingOf(r), Compared: !r.ComparedWith.IsZero(), Changes: words.Changes(r.Changes, plainChange),
		Way: wayOf(r), Cards: cardsOf(r.AllProblems(), nil), Notes: r.Notes, Result: &r, LeftOut: r.LeftOut[:shown], MoreLeftOut: len(r.LeftOut) - shown,
	}
	p.First = firstStep(p.Cards, r.Remedies)
	if len(r.History) > 0 && r.Verdict != "" {
		p.Runs = append(slices.Clone(r.History[max(len(r.History)-maxRuns+1, 0):]), now)
	}
	if r.IsCrawl() {
		p.Grid = sectionGrid(r)
	}
	return p
}

func (p page) write(w io.Writer) error { return templates().Execute(w, p) }

// Result writes the page of a check or of a crawl.
func Result(w io.Writer, result report.Result) error {
	p := ofResult("", result.URL, result)
	if result.IsCrawl() {
		p.Title, p.Footer = p.Title+" of a whole site", p.Footer+" "+words.Effort(result.Crawled)
	}
	return p.write(w)
}

// Site writes the page of one site of a sweep, which belongs in the file that FileOf names. It names no other site.
func Site(w io.Writer, title string, site report.Site) error {
	return ofResult(title, nameOf(site), site.Result).write(w)
}

func nameOf(site report.Site) string {
	if site.Name == site.URL {
		return site.URL
	}
	return site.Name + " (" + site.URL + ")"
}

// Sweep writes the one page of a sweep.
func Sweep(w io.Writer, sweep report.Sweep) error {
	var pictures []sitePicture
	links := map[string]string{}
	for _, site := range worstFirst(sweep.Sites) {
		if slices.ContainsFunc(site.AllProblems(), hasCard) && len(pictures) < maxPictures {
			anchor := fmt.Sprint("site-", len(pictures)+1)
			pictures, links[site.Name] = append(pictures, sitePicture{anchor, nameOf(site), openingOf(site.Result), wayOf(site.Result)}), "#"+anchor
		}
	}
	p := ofSweep(sweep, links)
	p.Sites = pictures
	return p.write(w)
}

// Index writes the page of a sweep that leads to a page for each site.
func Index(w io.Writer, sweep report.Sweep) error {
	links := map[string]string{}
	for _, site := range sweep.Sites {
		links[site.Name] = FileOf(site.Name)
	}
	p := ofSweep(sweep, links)
	p.Kept = pack(sweep)
	return p.write(w)
}

// ofSweep takes where each site's name leads.
func ofSweep(sweep report.Sweep, links map[string]string) page {
	problems := sweep.Problems()
	p := page{
		Title: cmp.Or(sweep.Title, "Botscent check of several sites"), Subject: report.Plural(len(sweep.Sites), "site"),
		Footer: footer(sweep.RanAt, sweep.Version), opening: openingOfSweep(sweep, problems), Cards: cardsOf(problems, links),
		Compared: slices.ContainsFunc(sweep.Sites, func(site report.Site) bool { return !site.ComparedWith.IsZero() }),
		Changes:  words.Changes(sweep.Changes, plainChange), Notes: words.SiteNotes(sweep.Sites),
	}
	p.First, p.Grid = firstStep(p.Cards, nil), siteGrid(sweep, problems, links)
	return p
}

func worstFirst(sites []report.Site) []report.Site {
	ranks := map[string]int{}
	for _, site := range sites {
		ranks[site.Name] = slices.Index([]report.Outcome{report.Fail, report.Unknown, report.Skipped, report.Pass}, openingOf(site.Result).Tone)
		if problems := site.ProblemChecks(); len(problems) > 0 && problems[0].HarmsPeople {
			ranks[site.Name] = -1
		} else if site.Verdict == report.NotGraded {
			ranks[site.Name] = math.MaxInt16
		}
	}
	return slices.SortedStableFunc(slices.Values(sites), func(a, b report.Site) int { return ranks[a.Name] - ranks[b.Name] })
}
