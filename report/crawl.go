package report

import (
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
)

// Crawled is the part of a result that only a crawl has. Each check of such a result is the worst over the pages, and
// says where; its visits and evidence are those of one page with the worst problem, or else of the start page.
type Crawled struct {
	// Problems has each once, worst first.
	Problems []Problem `json:"problems,omitzero"`
	Pages    `json:"pages,omitzero"`
	LeftOut  []LeftOut `json:"left_out,omitzero"`
	// Untested are the checks that a flag left out on some page.
	Untested []ID `json:"untested,omitempty"`
	// CutShort says that pages may have been missed, and Narrowed that the user chose some by their paths or their sitemap.
	CutShort bool `json:"cut_short,omitempty"`
	Narrowed bool `json:"narrowed,omitempty"`
	// Coverage is the summary in a crawl's own JSON. Neither a sweep's nor the store keeps it.
	Coverage Coverage `json:"-"`
}

// Pages are those of a crawl, or of one of its sections.
type Pages []CrawledPage

// IsCrawl reports whether the result is that of a whole site.
func (c Crawled) IsCrawl() bool { return c.Pages != nil }

// PagesWith counts the pages on which a check has this outcome.
func (p Pages) PagesWith(id ID, outcome Outcome) int {
	return Count(p, func(page CrawledPage) bool { return page.Outcomes[id] == outcome })
}

// PagesThatAre counts the pages with this verdict.
func (p Pages) PagesThatAre(verdict Verdict) int {
	return Count(p, func(page CrawledPage) bool { return page.Verdict == verdict })
}

// WorstVerdict returns that of the worst page.
func (p Pages) WorstVerdict() Verdict { return worstVerdict(p.PagesThatAre) }

// CrawledPage is one page that was checked.
type CrawledPage struct {
	URL string `json:"url" clean:"page"`
	// Kind is equal for the pages that one visit of Chrome stands for, and 0 for a page that was not reached.
	Kind    int     `json:"kind"`
	Verdict Verdict `json:"verdict"`
	// Browser says that Chrome opened this very page.
	Browser  bool     `json:"browser"`
	Outcomes Outcomes `json:"outcomes"`
}

// Outcomes are those of a page's checks. The pages that have the same ones share them: do not change them.
type Outcomes map[ID]Outcome

// decodedOutcomes has Outcomes by their JSON. Thousands of pages have a handful between them.
var decodedOutcomes sync.Map

// UnmarshalJSON decodes each text once.
func (o *Outcomes) UnmarshalJSON(text []byte) error {
	if known, found := decodedOutcomes.Load(string(text)); found {
		*o = known.(Outcomes)
		return nil
	}
	var decoded map[ID]Outcome
	if err := json.Unmarshal(text, &decoded); err != nil {
		return err
	}
	*o = decoded
	decodedOutcomes.Store(string(text), *o)
	return nil
}

// Omission is why a URL is not among the pages.
type Omission string

// The reasons.
const (
	NotFound         Omission = "not-found"
	SignInNeeded     Omission = "needs-sign-in"
	Rejected         Omission = "rejected"
	Redirects        Omission = "redirect"
	LeadsToOtherSite Omission = "other-site"
	NotHTML          Omission = "not-html"
)

// LeftOut is a URL that was found and is no page of the site.
type LeftOut struct {
	URL    string   `json:"url" clean:"page"`
	Reason Omission `json:"reason"`
	To     string   `json:"to,omitempty" clean:"2000"`
}

// Coverage counts the pages by verdict, and what it took to check them.
type Coverage struct {
	Total      int     `json:"total"`
	Installed  int     `json:"installed"`
	Broken     int     `json:"broken"`
	Unverified int     `json:"unverified"`
	Kinds      int     `json:"kinds"`
	Opened     int     `json:"opened"`
	Requests   int     `json:"requests"`
	Duration   Seconds `json:"duration_s"`
	// Complete is false when pages may have been missed. The crawl's notes say why, and how to go on.
	Complete bool `json:"complete"`
	// Sampled says that only a --max-pages which the user gave kept the crawl from being complete.
	Sampled bool `json:"sampled,omitempty"`
}

// ConcludedCrawl returns the crawl with all that follows from its pages and problems. lines has a line of each
// check for each outcome that is no problem.
func (r Result) ConcludedCrawl(lines []Check) Result {
	r.Pages, r.Problems = append(Pages{}, r.Pages...), append([]Problem{}, r.Problems...)
	r.LeftOut, r.Notes = append([]LeftOut{}, r.LeftOut...), append([]string{}, r.Notes...)
	r.Coverage.Total, r.Coverage.Installed = len(r.Pages), r.PagesThatAre(Installed)
	r.Coverage.Broken, r.Coverage.Unverified = r.PagesThatAre(Broken), r.PagesThatAre(Unverified)
	r.Coverage.Opened = Count(r.Pages, func(p CrawledPage) bool { return p.Browser })
	all := make([]string, len(r.Pages))
	for i, page := range r.Pages {
		all[i] = page.URL
	}
	for i := range r.Problems {
		problem := &r.Problems[i]
		problem.Basis.Visits = nil // the crawl lists those of one page only
		problem.Where = Where(problem.Pages, all)
		problem.Uneven = slices.Contains(HalfIDs(), problem.ID) && r.PagesWith(problem.ID, Pass) > 0
		problem.AsksNothing = problem.AsksNothing && !problem.Uneven
	}
	sortProblems(r.Problems)
	r.Summary.Duration, r.CutShort = r.Coverage.Duration, !r.Coverage.Complete
	return r.Concluded(WholeInstall, r.worstChecks(lines))
}

func (c Crawled) worstChecks(lines []Check) []Check {
	checks := []Check{}
	for _, id := range IDs() {
		var findings []Finding
		for _, problem := range c.Problems {
			if problem.ID == id {
				findings = append(findings, problem.Located())
			}
		}
		for _, outcome := range []Outcome{Pass, Skipped} {
			if at := slices.IndexFunc(lines, func(line Check) bool { return line.ID == id && line.Outcome == outcome }); at >= 0 {
				line := lines[at].Finding
				line.Basis.Visits = nil
				line.Observed = fmt.Sprintf("%d of %s: %s", c.PagesWith(id, outcome), Plural(len(c.Pages), "page"), line.Observed)
				findings = append(findings, line)
			}
		}
		if findings != nil {
			check := NewCheck(id, findings...)
			if at := slices.IndexFunc(lines, func(line Check) bool { return line.ID == id && line.Subjects != nil }); at >= 0 {
				check.Subjects = lines[at].Subjects
			}
			checks = append(checks, check)
		}
	}
	return checks
}
