package report

import (
	"fmt"
	"slices"
)

// Crawl is one run against the pages of a site. Each check of its Result is the worst over the pages, and says
// where; its visits and evidence are those of one page with the worst problem, or else of the start page.
type Crawl struct {
	Result
	// Summary takes the place of the Result's in the JSON.
	Summary CrawlSummary `json:"summary"`
}

// Crawled is the part of a result that only a crawl has.
type Crawled struct {
	// Problems has each once, worst first.
	Problems []Problem     `json:"problems,omitzero"`
	Pages    []CrawledPage `json:"pages,omitzero"`
	LeftOut  []LeftOut     `json:"left_out,omitzero"`
	// Untested are the checks that a flag left out on some page.
	Untested []ID `json:"untested,omitempty"`
	// CutShort says that pages may have been missed, and Narrowed that the user chose some by their paths or their sitemap.
	CutShort bool `json:"cut_short,omitempty"`
	Narrowed bool `json:"narrowed,omitempty"`
}

// IsCrawl reports whether the result is that of a whole site.
func (c Crawled) IsCrawl() bool { return c.Pages != nil }

// CrawledPage is one page that was checked.
type CrawledPage struct {
	URL string `json:"url" clean:"page"`
	// Kind is equal for the pages that one visit of Chrome stands for, and 0 for a page that was not reached.
	Kind    int     `json:"kind"`
	Verdict Verdict `json:"verdict"`
	// Browser says that Chrome opened this very page.
	Browser bool `json:"browser"`
	// Outcomes may be shared with other pages: do not change it.
	Outcomes map[ID]Outcome `json:"outcomes"`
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

func (Omission) isOurWord() {}

// LeftOut is a URL that was found and is no page of the site.
type LeftOut struct {
	URL    string   `json:"url" clean:"page"`
	Reason Omission `json:"reason"`
	To     string   `json:"to,omitempty" clean:"2000"`
}

// CrawlSummary counts the pages by verdict, and what it took to check them.
type CrawlSummary struct {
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

// Concluded returns the crawl with all that follows from its pages and problems. lines has a line of each
// check for each outcome that is no problem.
func (c Crawl) Concluded(lines []Check) Crawl {
	c.Pages, c.Problems = append([]CrawledPage{}, c.Pages...), append([]Problem{}, c.Problems...)
	c.LeftOut, c.Notes = append([]LeftOut{}, c.LeftOut...), append([]string{}, c.Notes...)
	verdicts := func(verdict Verdict) int {
		return Count(c.Pages, func(p CrawledPage) bool { return p.Verdict == verdict })
	}
	summary := &c.Summary
	summary.Total, summary.Installed, summary.Broken, summary.Unverified = len(c.Pages), verdicts(Installed), verdicts(Broken), verdicts(Unverified)
	summary.Opened = Count(c.Pages, func(p CrawledPage) bool { return p.Browser })
	all := make([]string, len(c.Pages))
	for i, page := range c.Pages {
		all[i] = page.URL
	}
	for i := range c.Problems {
		problem := &c.Problems[i]
		problem.Basis.Visits = nil // the crawl lists those of one page only
		problem.Where = Where(problem.Pages, all)
		problem.Uneven = slices.Contains(HalfIDs(), problem.ID) && c.PagesWith(problem.ID, Pass) > 0
		problem.AsksNothing = problem.AsksNothing && !problem.Uneven
	}
	sortProblems(c.Problems)
	c.Result.Summary.Duration, c.CutShort = summary.Duration, !summary.Complete
	c.Result = c.Result.Concluded(WholeInstall, c.worstChecks(lines))
	switch {
	case summary.Broken > 0:
		c.Verdict = Broken
	case summary.Unverified > 0 || summary.Total == 0 || !summary.Complete && !summary.Sampled:
		c.Verdict = Unverified
	default:
		c.Verdict = Installed
	}
	c.Exit = c.Verdict.Exit()
	return c
}

// PagesWith counts the pages on which a check has this outcome.
func (c Crawled) PagesWith(id ID, outcome Outcome) int {
	return Count(c.Pages, func(p CrawledPage) bool { return p.Outcomes[id] == outcome })
}

func (c Crawl) worstChecks(lines []Check) []Check {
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
