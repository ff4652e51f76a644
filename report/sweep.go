package report

import "time"

// Site is one entry of a sweep. A paused site has the verdict NotGraded and no checks.
type Site struct {
	// Name is cleaned text, unique in its list.
	Name string
	Result
}

// Sweep is one run against a list of sites, in the list's order.
type Sweep struct {
	Version  string
	Sites    []Site
	RanAt    time.Time
	Duration time.Duration
	Exit     ExitCode
}

// JudgeSites gives a sweep's exit code: that of its worst site.
func JudgeSites(sites []Site) ExitCode {
	sweep := Sweep{Sites: sites}
	switch {
	case sweep.Count(Broken) > 0:
		return ExitFailed
	case sweep.Count(Unverified) > 0:
		return ExitUnverified
	default:
		return ExitOK
	}
}

// Count returns how many sites have this verdict.
func (s Sweep) Count(verdict Verdict) int {
	count := 0
	for _, site := range s.Sites {
		if site.Verdict == verdict {
			count++
		}
	}
	return count
}

// Graded returns how many sites are not paused.
func (s Sweep) Graded() int { return len(s.Sites) - s.Count(NotGraded) }
