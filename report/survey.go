package report

import (
	"cmp"
	"slices"
	"time"
)

// survey is a result or a crawl, as far as two runs are compared.
type survey struct {
	ranAt         time.Time
	head, library string
	evidence      Evidence
	// paths are the pages. A result has one, without a name.
	paths []string
	// check gives the zero Check where there is none.
	check func(pageCheck) Check
	// speaksFor has the checks for which a run was kept; nil is all.
	speaksFor []ID
}

func (s survey) covers(id ID) bool { return s.speaksFor == nil || slices.Contains(s.speaksFor, id) }

type pageCheck struct {
	path string
	id   ID
}

func (r Result) survey() survey {
	return survey{r.RanAt, r.Head, r.Library, r.Evidence, []string{""}, func(at pageCheck) Check { return r.Check(at.id) }, nil}
}

func (c Crawl) survey() survey {
	s := survey{ranAt: c.RanAt, head: c.Head, library: c.Library, evidence: c.Evidence}
	outcomes, problems := map[string]map[ID]Outcome{}, map[pageCheck][]*Finding{}
	for _, page := range c.Pages {
		path := PathOf(page.URL)
		s.paths, outcomes[path] = append(s.paths, path), page.Outcomes
	}
	for i, problem := range c.Problems {
		for _, page := range problem.Pages {
			at := pageCheck{PathOf(page), problem.ID}
			problems[at] = append(problems[at], &c.Problems[i].Finding)
		}
	}
	s.check = func(at pageCheck) Check {
		outcome := outcomes[at.path][at.id]
		check := Check{ID: at.id, Finding: Finding{Outcome: outcome, Untested: outcome == Skipped && slices.Contains(c.Untested, at.id)}}
		for _, finding := range problems[at] {
			check.Findings = append(check.Findings, *finding)
			check.Finding = check.Findings[0]
		}
		return check
	}
	return s
}

// mark is a finding without its words, and without what --require and --accept made of it.
type mark struct {
	outcome Outcome
	code    Code
}

func (f Finding) withoutRequire() mark {
	switch {
	case f.Code == RequiredNotTested:
		return mark{outcome: Skipped}
	case f.Required:
		return mark{Unknown, f.Code}
	default:
		return mark{f.Outcome, f.Code}
	}
}

// marks are sorted, since an acceptance changes the order of the findings.
func (c Check) marks() (marks []mark) {
	for _, finding := range c.Lines() {
		marks = append(marks, finding.withoutRequire())
	}
	slices.SortFunc(marks, func(a, b mark) int { return cmp.Or(cmp.Compare(a.code, b.code), cmp.Compare(a.outcome, b.outcome)) })
	return slices.Compact(marks)
}

func (c Check) problems() []mark {
	return slices.DeleteFunc(c.marks(), func(m mark) bool { return m.code == "" })
}
