package crawl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"botscent/internal/base/redact"
	"botscent/internal/checks"
	"botscent/internal/run"
	"botscent/report"
)

// tally keeps what is left of each page once it is judged. The pages share their lines, so a page costs a few pointers.
type tally struct {
	selection   checks.Selection
	acceptances []checks.Acceptance

	mu       sync.Mutex
	pages    []tallied
	lines    map[string]*line
	problems map[report.Code]bool
	// opened has the lines of the page that stands for each kind.
	opened  map[kind][]*line
	leftOut []report.LeftOut
	notes   []string
	// evidence is the start page's, and sources are those of all the pages.
	evidence pageEvidence
	sources  map[report.Source]bool
}

// pageEvidence is what a result shows of how one page answered.
type pageEvidence struct {
	report.Evidence
	Visits []report.Visit
}

type tallied struct {
	url                string
	kind               *kind
	opened, awaitsKind bool
	lines              []*line
}

// line is a check's result in the words of the first page that has it, by URL.
type line struct {
	number int
	report.Check
	page     string
	evidence pageEvidence
}

func newTally(job run.Job, began time.Time) *tally {
	return &tally{
		selection: job.Selection(began), acceptances: job.Accept,
		lines: map[string]*line{}, problems: map[report.Code]bool{}, opened: map[kind][]*line{}, sources: map[report.Source]bool{},
	}
}

func (t *tally) note(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.notes = append(t.notes, text)
}

func (t *tally) leaveOut(left report.LeftOut) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.leftOut = append(t.leftOut, left)
}

func (t *tally) add(p *page, secrets func() *redact.Secrets) Progress {
	decided, gathered := checks.Judge(p.seen, t.selection)
	visits, sources := p.seen.Record()
	evidence := pageEvidence{gathered, visits}
	secrets = sync.OnceValue(secrets)
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, source := range sources {
		t.sources[source] = true
	}
	judged := tallied{url: p.shown, kind: p.kind, opened: p.opened, awaitsKind: p.awaitsKind}
	for _, check := range decided {
		if p.awaitsKind && checks.ObserverOf(check.ID) == checks.ByBrowser {
			check = checks.NotOpened(check.ID)
		}
		var key string
		for _, finding := range check.Lines() {
			if key += fmt.Sprintln(check.ID, finding.Outcome, finding.Code, finding.Subject, finding.Untested); finding.IsProblem() {
				t.problems[finding.Code] = true
			}
		}
		shared := t.lines[key]
		if shared == nil {
			shared = &line{number: len(t.lines)}
			t.lines[key] = shared
		}
		if shared.page == "" || p.shown < shared.page {
			*shared = line{shared.number, report.Clean(check, secrets()), p.shown, report.Clean(evidence, secrets())}
		}
		judged.lines = append(judged.lines, shared)
	}
	if p.opened && t.opened[*p.kind] == nil {
		t.opened[*p.kind] = judged.lines
	}
	if p.isStart {
		t.evidence = report.Clean(evidence, secrets())
	}
	t.pages = append(t.pages, judged)
	return Progress{Done: len(t.pages), Problems: len(t.problems)}
}

// linesOf gives a page the browser's checks of its kind.
func (t *tally) linesOf(page tallied) []*line {
	if page.awaitsKind && t.opened[*page.kind] != nil {
		for i, own := range page.lines {
			if checks.ObserverOf(own.ID) == checks.ByBrowser {
				page.lines[i] = t.opened[*page.kind][i]
			}
		}
	}
	return page.lines
}

// listEachOnce sorts the URLs. Of those that differ only in a query that is not shown, it keeps the worst page.
func (t *tally) listEachOnce() {
	rank := func(page tallied) int {
		return slices.Index([]report.Verdict{report.Broken, report.Unverified, report.Installed}, pageOf(t.linesOf(page)).Verdict)
	}
	slices.SortStableFunc(t.pages, func(a, b tallied) int {
		if a.url == b.url {
			return rank(a) - rank(b)
		}
		return strings.Compare(a.url, b.url)
	})
	t.pages = slices.CompactFunc(t.pages, func(a, b tallied) bool { return a.url == b.url })
	slices.SortFunc(t.leftOut, func(a, b report.LeftOut) int { return strings.Compare(a.URL, b.URL) })
	t.leftOut = slices.CompactFunc(t.leftOut, func(a, b report.LeftOut) bool { return a.URL == b.URL })
	t.leftOut = slices.DeleteFunc(t.leftOut, func(left report.LeftOut) bool {
		_, isPage := slices.BinarySearchFunc(t.pages, left.URL, func(page tallied, url string) int { return strings.Compare(page.url, url) })
		return isPage
	})
}

