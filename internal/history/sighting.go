package history

import (
	"fmt"
	"slices"
	"time"

	"botscent/report"
)

// everyPage is the source of a crawl that left no page out.
const everyPage report.Source = "every-page"

// A sighting is what one run saw of one check, or of one guarded path. What a run did not test has none.
type sighting struct {
	ID    report.ID `json:"id"`
	Guard string    `json:"guard,omitempty"`
	// Pages are the paths of a crawl that were seen alike. Anything else has one page, without a name.
	Pages []string `json:"pages"`
	// Marks are the problems, worst first, or else the one outcome.
	Marks []mark `json:"marks"`
	// masked marks an outcome that a warm cache gives whether or not there is a fault behind it.
	masked bool
	run
}

// run is when a sighting was made, and with what.
type run struct {
	RanAt   time.Time       `json:"ran_at"`
	Head    string          `json:"head,omitempty"`
	Sources []report.Source `json:"sources,omitempty"`
	Guarded bool            `json:"guarded,omitempty"`
}

// mark is a finding without its words.
type mark struct {
	Outcome     report.Outcome  `json:"outcome"`
	Code        report.Code     `json:"code,omitempty"`
	Subject     string          `json:"subject,omitempty"`
	Needs       []report.Source `json:"needs,omitempty"`
	Required    bool            `json:"required,omitempty"`
	Accepted    bool            `json:"accepted,omitempty"`
	AsksNothing bool            `json:"asks_nothing,omitempty"`
}

func markOf(f report.Finding) mark {
	return mark{f.Outcome, f.Code, f.Subject, f.Basis.Needs, f.Required, f.Accepted, f.AsksNothing}
}

// seen is the outcome without what --require made of it.
func (m mark) seen() report.Outcome {
	switch {
	case m.Code == report.RequiredNotTested:
		return report.Skipped
	case m.Required:
		return report.Unknown
	default:
		return m.Outcome
	}
}

func (m mark) isProblem() bool { return m.seen() == report.Fail || m.seen() == report.Unknown }

// isFailure leaves out what was accepted, and what only --require made fail.
func (m mark) isFailure() bool { return m.seen() == report.Fail && !m.Accepted }

func isWholeCrawl(r report.Result) bool { return r.IsCrawl() && !r.CutShort && !r.Narrowed }

func runOf(r report.Result) run {
	sources := slices.Clip(r.Sources)
	if isWholeCrawl(r) {
		sources = append(sources, everyPage)
	}
	return run{r.RanAt, r.Head, sources, len(r.Check(report.Adapters).Subjects) > 0}
}

// sightingsOf returns all that a result tested.
func sightingsOf(r report.Result) []sighting {
	if r.IsCrawl() {
		return append(ofPages(r), ofAdapters(r)...)
	}
	return append(ofChecks(r), ofAdapters(r)...)
}

// wasTested tells a check that had nothing to test from one that an earlier check kept from running. Adapters has sightings of its own.
func (s *sighting) wasTested(outcomeOf func(report.ID) report.Outcome) bool {
	stopped := func(by report.ID) bool { return s.ID != by && outcomeOf(by) != "" && outcomeOf(by) != report.Pass }
	switch {
	case s.ID == report.Adapters:
		return false
	case s.Marks[0].seen() == report.Skipped:
		return !stopped(report.Reachable) && (!s.ID.IsOfBrowser() || !stopped(report.PageScript))
	default:
		return s.ID != report.Stack || !stopped(report.Reachable)
	}
}

// warmCacheGives reports whether a check has this outcome whenever a stored copy answers in the site's place.
func warmCacheGives(id report.ID, outcome report.Outcome) bool {
	return outcome == report.Pass && (id == report.Person || id == report.Cache) || outcome == report.Skipped && (id == report.Entry || id == report.NoStore)
}

func ofChecks(r report.Result) (sightings []sighting) {
	by := runOf(r)
	for _, check := range r.Checks {
		seen := sighting{ID: check.ID, Pages: []string{""}, masked: !r.Evidence.LeakTested && warmCacheGives(check.ID, check.Outcome), run: by}
		for _, finding := range check.Lines() {
			seen.Marks = append(seen.Marks, markOf(finding))
		}
		if !check.Untested && seen.wasTested(func(id report.ID) report.Outcome { return r.Check(id).Outcome }) {
			sightings = append(sightings, seen)
		}
	}
	return sightings
}

// ofAdapters has a sighting of the project and one of each guard. Neither belongs to a page of a crawl.
func ofAdapters(r report.Result) (sightings []sighting) {
	by, problems := runOf(r), map[string][]mark{}
	guards := append([]string{""}, r.Check(report.Adapters).Subjects...)
	for _, problem := range r.AllProblems() {
		if own, guard := markOf(problem.Finding), report.SitePath(problem.Subject); problem.ID == report.Adapters && own.isProblem() {
			if guard == "" && isWholeCrawl(r) && len(problem.Pages) < len(r.Pages) { // a matcher is judged against the paths that were found
				own.Needs = append(slices.Clip(own.Needs), everyPage)
			}
			guards, problems[guard] = append(guards, guard), append(problems[guard], own)
		}
	}
	slices.Sort(guards)
	for _, guard := range slices.Compact(guards) {
		marks := problems[guard]
		switch {
		case marks != nil:
		case guard != "":
			marks = []mark{{Outcome: report.Pass, Subject: guard}}
		case slices.Contains(r.Sources, report.FromProject) && r.Check(report.Adapters).Outcome != "":
			marks = []mark{{Outcome: report.Pass, Needs: []report.Source{report.FromProject}}}
		default:
			continue
		}
		sightings = append(sightings, sighting{ID: report.Adapters, Guard: guard, Pages: []string{""}, Marks: marks, run: by})
	}
	return sightings
}

