package history

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"botscent/report"
)

// Compare returns a result with what differs from the last one or, where that tested less, from those kept before it.
// Pages are matched by path, so the two may be of different hosts.
func Compare(result, last report.Result, kept Kept) report.Result {
	known := kept.with(last)
	result.ComparedWith, result.Changes = last.RanAt, append(redirectChanges(result, last), checkChanges(latestOf(result), known.Sightings)...)
	if from, to := last.FinalPath(), result.FinalPath(); from != "" && to != "" && from != to {
		result.Changes = append(result.Changes, report.Change{ID: report.FinalURL, From: from, To: to})
	}
	if known.Library != "" && result.Library != "" && known.Library != result.Library {
		result.Changes = append(result.Changes, report.Change{ID: report.Library, From: known.Library, To: result.Library, Since: known.LibraryAt})
	}
	for i, change := range result.Changes {
		if change.Since.Equal(last.RanAt) {
			result.Changes[i].Since = time.Time{}
		}
	}
	if now := (Present{Time: result.RanAt, MaxAge: DefaultMaxAge, Head: result.Head}); known.standing(now) != nil {
		result.Standing = slices.DeleteFunc(known.without(result).standing(now), func(f report.StandingFailure) bool { return f.Stale })
	}
	if missed := missedPages(result, last); len(missed) > 0 {
		result.Notes = append(slices.Clone(result.Notes),
			fmt.Sprintf("The earlier crawl was broken on %s that this one did not get to, such as %s.", report.Plural(len(missed), "page"), missed[0]))
	}
	return result
}

// checkChanges sets each new sighting beside the newest earlier one that it can be compared with, page by page. It uses now up.
func checkChanges(now latest, earlier []sighting) (changes []report.Change) {
	for _, before := range earlier {
		for _, pages := range now.split(&before) {
			again := now.again(&before, pages[0])
			if again == nil || !slices.ContainsFunc(before.Marks, again.couldSee) || !slices.ContainsFunc(again.Marks, before.couldSee) {
				continue
			}
			found := differences(&before, again)
			for _, page := range pages {
				now.sightings[page] = slices.DeleteFunc(now.sightings[page], before.isOfSame)
				for _, change := range found {
					change.Page = now.urls[page]
					changes = append(changes, change)
				}
			}
		}
	}
	order := report.IDs()
	slices.SortStableFunc(changes, func(a, b report.Change) int {
		return cmp.Or(slices.Index(order, report.ID(a.ID))-slices.Index(order, report.ID(b.ID)), cmp.Compare(a.Page, b.Page))
	})
	return changes
}

// differences has at most one change for each subject. It names the first code that came or went, since a
// subject's worst finding can stay while another changes.
func differences(before, now *sighting) (changes []report.Change) {
	for _, marks := range report.Groups(slices.Concat(before.Marks, now.Marks), func(m mark) string { return m.Subject }) {
		subject := marks[0].Subject
		from, gone := before.besides(now, subject)
		to, added := now.besides(before, subject)
		switch {
		case gone == nil && added == nil:
			continue
		case from.seen() == to.seen() && gone != nil && added != nil && !before.namesCausesLike(now.run):
			continue
		case before.Guarded != now.Guarded && subject != "" && from.seen() != report.Fail && to.seen() != report.Fail:
			continue // a guard that holds dispels a doubt about its file
		case from.Outcome == to.Outcome && from.Code == to.Code:
			from.Code, to.Code = cmp.Or(gone, &mark{}).Code, cmp.Or(added, &mark{}).Code
		}
		changes = append(changes, report.Change{
			ID: report.Changed(now.ID), Subject: subject, From: string(from.Outcome), To: string(to.Outcome), FromCode: from.Code, ToCode: to.Code, Since: before.RanAt,
		})
	}
	return changes
}

// besides returns how a subject stands in this sighting, and the first of its marks that the other lacks though it could have had it.
func (s *sighting) besides(other *sighting, subject string) (worst mark, extra *mark) {
	own := slices.DeleteFunc(slices.Clone(s.Marks), func(m mark) bool { return m.Subject != subject || !other.couldSee(m) })
	switch {
	case len(own) == 0 && subject == "": // its problems are all of files
		return mark{Outcome: s.Marks[0].Outcome}, nil
	case len(own) == 0:
		return mark{Outcome: report.Pass}, nil
	}
	// The passes of other subjects are not listed, so a pass is missing only beside a skipped check.
	lacks := func(m mark) bool { return !other.has(m) && (m.isProblem() || !other.Marks[0].isProblem()) }
	if at := slices.IndexFunc(own, lacks); at >= 0 {
		extra = &own[at]
	}
	return own[0], extra
}

// namesCausesLike reports whether two runs both had, or both lacked, each source that makes a cause more exact.
func (r run) namesCausesLike(other run) bool {
	return !slices.ContainsFunc([]report.Source{report.FromProject, report.FromOrigin, report.FromUnusedURL, report.FromServerLog}, func(source report.Source) bool {
		return slices.Contains(r.Sources, source) != slices.Contains(other.Sources, source)
	})
}

// redirectChanges are the pages of a crawl that began or ceased to redirect. They come first, since a guard may be gone.
func redirectChanges(now, last report.Result) (changes []report.Change) {
	ledTo, answered := map[string]string{}, pathsOf(last.Pages)
	for _, left := range last.LeftOut {
		ledTo[report.PathOf(left.URL)] = left.To
	}
	for _, page := range now.Pages {
		if to := ledTo[report.PathOf(page.URL)]; to != "" {
			changes = append(changes, report.Change{ID: report.FinalURL, From: report.PathOf(to), To: report.PathOf(page.URL), Page: page.URL})
		}
	}
	for _, left := range now.LeftOut {
		if answered[report.PathOf(left.URL)] != "" && left.To != "" {
			changes = append(changes, report.Change{ID: report.FinalURL, From: report.PathOf(left.URL), To: report.PathOf(left.To), Page: left.URL})
		}
	}
	return changes
}

// missedPages returns the broken paths of the last crawl of which this one knows nothing.
func missedPages(now, last report.Result) (missed []string) {
	asked := pathsOf(now.Pages)
	for _, left := range now.LeftOut {
		asked[report.PathOf(left.URL)] = left.URL
	}
	for _, page := range last.Pages {
		if path := report.PathOf(page.URL); now.IsCrawl() && page.Verdict == report.Broken && asked[path] == "" {
			missed = append(missed, path)
		}
	}
	return missed
}

// pathsOf returns each page's URL by its path.
func pathsOf(pages []report.CrawledPage) map[string]string {
	urls := make(map[string]string, len(pages))
	for _, page := range pages {
		urls[report.PathOf(page.URL)] = page.URL
	}
	return urls
}
