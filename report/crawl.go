package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Crawl is one run against the pages of a site.
type Crawl struct {
	Format  int       `json:"format"`
	Version string    `json:"check" clean:"public"`
	URL     string    `json:"url" clean:"2000"`
	Library string    `json:"library,omitempty"`
	Verdict Verdict   `json:"verdict"`
	RanAt   time.Time `json:"ran_at"`
	Head    string    `json:"head,omitempty" clean:"public"`
	// Checks has each check's worst line over the pages, which says where.
	Checks []Check `json:"checks"`
	// Problems has each once, worst first.
	Problems []Problem     `json:"problems"`
	Pages    []CrawledPage `json:"pages"`
	LeftOut  []LeftOut     `json:"left_out"`
	// Untested are the checks that a flag left out on some page.
	Untested []ID         `json:"untested,omitempty"`
	Notes    []string     `json:"notes" clean:"800"`
	Summary  CrawlSummary `json:"summary"`
	// Evidence is that of one page with the worst problem, or else of the start page.
	Evidence Evidence `json:"evidence,omitzero"`
	Past
	Report string   `json:"report,omitempty" clean:"drop"`
	Exit   ExitCode `json:"exit"`
}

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

// Problem is a finding with all the pages that have it. Its words are those for the first.
type Problem struct {
	ID ID `json:"id"`
	Finding
	// Where is the shortest description of Pages.
	Where string   `json:"where" clean:"page"`
	Pages []string `json:"pages" clean:"page" items:"all"`
	// Uneven marks a half that these pages lack and others have.
	Uneven bool `json:"uneven,omitempty"`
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
	c.Format, c.RanAt = Format, Timestamp(c.RanAt)
	c.Pages, c.Problems = append([]CrawledPage{}, c.Pages...), append([]Problem{}, c.Problems...)
	c.LeftOut, c.Notes = append([]LeftOut{}, c.LeftOut...), append([]string{}, c.Notes...)
	verdicts := func(verdict Verdict) int {
		return count(c.Pages, func(p CrawledPage) bool { return p.Verdict == verdict })
	}
	summary := &c.Summary
	summary.Total, summary.Installed, summary.Broken, summary.Unverified = len(c.Pages), verdicts(Installed), verdicts(Broken), verdicts(Unverified)
	summary.Opened = count(c.Pages, func(p CrawledPage) bool { return p.Browser })
	switch {
	case summary.Broken > 0:
		c.Verdict = Broken
	case summary.Unverified > 0 || summary.Total == 0 || !summary.Complete && !summary.Sampled:
		c.Verdict = Unverified
	default:
		c.Verdict = Installed
	}
	all := make([]string, len(c.Pages))
	for i, page := range c.Pages {
		all[i] = page.URL
	}
	for i := range c.Problems {
		problem := &c.Problems[i]
		problem.Where = Where(problem.Pages, all)
		problem.Uneven = (problem.ID == ServerHalf || problem.ID == PageScript) && c.PagesWith(problem.ID, Pass) > 0
	}
	slices.SortStableFunc(c.Problems, func(a, b Problem) int {
		return cmp.Or(WorstFirst(a.Finding, b.Finding), b.unevenness()-a.unevenness(), inOrder(Check{ID: a.ID}, Check{ID: b.ID}), len(b.Pages)-len(a.Pages))
	})
	c.Checks, c.Exit = c.worstChecks(lines), c.Verdict.Exit()
	return c
}

func (p Problem) unevenness() int {
	if p.Uneven {
		return 1
	}
	return 0
}

// PagesWith counts the pages on which a check has this outcome.
func (c Crawl) PagesWith(id ID, outcome Outcome) int {
	return count(c.Pages, func(p CrawledPage) bool { return p.Outcomes[id] == outcome })
}

// Located returns the problem's finding, saying where.
func (p Problem) Located() Finding {
	p.Observed = p.Extent() + ": " + p.Observed
	return p.Finding
}

// Extent is where the problem is, with the count.
func (p Problem) Extent() string {
	switch {
	case len(p.Pages) == 1:
		return p.Where
	case p.Where == everyPage:
		return "all " + Plural(len(p.Pages), "page")
	default:
		return p.Where + ", " + Plural(len(p.Pages), "page")
	}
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
				line.Observed = fmt.Sprintf("%d of %s: %s", c.PagesWith(id, outcome), Plural(len(c.Pages), "page"), line.Observed)
				findings = append(findings, line)
			}
		}
		if findings != nil {
			checks = append(checks, NewCheck(id, findings...))
		}
	}
	return checks
}

// AsResult returns the crawl as fourteen checks, for the formats that have a case or a row for each.
func (c Crawl) AsResult() Result {
	result := Result{Version: c.Version, URL: c.URL, Library: c.Library, RanAt: c.RanAt, Head: c.Head, Evidence: c.Evidence, Past: c.Past, CutShort: !c.Summary.Complete}
	if result.Summary.Duration = c.Summary.Duration; len(c.Notes) > 0 {
		result.Notes = c.Notes
	}
	result = result.Concluded(WholeInstall, c.Checks)
	result.Verdict, result.Exit = c.Verdict, c.Exit
	return result
}

// ForStore returns the JSON to save, without what can be made again.
func (c Crawl) ForStore() json.RawMessage {
	c.Report, c.History, c.Changes = "", nil, nil
	data, _ := json.Marshal(c) // a crawl has nothing that cannot be encoded
	return data
}

// ReadCrawl reads the JSON of a crawl.
func ReadCrawl(data []byte) (Crawl, error) {
	crawl, err := read[Crawl](data, "the result of a crawl")
	if err == nil && (crawl.Version == "" || crawl.Pages == nil || !slices.Contains([]Verdict{Installed, Broken, Unverified}, crawl.Verdict)) {
		return Crawl{}, errors.New("it is not the result of a crawl")
	}
	for i := range crawl.Problems {
		crawl.Problems[i].markRequired()
	}
	return crawl, err
}
