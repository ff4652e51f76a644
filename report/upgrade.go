package report

import (
	"fmt"
	"slices"
	"strings"
)

// upgrade refuses what no release wrote, and gives a result what its format did not say.
func (r *Result) upgrade() error {
	if r.Version == "" || r.URL == "" && r.Verdict != "" || r.Checks == nil ||
		!slices.Contains([]Verdict{"", Installed, Broken, Unverified, NotGraded}, r.Verdict) {
		return errNoResult
	}
	for i, check := range r.Checks {
		if !slices.Contains(IDs(), check.ID) || !slices.Contains([]Outcome{Pass, Fail, Unknown, Skipped}, check.Outcome) {
			return fmt.Errorf("its check number %d has no known id and outcome", i+1)
		}
		if r.Format == 0 { // the first release did not say so, but gave a way to test only what it had left out
			check.Untested = check.Code == RequiredNotTested || (check.Outcome == Skipped && check.Fix.Text != "")
			r.Checks[i].Finding = check.Finding
		}
		if len(check.Findings) == 0 && check.IsProblem() {
			r.Checks[i].Findings = []Finding{check.Finding}
		}
	}
	if r.Format < Format {
		r.Sources = r.sourcesOfFormatTwo()
		r.eachFinding(r.upgradeFinding)
	}
	r.eachFinding(func(_ ID, f *Finding) {
		if f.FixBlocks != nil {
			f.Fix.Blocks = f.FixBlocks
		}
	})
	for i, fix := range r.Fixes {
		if own := r.Check(fix.ID).Fix; own.String() == fix.Fix.String() {
			r.Fixes[i].Fix = own
		}
	}
	r.Format = Format
	return nil
}

func (r *Result) eachFinding(change func(ID, *Finding)) {
	for i, check := range r.Checks {
		change(check.ID, &r.Checks[i].Finding)
		for j := range check.Findings {
			change(check.ID, &check.Findings[j])
		}
	}
	for i, problem := range r.Problems {
		change(problem.ID, &r.Problems[i].Finding)
	}
}

func (e Evidence) hasVisit(visitor Visitor, target Target, entries int) bool {
	return slices.ContainsFunc(e.Visits, func(v EvidenceVisit) bool {
		return v.Visitor == visitor && v.Target == target && len(v.Entries) >= entries
	})
}

func (r Result) sourcesOfFormatTwo() (sources []Source) {
	var asked Asked
	if r.Evidence.Asked != nil {
		asked = *r.Evidence.Asked
	}
	adapters := r.Check(Adapters)
	for source, had := range map[Source]bool{
		FromUnusedURL: r.Evidence.hasVisit(AsOwn, AtUnused, 0),
		FromOrigin:    asked.Origin || r.Evidence.hasVisit(AsOwn, AtOrigin, 0),
		FromBrowser:   r.Evidence.Browser != "" || r.Check(PageScript).Outcome == Pass,
		FromProject:   r.Head != "" || r.Evidence.Adapters != nil || asked.Guarded == 0 && adapters.Outcome != "" && adapters.Outcome != Skipped,
		FromExpect:    asked.Expect,
		FromEndsAt:    asked.EndsAt,
	} {
		if had {
			sources = append(sources, source)
		}
	}
	slices.Sort(sources)
	return sources
}

// upgradeFinding reads from its code and its words what a finding of format 2 or older has no field for.
func (r *Result) upgradeFinding(id ID, f *Finding) {
	f.Required = f.Required || f.Code != RequiredNotTested && strings.HasSuffix(f.Observed, " (required)")
	f.Subject = f.File
	var needs Source
	switch {
	case f.Code == GuardOpen || f.Code == GuardUntested:
		_, said, _ := strings.Cut(f.Observed, "a signed-out person gets ")
		if f.Code == GuardUntested {
			said = f.Observed
		}
		path, _, _ := strings.Cut(said, " ")
		f.Subject = strings.TrimRight(path, ":,")
	case id == Adapters || id == Stack && f.Outcome == Pass:
		needs = FromProject
	case id.IsOfBrowser() && (id != Script || f.Code == ScriptNotLoaded):
		needs = FromBrowser
	case f.Code == EntryStripped || id == Cache && f.Outcome == Unknown:
		needs = FromOrigin
	case f.Code == EndsElsewhere:
		needs = FromEndsAt
	case strings.HasPrefix(string(f.Code), "expected-text-"):
		needs = FromExpect
	case (id == Person || id == Cache) && f.Outcome == Fail && !r.Evidence.hasVisit(AsPerson, AtPage, 1),
		(id == ServerHalf || id == Entry || id == NoStore) && r.Evidence.hasVisit(AsOwn, AtUnused, 1) && !r.Evidence.hasVisit(AsOwn, AtPage, 1):
		needs = FromUnusedURL
	}
	if slices.Contains(r.Sources, needs) {
		f.Basis.Needs = []Source{needs}
	}
}
