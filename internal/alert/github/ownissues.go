package github

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"
)

func isBot(user *github.User) bool {
	return user.GetType() == "Bot" || strings.HasSuffix(user.GetLogin(), "[bot]")
}

// issue is an issue that has a marker.
type issue struct {
	*github.Issue
	marker
	// hasClosingComment is true when an earlier run stopped between its closing comment and the close.
	hasClosingComment bool
}

// hasOurTitle is false once a person has given it another.
func (i issue) hasOurTitle() bool {
	head, tail := titleAround(i.key)
	return i.GetTitle() == head || i.site != "" && strings.HasPrefix(i.GetTitle(), head) && strings.HasSuffix(i.GetTitle(), tail)
}

func (i issue) isByPerson() bool { return !isBot(i.User) }

func markedIssue(listed *github.Issue) (issue, bool) {
	found, leads, ok := findMarker(listed.GetBody())
	marked := issue{Issue: listed, marker: found}
	isOurKind := slices.Contains([]markerKind{driftIssue, unconfirmedIssue, outageIssue, reportIssue}, found.kind)
	// A person may retitle our issue or write above its marker. With both, it is their own, with a paste in it.
	return marked, ok && isOurKind && !listed.IsPullRequest() && (leads || marked.hasOurTitle())
}

// ourIssues does not act on a guess that no report issue supports. It files that issue first, which shows the account.
func (p *publisher) ourIssues(ctx context.Context) (map[key][]issue, error) {
	open, err := p.openIssues(ctx)
	if err != nil || !p.guessedAccount || len(open[reportKey]) > 0 || p.run.Dry {
		return open, err
	}
	p.account = nil
	number, err := p.fileReport(ctx)
	if err != nil {
		return nil, fmt.Errorf("the report issue, which shows whose they are, cannot be filed: %w", err)
	}
	p.account = nil // a retry may have guessed again
	if open, err = p.openIssues(ctx); err == nil {
		open[reportKey] = []issue{{Issue: &github.Issue{Number: &number}}} // even if the list lags behind
	}
	return open, err
}

// markedIssues reads every page of the issues in one state, and returns those with a marker, oldest first.
func (p *publisher) markedIssues(ctx context.Context, state, filter string) ([]issue, error) {
	byNumber := map[int]issue{} // an issue filed meanwhile moves another onto two pages
	err := readPages(ctx, p.Repository, p.issuesPath()+"?state="+state+"&per_page=100"+filter, func(listed *github.Issue) {
		if marked, ok := markedIssue(listed); ok && (listed.GetState() == "closed") == (state == "closed") {
			byNumber[marked.GetNumber()] = marked
		}
	})
	return slices.SortedFunc(maps.Values(byNumber), func(a, b issue) int { return cmp.Compare(a.GetNumber(), b.GetNumber()) }), err
}

// openIssues returns our open issues, oldest first under each key.
func (p *publisher) openIssues(ctx context.Context) (map[key][]issue, error) {
	marked, err := p.markedIssues(ctx, "open", "")
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(marked, issue.isByPerson) {
		// An original is older than its copies, and the report issue outlives the others.
		oldest := slices.IndexFunc(marked, func(i issue) bool { return i.hasOurTitle() && i.kind == reportIssue })
		if oldest < 0 {
			oldest = max(0, slices.IndexFunc(marked, issue.hasOurTitle))
		}
		if err := p.learnAccount(ctx, marked[oldest].User); err != nil {
			return nil, err
		}
	}
	ours := map[key][]issue{}
	for _, next := range marked {
		// Two sweeps at once can file twins. A later issue under another title is a person's copy.
		if p.isOurs(next.User) && (next.hasOurTitle() || len(ours[next.key]) == 0) {
			ours[next.key] = append(ours[next.key], next)
		}
	}
	return ours, nil
}

// reopenWithin is how long after its issue was closed a problem counts as the same one.
const reopenWithin = 30 * 24 * time.Hour

// reopenable returns, for each key, our issue that was closed last, if that was lately and it takes comments.
func (p *publisher) reopenable(ctx context.Context) (map[key]issue, error) {
	since := p.run.Sweep.RanAt.Add(-reopenWithin).UTC()
	marked, err := p.markedIssues(ctx, "closed", "&since="+since.Format(time.RFC3339))
	if err == nil && p.account == nil && slices.ContainsFunc(marked, issue.isByPerson) {
		if err = p.learnAccount(ctx, nil); p.guessedAccount {
			p.account = nil // a closed issue is no ground for a guess
		}
	}
	if err != nil {
		return nil, err
	}
	last := map[key]issue{}
	for _, next := range marked {
		closedAt, takesComments := next.GetClosedAt(), !next.GetLocked() && next.GetComments() < maxComments
		if p.isOurs(next.User) && takesComments && closedAt.After(since) && closedAt.After(last[next.key].GetClosedAt().Time) {
			last[next.key] = next
		}
	}
	return last, nil
}

// isOurs keeps a person's copy of a marker from counting. Any bot does, since an app's token
// cannot ask for its own name.
func (p *publisher) isOurs(who *github.User) bool {
	return isBot(who) || p.account != nil && strings.EqualFold(who.GetLogin(), *p.account)
}

// learnAccount asks once whom the token acts as. likely stands in where the server cannot say.
func (p *publisher) learnAccount(ctx context.Context, likely *github.User) error {
	if p.account != nil {
		return nil
	}
	var user github.User
	_, err := p.read(ctx, "user", &user)
	switch failed := failureOf(err); {
	case err == nil:
		p.account = new(user.GetLogin())
	case failed.kind != refused:
		return err
	case failed.status == http.StatusForbidden: // an app's token acts as no person
		p.account = new("")
	default: // a gateway that serves the repository alone
		p.account, p.guessedAccount = new(likely.GetLogin()), true
	}
	return nil
}

// comment is a comment that has a marker.
type comment struct {
	marker
	author *github.User
}

// markedComments returns an issue's marked comments, oldest first.
func (p *publisher) markedComments(ctx context.Context, number int) ([]comment, error) {
	var comments []comment
	err := readPages(ctx, p.Repository, p.commentsPath(number)+"?per_page=100", func(listed *github.IssueComment) {
		if found, leads, ok := findMarker(listed.GetBody()); ok && leads {
			comments = append(comments, comment{marker: found, author: listed.User})
		}
	})
	return comments, err
}

// replay brings an open issue up to date from our comments on it. An alert lives in the comment that
// announces it, so a change is one write and no crash can leave it half made.
func (p *publisher) replay(ctx context.Context, open *issue) error {
	if open.Comments != nil && *open.Comments == 0 {
		return nil
	}
	comments, err := p.markedComments(ctx, open.GetNumber())
	if err == nil && slices.ContainsFunc(comments, func(c comment) bool { return !isBot(c.author) }) {
		err = p.learnAccount(ctx, open.User)
	}
	if err != nil {
		return err
	}
	for _, said := range slices.DeleteFunc(comments, func(c comment) bool { return !p.isOurs(c.author) }) {
		if said.kind == changedComment {
			open.code, open.details = said.code, said.details
		}
		open.hasClosingComment = said.kind == closingComment && open.GetStateReason() == "" // else it was closed, and reopened
	}
	return nil
}
