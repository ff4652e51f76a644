package report

import (
	"cmp"
	"slices"
)

// Problem is a finding with all the pages or sites that have it. Its words are those of the first.
type Problem struct {
	ID ID `json:"id"`
	Finding
	// Where is the shortest description of Pages, which a crawl has.
	Where string   `json:"where" clean:"page"`
	Pages []string `json:"pages" clean:"page" items:"all"`
	// Uneven marks a half that these pages lack and others have.
	Uneven bool `json:"uneven,omitempty"`
	// Sites has, in a sweep, each site's own words for it.
	Sites SiteProblems `json:"-"`
}

// SiteProblem is a problem as one site of a sweep has it.
type SiteProblem struct {
	Name, URL string
	Problem
}

// Grouping gathers the findings that are one problem: those of one check with the same outcome, code and subject.
type Grouping struct {
	Problems []Problem
	places   map[problemKey]int
}

type problemKey struct {
	id                 ID
	outcome            Outcome
	code               Code
	subject            string
	untested, accepted bool
}

// Of returns the problem that a finding belongs to, for the caller to add its page or site before the next call.
func (g *Grouping) Of(id ID, finding Finding) *Problem {
	key := problemKey{id, finding.Outcome, finding.Code, finding.Subject, finding.Untested, finding.Accepted}
	if _, known := g.places[key]; !known {
		if g.places == nil {
			g.places = map[problemKey]int{}
		}
		g.places[key], g.Problems = len(g.Problems), append(g.Problems, Problem{ID: id, Finding: finding})
	}
	return &g.Problems[g.places[key]]
}

// AllProblems returns every fail and unknown, worst first, the accepted ones too. A crawl's have their pages.
func (r Result) AllProblems() (problems []Problem) {
	if r.IsCrawl() {
		return r.Problems
	}
	for _, check := range r.Checks {
		for _, finding := range check.Findings {
			problems = append(problems, Problem{ID: check.ID, Finding: finding})
		}
	}
	sortProblems(problems)
	return problems
}

// Problems returns each problem of the sweep once, with its sites, worst first.
func (s Sweep) Problems() []Problem {
	var all Grouping
	for _, site := range s.Sites {
		for _, own := range site.AllProblems() {
			anywhere := own.Finding
			anywhere.Subject = "" // a path or a file means something only within its site
			shared := all.Of(own.ID, anywhere)
			shared.Sites = append(shared.Sites, SiteProblem{site.Name, site.URL, own})
		}
	}
	sortProblems(all.Problems)
	return all.Problems
}

// SiteProblems are the cases of one problem.
type SiteProblems []SiteProblem

// Cases returns the problem as each site of a sweep has it. Outside a sweep there is one case, without a name.
func (p Problem) Cases() SiteProblems {
	if p.Sites == nil {
		return SiteProblems{{Problem: p}}
	}
	return p.Sites
}

// Names names each site once.
func (s SiteProblems) Names() (names []string) {
	for _, site := range s {
		names = append(names, site.Name)
	}
	return slices.Compact(names)
}

func sortProblems(problems []Problem) {
	uneven := map[bool]int{true: 1}
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(WorstFirst(a.Finding, b.Finding), uneven[b.Uneven]-uneven[a.Uneven], inOrder(Check{ID: a.ID}, Check{ID: b.ID}),
			len(b.Pages)-len(a.Pages), len(b.Sites)-len(a.Sites))
	})
}

// Located returns the problem's finding, saying on which pages.
func (p Problem) Located() Finding {
	if p.Pages != nil {
		p.Observed = p.Extent() + ": " + p.Observed
	}
	return p.Finding
}

// Extent is where the problem is, with the count.
func (p Problem) Extent() string {
	switch {
	case len(p.Pages) == 1:
		return p.Where
	case p.Where == EveryPage:
		return "all " + Plural(len(p.Pages), "page")
	default:
		return p.Where + ", " + Plural(len(p.Pages), "page")
	}
}
