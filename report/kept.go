package report

import (
	"encoding/json"
	"slices"
	"time"
)

// maxKept has room for a run with each flag that tests further.
const maxKept = 5

// Comparable is a document that can be set beside an earlier one.
type Comparable interface {
	Result | Crawl
	ForStore() json.RawMessage
	survey() survey
}

// Kept is a run before the last, with the checks that no later run tested as far.
type Kept[Document any] struct {
	Checks   []ID     `json:"checks"`
	Document Document `json:"document"`
}

// timeline is the runs of one key, newest first.
type timeline []survey

func timelineOf[Document Comparable](last Document, kept []Kept[Document]) timeline {
	runs := timeline{last.survey()}
	for _, run := range kept {
		part := run.Document.survey()
		part.speaksFor = run.Checks
		runs = append(runs, part)
	}
	return runs
}

// stands reports whether run i is still the last word on a check.
func (t timeline) stands(i int, at pageCheck) bool {
	return t[i].covers(at.id) && !slices.ContainsFunc(t[:i], func(later survey) bool { return later.covers(at.id) && !t[i].beyond(later, at) })
}

// change sets a check of a new run beside the last run that tested it as far.
func (t timeline) change(now survey, at pageCheck) (Change, bool) {
	for i, earlier := range t {
		if !t.stands(i, at) || now.beyond(earlier, at) {
			continue
		}
		if earlier.beyond(now, at) {
			break
		}
		change, changed := now.check(at).since(earlier.check(at))
		if i > 0 {
			change.Since = earlier.ranAt
		}
		return change, changed
	}
	return Change{}, false
}

// libraryChange looks back to the last run that saw a version, which takes a browser.
func (t timeline) libraryChange(now survey) (Change, bool) {
	at := slices.IndexFunc(t, func(run survey) bool { return run.library != "" })
	if at < 0 || now.library == "" || now.library == t[at].library {
		return Change{}, false
	}
	change := Change{ID: Library, From: t[at].library, To: now.library}
	if at > 0 {
		change.Since = t[at].ranAt
	}
	return change, true
}

// StillKept returns which of the last run and those kept before it say something that a new run does not.
func StillKept[Document Comparable](now, last Document, kept []Kept[Document]) (still []Kept[Document]) {
	all := append([]Kept[Document]{{IDs(), last}}, kept...)
	runs := timelineOf(now, all)
	for i, run := range all {
		run.Checks = slices.DeleteFunc(slices.Clone(run.Checks), func(id ID) bool {
			return !slices.ContainsFunc(runs[i+1].paths, func(path string) bool { return runs.stands(i+1, pageCheck{path, id}) })
		})
		if len(run.Checks) > 0 && len(still) < maxKept {
			still = append(still, run)
		}
	}
	return still
}

// StandingFailure is a failure of an earlier run, in a check that no later run tested as far.
type StandingFailure struct {
	ID    ID        `json:"id"`
	Code  Code      `json:"code,omitempty"`
	RanAt time.Time `json:"ran_at"`
	Head  string    `json:"head,omitempty"`
	Stale bool      `json:"stale"`
}

// StandingFailures returns those that the last run does not have itself. It leaves out what only --require made fail.
func StandingFailures[Document Comparable](last Document, kept []Kept[Document]) (failures []StandingFailure) {
	runs := timelineOf(last, kept)
	for i, run := range kept {
		earlier := runs[i+1]
		for _, id := range run.Checks {
			for _, path := range earlier.paths {
				at := pageCheck{path, id}
				for _, finding := range earlier.check(at).Findings {
					failure := StandingFailure{ID: id, Code: finding.Code, RanAt: earlier.ranAt, Head: earlier.head}
					if seen := finding.withoutRequire(); finding.Fails() && seen.outcome == Fail && !slices.Contains(failures, failure) &&
						runs.stands(i+1, at) && !slices.Contains(runs[0].check(at).marks(), seen) {
						failures = append(failures, failure)
					}
				}
			}
		}
	}
	return failures
}
