package history

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"botscent/report"
)

// DefaultMaxAge is how long a result is fresh.
const DefaultMaxAge = 24 * time.Hour

// shortCommit is how many digits of a commit id people read.
const shortCommit = 7

// Present is what a saved result is held against.
type Present struct {
	Time   time.Time
	MaxAge time.Duration
	// Head is the project's commit, or "" if it has none.
	Head string
	// Listed returns a list's sites that are not paused, by their Entry. It is nil for a list that cannot be read.
	Listed func(list string) map[string]ListedSite
}

// ListedSite is a site as its list has it now.
type ListedSite struct {
	Name       string
	HasProject bool
}

// Status returns the saved results, and names the files that cannot be trusted.
func (s *Store) Status(now Present) (status report.Status) {
	records, unreadable := s.records()
	for _, record := range s.stillListed(now.withoutLeftovers(records), now) {
		last := record.Last
		saved := report.SavedResult{
			Key: record.Key, Verdict: last.Verdict, RanAt: last.RanAt, Head: last.Head, CutShort: last.CutShort,
			StaleReason: now.staleness(runOf(last)), Standing: record.Kept.standing(now), History: record.History,
		}
		saved.Name = cmp.Or(record.Listing.Name, record.Name)
		saved.Stale = saved.StaleReason != ""
		if slices.ContainsFunc(saved.Standing, func(failure report.StandingFailure) bool { return !failure.Stale }) {
			saved.Verdict = report.Broken
		}
		status.Results = append(status.Results, saved)
	}
	for _, err := range unreadable {
		status.Unreadable = append(status.Unreadable, err.Error())
	}
	return status
}

// withoutLeftovers leaves out the sites that left their list under the first format, which did not record lists.
// Such a result is stale, and was made in the same sweep as a run of a site that is listed now.
func (now Present) withoutLeftovers(records []Record) []Record {
	const sameSweep = 30 * time.Second
	listed := slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return r.Listing.Name == "" })
	return slices.DeleteFunc(records, func(old Record) bool {
		isBeside := func(run report.Run) bool { return run.RanAt.Sub(old.Last.RanAt).Abs() <= sameSweep }
		return old.Format == 1 && old.Kind == report.OfCheck && now.staleness(runOf(old.Last)) != "" &&
			slices.ContainsFunc(listed, func(r Record) bool { return slices.ContainsFunc(r.History, isBeside) })
	})
}

// stillListed leaves out the sites that were paused or have left their list or this project, and gives the others their present names.
func (s *Store) stillListed(records []Record, now Present) (counted []Record) {
	lists, places := map[string]map[string]ListedSite{"": nil}, map[Listing]int{}
	for _, record := range records {
		listing := &record.Listing
		if _, read := lists[listing.List]; !read {
			lists[listing.List] = now.Listed(listing.List)
		}
		sites := lists[listing.List]
		if sites == nil && listing.Paused {
			continue
		}
		if sites != nil {
			if listing.Name = sites[listing.Entry].Name; listing.Name == "" {
				continue
			}
			place := Listing{List: listing.List, Entry: listing.Entry}
			if at, twice := places[place]; twice { // it has gained or lost its credentials
				if record.IsNewerThan(counted[at]) {
					counted[at] = record
				}
				continue
			}
			places[place] = len(counted)
		}
		counted = append(counted, record)
	}
	return slices.DeleteFunc(counted, func(r Record) bool {
		site, isListed := lists[r.Listing.List][r.Listing.Entry]
		return isListed && now.staleness(runOf(r.Last)) != "" && s.HasMoved(r, site)
	})
}

// HasMoved reports whether a site that was checked with this project has lost it in its list, and has since been saved
// in another store. The list alone cannot tell, since a site without a project is saved wherever the sweep runs.
func (s *Store) HasMoved(record Record, site ListedSite) bool {
	if site.HasProject || !slices.Contains(record.Last.Sources, report.FromProject) {
		return false
	}
	key := record.Key
	for _, dir := range matching(filepath.Dir(s.dir), "*") {
		for _, key.Credentials = range []bool{false, true} {
			other, err := (&Store{dir: dir}).Load(key)
			if err == nil && dir != s.dir && other.Listing.List == record.Listing.List && other.IsNewerThan(record) {
				return true
			}
		}
	}
	return false
}

// staleness says why a run no longer counts, if it does not. One without the project, such as that of a listed site which names none, is of no commit.
func (now Present) staleness(earlier run) string {
	switch age := now.Time.Sub(earlier.RanAt); {
	case earlier.Head != now.Head && (earlier.Head != "" || slices.Contains(earlier.Sources, report.FromProject)):
		return fmt.Sprintf("HEAD has moved from %s to %s", commitWords(earlier.Head), commitWords(now.Head))
	case age > now.MaxAge:
		return fmt.Sprintf("it is %s old, more than --max-age", ageWords(age))
	case age < -time.Minute:
		return "it is dated in the future, so this machine's clock has changed"
	default:
		return ""
	}
}

func commitWords(id string) string {
	if id == "" {
		return "no commit"
	}
	return id[:min(len(id), shortCommit)]
}

func ageWords(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age >= 2*day:
		return report.Plural(int(age/day), "day")
	case age >= 2*time.Hour:
		return report.Plural(int(age/time.Hour), "hour")
	case age >= 2*time.Minute:
		return report.Plural(int(age/time.Minute), "minute")
	default:
		return report.Plural(int(age/time.Second), "second")
	}
}