// ofPages judges one of each group of pages that have the same outcomes and problems: thousands have a handful between them.
func ofPages(r report.Result) (sightings []sighting) {
	problems := map[string][]int{}
	for i, problem := range r.Problems {
		for _, page := range problem.Pages {
			problems[page] = append(problems[page], i)
		}
	}
	var profile []byte
	groups := report.Groups(r.Pages, func(page report.CrawledPage) string {
		profile = fmt.Append(profile[:0], problems[page.URL])
		for _, id := range report.IDs() {
			profile = append(append(profile, ' '), page.Outcomes[id]...)
		}
		return string(profile)
	})
	places := map[string]int{}
	for _, id := range report.IDs() {
		for _, alike := range groups {
			seen, tested := ofPage(r, alike[0], id, problems[alike[0].URL])
			if !tested {
				continue
			}
			key := fmt.Sprint(id, seen.Marks, seen.masked)
			if _, known := places[key]; !known {
				places[key], sightings = len(sightings), append(sightings, seen)
			}
			shared := &sightings[places[key]]
			shared.Pages = slices.Grow(shared.Pages, len(alike))
			for _, page := range alike {
				shared.Pages = append(shared.Pages, report.PathOf(page.URL))
			}
		}
	}
	return sightings
}

// ofPage takes the places of the page's problems.
func ofPage(crawl report.Result, page report.CrawledPage, id report.ID, problems []int) (seen sighting, tested bool) {
	outcome := page.Outcomes[id]
	// A crawl's evidence is that of one page only, so this one's outcomes count too.
	leakTested := crawl.Evidence.LeakTested || page.Outcomes[report.ServerHalf] == report.Pass && page.Outcomes[report.Cache] == report.Pass
	seen = sighting{ID: id, masked: warmCacheGives(id, outcome) && !leakTested, run: runOf(crawl)}
	for _, i := range problems {
		if problem := crawl.Problems[i]; problem.ID == id {
			seen.Marks = append(seen.Marks, markOf(problem.Finding))
		}
	}
	if whole := crawl.Check(id); seen.Marks == nil {
		if seen.Marks = []mark{{Outcome: outcome}}; whole.Outcome == outcome {
			seen.Marks[0].Needs = whole.Basis.Needs
		}
	}
	first := seen.Marks[0].seen()
	untested := outcome == "" || first != report.Pass && first != report.Fail && slices.Contains(crawl.Untested, id)
	return seen, !untested && seen.wasTested(func(id report.ID) report.Outcome { return page.Outcomes[id] })
}

// latest is a new result, for looking up what it says of a page.
type latest struct {
	// sightings and urls are by path.
	sightings map[string][]*sighting
	urls      map[string]string
	// gone has the paths that a crawl asked for, and that are no page any more.
	gone map[string]bool
}

func latestOf(r report.Result) latest {
	now, sightings := latest{make(map[string][]*sighting, len(r.Pages)), pathsOf(r.Pages), map[string]bool{}}, sightingsOf(r)
	if isWholeCrawl(r) { // it also answers for an earlier problem whose pages are not known
		sightings = append(sightings, ofChecks(r)...)
	}
	for i, seen := range sightings {
		for _, page := range seen.Pages {
			now.sightings[page] = append(now.sightings[page], &sightings[i])
		}
	}
	for _, left := range r.LeftOut {
		now.gone[report.PathOf(left.URL)] = slices.Contains([]report.Omission{report.NotFound, report.Redirects, report.LeadsToOtherSite, report.NotHTML}, left.Reason)
	}
	return now
}

// again returns the sighting of an earlier one's check and guard on this page, or nil if that was not tested.
func (now latest) again(earlier *sighting, page string) *sighting {
	if at := slices.IndexFunc(now.sightings[page], earlier.isOfSame); at >= 0 {
		return now.sightings[page][at]
	}
	return nil
}

// split returns an earlier sighting's pages, by the sighting that each has now.
func (now latest) split(earlier *sighting) [][]string {
	return report.Groups(earlier.Pages, func(page string) *sighting { return now.again(earlier, page) })
}

func (s *sighting) isOfSame(other *sighting) bool { return s.ID == other.ID && s.Guard == other.Guard }

// couldSee reports whether this run had what it takes to come to another run's mark.
func (s *sighting) couldSee(other mark) bool {
	if s.masked && other.seen() == report.Fail {
		return false
	}
	if s.Marks[0].Outcome == report.Pass && (other.Code == report.EntryStripped || other.Code == report.AgentHeadersDropped) {
		return true // it takes the origin to say why an entry is missing, but not to see that it is back
	}
	return !slices.ContainsFunc(other.Needs, func(need report.Source) bool { return !slices.Contains(s.Sources, need) })
}
