package history

import (
	"slices"
	"strconv"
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

// wasTested tells a check that had nothing to test from one that a flag or an earlier check kept from running.
func wasTested(id report.ID, first mark, untested bool, outcomeOf func(report.ID) report.Outcome) bool {
	stopped := func(by report.ID) bool { return id != by && outcomeOf(by) != "" && outcomeOf(by) != report.Pass }
	switch {
	case untested:
		return false
	case first.seen() == report.Skipped:
		return !stopped(report.Reachable) && (!id.IsOfBrowser() || !stopped(report.PageScript))
	default:
		return id != report.Stack || !stopped(report.Reachable)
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
		if check.ID != report.Adapters && wasTested(check.ID, seen.Marks[0], check.Untested, func(id report.ID) report.Outcome { return r.Check(id).Outcome }) {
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

// leakTestedOn also goes by the page's outcomes, since a crawl's evidence is that of one page only.
func leakTestedOn(page report.CrawledPage, crawl report.Result) bool {
	return crawl.Evidence.LeakTested || page.Outcomes[report.ServerHalf] == report.Pass && page.Outcomes[report.Cache] == report.Pass
}

func ofPages(r report.Result) (sightings []sighting) {
	by, problems := runOf(r), map[topic][]int{}
	for i, problem := range r.Problems {
		for _, page := range problem.Pages {
			at := topic{id: problem.ID, page: report.PathOf(page)}
			problems[at] = append(problems[at], i)
		}
	}
	for _, id := range slices.DeleteFunc(report.IDs(), func(id report.ID) bool { return id == report.Adapters }) {
		places, whole := map[string]int{}, r.Check(id)
		for _, page := range r.Pages {
			path, outcome := report.PathOf(page.URL), page.Outcomes[id]
			masked := warmCacheGives(id, outcome) && !leakTestedOn(page, r)
			alike, marks := string(outcome)+strconv.FormatBool(masked), []mark(nil)
			for _, i := range problems[topic{id: id, page: path}] {
				alike, marks = alike+" "+strconv.Itoa(i), append(marks, markOf(r.Problems[i].Finding))
			}
			if marks == nil {
				if marks = []mark{{Outcome: outcome}}; whole.Outcome == outcome {
					marks[0].Needs = whole.Basis.Needs
				}
			}
			untested := outcome == "" || marks[0].seen() != report.Pass && marks[0].seen() != report.Fail && slices.Contains(r.Untested, id)
			if !wasTested(id, marks[0], untested, func(id report.ID) report.Outcome { return page.Outcomes[id] }) {
				continue
			}
			if _, known := places[alike]; !known {
				places[alike], sightings = len(sightings), append(sightings, sighting{ID: id, Marks: marks, masked: masked, run: by})
			}
			sightings[places[alike]].Pages = append(sightings[places[alike]].Pages, path)
		}
	}
	return sightings
}

// topic is what two runs must both have tested in order to be compared.
type topic struct {
	id          report.ID
	page, guard string
}

// latest is a new result, for looking up what it says of a topic.
type latest struct {
	of map[topic]*sighting
	// gone has the paths that a crawl asked for, and that are no page any more.
	gone map[string]bool
	// urls has those of its pages, by path.
	urls map[string]string
}

func latestOf(r report.Result) latest {
	now, sightings := latest{map[topic]*sighting{}, map[string]bool{}, pathsOf(r.Pages)}, sightingsOf(r)
	if isWholeCrawl(r) { // it also answers for an earlier problem whose pages are not known
		sightings = append(sightings, ofChecks(r)...)
	}
	for i, seen := range sightings {
		for _, page := range seen.Pages {
			now.of[topic{seen.ID, page, seen.Guard}] = &sightings[i]
		}
	}
	for _, left := range r.LeftOut {
		now.gone[report.PathOf(left.URL)] = slices.Contains([]report.Omission{report.NotFound, report.Redirects, report.LeadsToOtherSite, report.NotHTML}, left.Reason)
	}
	return now
}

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
