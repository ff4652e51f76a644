// Package webpage writes a result as one HTML file that loads nothing, for a reader who need not know how Botscent works.
package webpage

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"botscent/report"
	"botscent/report/words"
)

// Mark is near the start of every page, and tells one from a file of the user's.
const Mark = `<meta name="generator" content="botscent">`

// Bounds that keep a page usable at the limits of a crawl and of a sweep.
const (
	maxSections    = 40
	maxPagesListed = 50
	// maxOpenRows of a grid show at once, and maxDetailed sites get their problems in full.
	maxOpenRows = 25
	maxDetailed = 200
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) },
		"mark":  markOf, "when": report.When, "name": func(id report.ID) string { return plainChecks[id].name },
		"ids": report.IDs, "path": report.PathOf, "visit": words.Visit,
		"answer": words.Answer, "outcome": words.Outcome, "diagnostics": words.Diagnostics, "explain": words.Explain,
		"changes": func(changes []report.Change) []string { return words.Changes(changes, words.Change) },
	}).Parse(layout))
})

// page is all that the template shows. Its texts are cleaned, and the template escapes them.
type page struct {
	Title, Subject, Footer string
	Tone                   report.Outcome
	Headline, Summary      string
	Halves                 []half
	Past                   report.Past
	Runs                   []run
	First                  *problem
	Way                    *way
	Grid                   *grid
	Problems               []problem
	Sites                  []siteProblems
	Result                 *report.Result
	LeftOut                []report.LeftOut
	MoreLeftOut            int
	Notes                  []string
}

type run struct {
	report.Run
	Tone report.Outcome
}

func toneOf(verdict report.Verdict) report.Outcome {
	return cmp.Or(map[report.Verdict]report.Outcome{report.Installed: report.Pass, report.Broken: report.Fail, report.Unverified: report.Unknown}[verdict], report.Skipped)
}

// markOf gives each outcome a shape, so that colour is never the only sign.
func markOf(outcome report.Outcome) string {
	return cmp.Or(map[report.Outcome]string{report.Pass: "✓", report.Fail: "✕", report.Unknown: "?"}[outcome], "–")
}

func ofResult(title, subject string, result report.Result) page {
	p := page{
		Title: cmp.Or(title, "Botscent check"), Subject: cmp.Or(subject, "The project alone"), Tone: knownFaultsOf(result).tone(result.Verdict), Past: result.Past,
		Footer: fmt.Sprintf("Checked on %s by botscent %s.", report.When(result.RanAt), result.Version),
		Way:    wayOf(result), Result: &result, Notes: result.Notes, Problems: problemsOf("problem", result.Checks),
	}
	p.Headline, p.Summary = verdictWords(result)
	if result.Scope() == report.WholeInstall {
		p.Halves = halvesOf(result)
	}
	if len(result.History) > 0 && result.Verdict != "" {
		const maxRuns = 30
		for _, earlier := range append(slices.Clone(result.History[max(len(result.History)-maxRuns+1, 0):]), report.Run{RanAt: result.RanAt, Verdict: result.Verdict}) {
			p.Runs = append(p.Runs, run{earlier, toneOf(earlier.Verdict)})
		}
	}
	return p
}

func (p page) write(w io.Writer) error {
	if at := slices.IndexFunc(p.Problems, problem.needsAction); p.First == nil && at >= 0 {
		p.First = &p.Problems[at]
	}
	return templates().Execute(w, p)
}

// Check writes the page of one check.
func Check(w io.Writer, result report.Result) error { return ofResult("", result.URL, result).write(w) }

// Site writes the page of one site of a sweep. It names no other.
func Site(w io.Writer, title string, site report.Site) error {
	return ofResult(title, nameOf(site), site.Result).write(w)
}

func nameOf(site report.Site) string {
	if site.Name == site.URL {
		return site.URL
	}
	return site.Name + " (" + site.URL + ")"
}