// conclude fills in a crawl. Each line was cleaned of its own page's secrets, and is now of the whole crawl's.
func (t *tally) conclude(crawl report.Crawl, secrets *redact.Secrets) report.Crawl {
	t.listEachOnce()
	crawl.LeftOut, crawl.Notes = t.leftOut, t.notes
	crawl, t.evidence = report.Clean(crawl, secrets), report.Clean(t.evidence, secrets)
	for _, line := range t.lines {
		line.Check, line.evidence = report.Clean(line.Check, secrets), report.Clean(line.evidence, secrets)
	}

	numbers, used := map[kind]int{}, map[*line]bool{}
	alike, problems := map[string]report.CrawledPage{}, report.Grouping{}
	var shown []*line
	for _, page := range t.pages {
		lines := t.linesOf(page)
		key := keyOf(lines)
		if _, known := alike[key]; !known {
			alike[key] = pageOf(lines)
		}
		result := alike[key]
		result.URL, result.Browser = report.Clean(report.CrawledPage{URL: page.url}, secrets).URL, page.opened
		if page.kind != nil {
			numbers[*page.kind] = cmp.Or(numbers[*page.kind], len(numbers)+1)
			result.Kind = numbers[*page.kind]
		}
		crawl.Pages = append(crawl.Pages, result)
		for _, line := range lines {
			if !used[line] {
				used[line], shown = true, append(shown, line)
			}
			for _, finding := range line.Findings {
				if problem := problems.Of(line.ID, finding); len(problem.Pages) == 0 || problem.Pages[len(problem.Pages)-1] != result.URL {
					problem.Pages = append(problem.Pages, result.URL)
				}
			}
		}
	}
	crawl.Problems, crawl.Summary.Kinds = problems.Problems, len(numbers)
	return t.finish(crawl, shown)
}

func keyOf(lines []*line) string {
	var key strings.Builder
	for _, line := range lines {
		key.WriteString(strconv.Itoa(line.number) + " ")
	}
	return key.String()
}

func pageOf(lines []*line) report.CrawledPage {
	page, decided := report.CrawledPage{Outcomes: map[report.ID]report.Outcome{}}, make([]report.Check, len(lines))
	for i, line := range lines {
		decided[i], page.Outcomes[line.ID] = line.Check, line.Outcome
	}
	page.Verdict = report.Result{}.Concluded(report.WholeInstall, decided).Verdict
	return page
}

func (t *tally) finish(crawl report.Crawl, shown []*line) report.Crawl {
	var decided []report.Check
	untested := map[report.ID]bool{}
	for _, line := range shown {
		if decided = append(decided, line.Check); line.Untested {
			untested[line.ID] = true
		}
		if told := line.evidence.Diagnostics; told != nil {
			crawl.Library = cmp.Or(crawl.Library, told.Version)
		}
	}
	crawl.Untested, crawl.Sources = slices.Sorted(maps.Keys(untested)), slices.Sorted(maps.Keys(t.sources))
	crawl.Notes = append(crawl.Notes, checks.AcceptanceNotes(t.acceptances, decided, crawl.RanAt)...)
	crawl = crawl.Concluded(decided)
	evidence := t.evidence
	if len(crawl.Problems) > 0 {
		worst := crawl.Problems[0]
		if at := slices.IndexFunc(shown, func(l *line) bool { return l.ID == worst.ID && l.Code == worst.Code }); at >= 0 {
			evidence = shown[at].evidence
		}
	}
	crawl.Evidence, crawl.Visits = evidence.Evidence, evidence.Visits
	crawl.Evidence.Platform = run.Platform
	return crawl
}
