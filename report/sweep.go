package report

import "time"

// Site is one entry of a sweep. A paused site has the verdict NotGraded and no checks.
type Site struct {
	// Name is cleaned text, unique in its list.
	Name string `json:"name"`
	Result
}

// Sweep is one run against a list of sites, in the list's order.
type Sweep struct {
	Format  int    `json:"format"`
	Version string `json:"check" clean:"public"`
	// Title is the list's own, if it has one.
	Title   string       `json:"title,omitempty"`
	RanAt   time.Time    `json:"ran_at"`
	Sites   []Site       `json:"sites"`
	Summary SweepSummary `json:"summary"`
	// Changes has those of all the sites.
	Changes []Change `json:"changes,omitempty"`
	Exit    ExitCode `json:"exit"`
}

// SweepSummary counts the sites by verdict.
type SweepSummary struct {
	Total      int     `json:"total"`
	Installed  int     `json:"installed"`
	Broken     int     `json:"broken"`
	Unverified int     `json:"unverified"`
	NotGraded  int     `json:"not_graded"`
	Duration   Seconds `json:"duration_s"`
}

// Concluded returns the sweep with these sites, their counts and changes, and the exit code of the worst.
func (s Sweep) Concluded(sites []Site) Sweep {
	s.Format, s.RanAt, s.Sites = Format, Timestamp(s.RanAt), sites
	s.Summary = SweepSummary{len(sites), s.Count(Installed), s.Count(Broken), s.Count(Unverified), s.Count(NotGraded), s.Summary.Duration}
	s.Changes = nil
	for _, site := range sites {
		for _, change := range site.Changes {
			change.Site = site.Name
			s.Changes = append(s.Changes, change)
		}
	}
	s.Exit = s.Verdict().Exit()
	return s
}

// Verdict returns that of the worst site.
func (s Sweep) Verdict() Verdict { return worstVerdict(s.Count) }

// Count returns how many sites have this verdict.
func (s Sweep) Count(verdict Verdict) int {
	return Count(s.Sites, func(site Site) bool { return site.Verdict == verdict })
}

// Graded returns how many sites are not paused.
func (s Sweep) Graded() int { return len(s.Sites) - s.Count(NotGraded) }