// Crawl writes the page of a crawl.
func Crawl(w io.Writer, crawl report.Crawl) error {
	p := ofResult("Botscent check of a whole site", crawl.URL, crawl.Result)
	p.Headline, p.Summary = crawlWords(crawl)
	p.Halves, p.Grid, p.Problems = crawlHalves(crawl), sectionGrid(crawl), nil
	for i, found := range crawl.Problems {
		shown := problemOf(fmt.Sprint("problem-", i+1), found.ID, found.Finding)
		shown.Where, shown.Uneven = found.Extent(), words.Uneven(found)
		shown.Pages, shown.MorePages = found.Pages[:min(len(found.Pages), maxPagesListed)], max(len(found.Pages)-maxPagesListed, 0)
		if shown.deservesCard() {
			p.Problems = append(p.Problems, shown)
		}
	}
	p.LeftOut, p.MoreLeftOut = crawl.LeftOut[:min(len(crawl.LeftOut), maxPagesListed)], max(len(crawl.LeftOut)-maxPagesListed, 0)
	if p.Way != nil {
		p.Way.Caption = "This is one page of the site: one with the worst problem, if there is any."
	}
	p.Footer += " " + words.Effort(crawl)
	return p.write(w)
}

// siteProblems is one site on the page of a sweep.
type siteProblems struct {
	Anchor, Name string
	Tone         report.Outcome
	Problems     []problem
	Way          *way
}

// Sweep writes the page of a sweep. With apart, each site links to the page that FileOf names.
func Sweep(w io.Writer, sweep report.Sweep, apart bool) error {
	p := page{
		Title: cmp.Or(sweep.Title, "Botscent check of several sites"), Subject: report.Plural(len(sweep.Sites), "site"), Tone: knownFaultsOfSweep(sweep).tone(sweep.Verdict()),
		Past: report.Past{Changes: sweep.Changes}, Footer: fmt.Sprintf("Checked on %s by botscent %s.", report.When(sweep.RanAt), sweep.Version),
		Grid: &grid{Heading: "Every site", Noun: "Site"}, Halves: sweepCounts(sweep),
	}
	p.Headline, p.Summary = sweepWords(sweep)
	undetailed := 0
	for i, site := range worstFirst(sweep.Sites) {
		anchor := fmt.Sprint("site-", i+1)
		row, problems := siteRow(site), problemsOf(anchor, site.Checks)
		switch {
		case apart:
			row.Link = FileOf(site)
		case problems != nil && len(p.Sites) < maxDetailed:
			row.Link, p.Sites = "#"+anchor, append(p.Sites, siteProblems{anchor, nameOf(site), row.Tone, problems, wayOf(site.Result)})
		case problems != nil:
			undetailed++
		}
		if at := slices.IndexFunc(problems, problem.needsAction); p.First == nil && at >= 0 {
			p.First = new(problems[at])
			p.First.Where, p.First.Link = site.Name, row.Link
		}
		p.Grid.add(row)
	}
	if undetailed > 0 {
		p.Notes = []string{fmt.Sprintf("The problems of %s are in the grid only. Give --html a path that ends in / for a page for each site.", report.Plural(undetailed, "more site"))}
	}
	return p.write(w)
}

func worstFirst(sites []report.Site) []report.Site {
	rank := func(site report.Site) int {
		if problems := site.ProblemChecks(); len(problems) > 0 && problems[0].HarmsPeople {
			return -1
		}
		return slices.Index([]report.Verdict{report.Broken, report.Unverified, report.Installed, report.NotGraded}, site.Verdict)
	}
	return slices.SortedStableFunc(slices.Values(sites), func(a, b report.Site) int { return rank(a) - rank(b) })
}

// FileOf names a site's page the same in every run, and apart from every other site's on any file system.
func FileOf(site report.Site) string {
	const maxName = 50
	_, name, _ := strings.Cut(site.Name, "://")
	words := strings.FieldsFunc(strings.ToLower(cmp.Or(name, site.Name)), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	slug, sum := cmp.Or(strings.Join(words, "-"), "site"), sha256.Sum256([]byte(site.Name))
	return fmt.Sprintf("%s-%x.html", slug[:min(len(slug), maxName)], sum[:4])
}
