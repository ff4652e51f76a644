package crawl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"botscent/internal/base/redact"
	"botscent/internal/checks"
	"botscent/internal/run"
	"botscent/report"
)

// tally keeps what is left of each page once it is judged. Pages that found the same share a sample, so each costs little.
type tally struct {
	selection checks.Selection

	mu      sync.Mutex
	pages   []tallied
	samples map[sampleKey]*sample
	// opened has the sample of the page that stands for each kind.
	opened   map[kind]*sample
	start    sample
	problems map[report.Code]bool
	leftOut  []report.LeftOut
	notes    []string
}

type tallied struct {
	url    string
	kind   *kind
	opened bool
	*sample
}

// sampleKey is equal for pages whose checks found the same. awaits is the kind whose visit by Chrome stands for them, if one does.
type sampleKey struct {
	findings string
	awaits   kind
}

// sample is the result of the first of its pages, by URL. report.Clean reaches the exported fields.
type sample struct {
	Checks   []report.Check
	Evidence report.Evidence
	Visits   []report.Visit
	page     string
	sources  []report.Source
	// borrows says that the browser's checks are those of another page.
	borrows bool
	// result has the verdict and the outcomes, once the crawl has ended.
	result report.CrawledPage
}

func newTally(selection checks.Selection) *tally {
	return &tally{selection: selection, samples: map[sampleKey]*sample{}, opened: map[kind]*sample{}, problems: map[report.Code]bool{}}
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

// add asks for the page's secrets only if its words are kept.
func (t *tally) add(p *page, secrets func() *redact.Secrets) Progress {
	decided, evidence := checks.Judge(p.seen, t.selection)
	t.mu.Lock()
	defer t.mu.Unlock()
	var key sampleKey
	var findings []byte
	for i, check := range decided {
		if p.awaitsKind && checks.ObserverOf(check.ID) == checks.ByBrowser {
			decided[i], key.awaits = checks.NotOpened(check.ID), *p.kind
		}
		for _, finding := range decided[i].Lines() {
			if findings = fmt.Appendln(findings, check.ID, finding.Outcome, finding.Code, finding.Subject, finding.Untested); finding.IsProblem() {
				t.problems[finding.Code] = true
			}
		}
	}
	key.findings = string(findings)
	own := func() sample {
		visits, sources := p.seen.Record()
		return report.Clean(sample{Checks: decided, Evidence: evidence, Visits: visits, page: p.shown, sources: sources, borrows: p.awaitsKind}, secrets())
	}
	switch shared := t.samples[key]; {
	case shared == nil:
		t.samples[key] = new(own())
	case p.shown < shared.page:
		*shared = own()
	}
	if p.isStart {
		t.start = own()
	}
	if p.opened {
		t.opened[*p.kind] = cmp.Or(t.opened[*p.kind], t.samples[key])
	}
	t.pages = append(t.pages, tallied{p.shown, p.kind, p.opened, t.samples[key]})
	return Progress{Done: len(t.pages), Problems: len(t.problems)}
}

// settle gives each sample the browser's checks of its kind, and its verdict. It was cleaned of its own page's
// secrets, and is now of the whole crawl's.
func (t *tally) settle(secrets *redact.Secrets) {
	t.start = report.Clean(t.start, secrets)
	for key, shared := range t.samples {
		decided, outcomes := slices.Clone(shared.Checks), map[report.ID]report.Outcome{}
		for i, check := range decided {
			if opened := t.opened[key.awaits]; opened != nil && checks.ObserverOf(check.ID) == checks.ByBrowser {
				decided[i] = opened.Checks[i]
			}
			outcomes[check.ID] = decided[i].Outcome
		}
		shared.Checks = decided
		shared.result = report.CrawledPage{Verdict: report.Result{}.Concluded(report.WholeInstall, decided).Verdict, Outcomes: outcomes}
		*shared = report.Clean(*shared, secrets)
	}
}

// listEachOnce sorts the URLs. Of those that differ only in a query that is not shown, it keeps the worst page.
func (t *tally) listEachOnce() {
	rank := func(page tallied) int {
		return slices.Index([]report.Verdict{report.Broken, report.Unverified, report.Installed}, page.result.Verdict)
	}
	slices.SortStableFunc(t.pages, func(a, b tallied) int { return cmp.Or(strings.Compare(a.url, b.url), rank(a)-rank(b)) })
	t.pages = slices.CompactFunc(t.pages, func(a, b tallied) bool { return a.url == b.url })
	slices.SortFunc(t.leftOut, func(a, b report.LeftOut) int { return strings.Compare(a.URL, b.URL) })
	t.leftOut = slices.CompactFunc(t.leftOut, func(a, b report.LeftOut) bool { return a.URL == b.URL })
	t.leftOut = slices.DeleteFunc(t.leftOut, func(left report.LeftOut) bool {
		_, isPage := slices.BinarySearchFunc(t.pages, left.URL, func(page tallied, url string) int { return strings.Compare(page.url, url) })
		return isPage
	})
}

// conclude fills in a crawl.
func (t *tally) conclude(crawl report.Result, acceptances []checks.Acceptance, secrets *redact.Secrets) report.Result {
	t.settle(secrets)
	t.listEachOnce()
	crawl.LeftOut, crawl.Notes = t.leftOut, t.notes
	crawl = report.Clean(crawl, secrets)
	samples := t.listPages(&crawl, secrets)

	var decided []report.Check
	untested := map[report.ID]bool{}
	for _, shared := range samples {
		decided, crawl.Sources = append(decided, shared.Checks...), append(crawl.Sources, shared.sources...)
		if told := shared.Evidence.Diagnostics; told != nil {
			crawl.Library = cmp.Or(crawl.Library, told.Version)
		}
	}
	for _, check := range decided {
		if check.Untested {
			untested[check.ID] = true
		}
	}
	crawl.Untested = slices.Sorted(maps.Keys(untested))
	crawl.Sources = slices.Compact(slices.Sorted(slices.Values(append(crawl.Sources, t.start.sources...))))
	crawl.Notes = append(crawl.Notes, checks.AcceptanceNotes(acceptances, decided, crawl.RanAt)...)
	crawl = crawl.ConcludedCrawl(decided)
	shown := t.witness(crawl.Problems, samples)
	crawl.Evidence, crawl.Visits = shown.Evidence, shown.Visits
	crawl.Evidence.Platform = run.Platform
	return crawl
}

// listPages gives a crawl its pages and their problems. It returns the samples in the order of their pages.
func (t *tally) listPages(crawl *report.Result, secrets *redact.Secrets) (samples []*sample) {
	numbers, listed, problems := map[kind]int{}, map[*sample]bool{}, report.Grouping{}
	for _, page := range t.pages {
		result := page.result
		result.URL, result.Browser = report.Clean(report.CrawledPage{URL: page.url}, secrets).URL, page.opened
		if page.kind != nil {
			numbers[*page.kind] = cmp.Or(numbers[*page.kind], len(numbers)+1)
			result.Kind = numbers[*page.kind]
		}
		crawl.Pages = append(crawl.Pages, result)
		if !listed[page.sample] {
			listed[page.sample], samples = true, append(samples, page.sample)
		}
		for _, check := range page.Checks {
			for _, finding := range check.Findings {
				if problem := problems.Of(check.ID, finding); len(problem.Pages) == 0 || problem.Pages[len(problem.Pages)-1] != result.URL {
					problem.Pages = append(problem.Pages, result.URL)
				}
			}
		}
	}
	crawl.Problems, crawl.Coverage.Kinds = problems.Problems, len(numbers)
	return samples
}

// witness returns the first sample whose own visits show the worst problem, or else the start page's.
func (t *tally) witness(problems []report.Problem, samples []*sample) sample {
	if len(problems) == 0 {
		return t.start
	}
	worst := problems[0]
	for _, shared := range samples {
		isOwn := !shared.borrows || checks.ObserverOf(worst.ID) != checks.ByBrowser
		if isOwn && slices.ContainsFunc(shared.Checks, func(check report.Check) bool { return check.ID == worst.ID && check.Code == worst.Code }) {
			return *shared
		}
	}
	return t.start
}
