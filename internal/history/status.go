package history

import (
	"errors"
	"fmt"
	"time"

	"botscent/report"
)

// shortCommit is how many digits of a commit id people read.
const shortCommit = 7

// Present is what a saved result is held against.
type Present struct {
	Time   time.Time
	MaxAge time.Duration
	// Head is the project's commit, or "" if it has none.
	Head string
}

// Status returns the saved results, and names the files that cannot be trusted.
func (s *Store) Status(now Present) (status report.Status) {
	records, unreadable := s.Records()
	for _, record := range records {
		saved, err := record.summary()
		if err != nil {
			unreadable = append(unreadable, &FileError{record.Path, err})
			continue
		}
		saved.StaleReason = now.staleness(saved.RanAt, saved.Head)
		saved.Stale = saved.StaleReason != ""
		for i, failure := range saved.Standing {
			if saved.Standing[i].Stale = now.staleness(failure.RanAt, failure.Head) != ""; !saved.Standing[i].Stale {
				saved.Verdict = report.Broken
			}
		}
		status.Results = append(status.Results, saved)
	}
	for _, err := range unreadable {
		status.Unreadable = append(status.Unreadable, err.Error())
	}
	return status
}

// summary reads the whole document, so that a damaged one never shows as good.
func (r Record) summary() (report.SavedResult, error) {
	saved := report.SavedResult{URL: r.URL, Kind: r.Kind, Credentials: r.Credentials, Name: r.Name, History: r.History}
	var (
		result report.Result
		err    error
	)
	if r.Kind == report.OfCrawl {
		var runs Runs[report.Crawl]
		runs, err = Decode(r, report.ReadCrawl)
		result, saved.Standing = runs.Last.Result, report.StandingFailures(runs.Last, runs.Kept)
	} else {
		var runs Runs[report.Result]
		runs, err = Decode(r, report.ReadResult)
		result, saved.Standing = runs.Last, report.StandingFailures(runs.Last, runs.Kept)
	}
	saved.Verdict, saved.RanAt, saved.Head, saved.CutShort = result.Verdict, result.RanAt, result.Head, result.CutShort
	if err == nil && saved.Verdict != r.History[len(r.History)-1].Verdict {
		err = errors.New("its verdict is not that of its last run")
	}
	return saved, err
}

func (now Present) staleness(ranAt time.Time, head string) string {
	switch age := now.Time.Sub(ranAt); {
	case head != now.Head:
		return fmt.Sprintf("HEAD has moved from %s to %s", commitWords(head), commitWords(now.Head))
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
