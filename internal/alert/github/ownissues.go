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

// login is an account's name in lower case.
type login string

type author struct {
	login login
	isBot bool
}

func authorOf(user *github.User) author {
	name := strings.ToLower(user.GetLogin())
	return author{login: login(name), isBot: user.GetType() == "Bot" || strings.HasSuffix(name, "[bot]")}
}

// issue is an issue that has a marker.
type issue struct {
	marker
	// number is 0 for an issue that a dry run would file.
	number int
	author author
	// hasOurTitle is false once a person has given it another.
	hasOurTitle bool
	reopened    bool
	uncommented bool
	comments    int
	locked      bool
	// closedAt is zero for an issue that is open.
	closedAt time.Time
	// hasClosingComment is true when an earlier run stopped between its closing comment and the close.
	hasClosingComment bool
}

func markedIssue(listed *github.Issue) (issue, bool) {
	found, leads, ok := findMarker(listed.GetBody())
	if !ok || listed.IsPullRequest() || !slices.Contains([]markerKind{driftIssue, unconfirmedIssue, outageIssue, reportIssue}, found.kind) {
		return issue{}, false
	}
	hasOurTitle := isTitleOf(found.key, listed.GetTitle())
	// A person may retitle our issue or write above its marker. With both, it is their own, with a paste in it.
	return issue{
		marker: found, number: listed.GetNumber(), author: authorOf(listed.GetUser()), hasOurTitle: hasOurTitle,
		reopened: listed.GetStateReason() != "", uncommented: listed.Comments != nil && *listed.Comments == 0, comments: listed.GetComments(),
		locked: listed.GetLocked(), closedAt: listed.GetClosedAt().Time,
	}, leads || hasOurTitle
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
		open[reportKey] = []issue{{number: number}} // even if the list lags behind
	}
	return open, err
}

// markedIssues reads every page of the issues in one state, and returns those with a marker, oldest first.
func (p *publisher) markedIssues(ctx context.Context, state, filter string) ([]issue, error) {
	byNumber := map[int]issue{} // an issue filed meanwhile moves another onto two pages
	err := readPages(ctx, p.Repository, p.issuesPath()+"?state="+state+"&per_page=100"+filter, func(listed *github.Issue) {
		if marked, ok := markedIssue(listed); ok && (listed.GetState() == "closed") == (state == "closed") {
			byNumber[marked.number] = marked
		}
	})
	return slices.SortedFunc(maps.Values(byNumber), func(a, b issue) int { return cmp.Compare(a.number, b.number) }), err
}

// openIssues returns our open issues, oldest first under each key.
func (p *publisher) openIssues(ctx context.Context) (map[key][]issue, error) {
	marked, err := p.markedIssues(ctx, "open", "")
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(marked, func(i issue) bool { return !i.author.isBot }) {
		// An original is older than its copies, and the report issue outlives the others.
		oldest := slices.IndexFunc(marked, func(i issue) bool { return i.hasOurTitle && i.kind == reportIssue })
		if oldest < 0 {
			oldest = max(0, slices.IndexFunc(marked, func(i issue) bool { return i.hasOurTitle }))
		}
		if err := p.learnAccount(ctx, marked[oldest].author); err != nil {
			return nil, err
		}
	}
	ours := map[key][]issue{}
	for _, next := range marked {
		// Two sweeps at once can file twins. A later issue under another title is a person's copy.
		if p.isOurs(next.author) && (next.hasOurTitle || len(ours[next.key]) == 0) {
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
	if err == nil && p.account == nil && slices.ContainsFunc(marked, func(i issue) bool { return !i.author.isBot }) {
		if err = p.learnAccount(ctx, author{}); p.guessedAccount {
			p.account = nil // a closed issue is no ground for a guess
		}
	}
	if err != nil {
		return nil, err
	}
	last := map[key]issue{}
	for _, next := range marked {
		if p.isOurs(next.author) && !next.locked && next.comments < maxComments && next.closedAt.After(since) && next.closedAt.After(last[next.key].closedAt) {
			last[next.key] = next
		}
	}
	return last, nil
}

// isOurs keeps a person's copy of a marker from counting. Any bot does, since an app's token
// cannot ask for its own name.
func (p *publisher) isOurs(who author) bool {
	return who.isBot || (p.account != nil && who.login == *p.account)
}

// learnAccount asks once whom the token acts as. likely stands in where the server cannot say.
func (p *publisher) learnAccount(ctx context.Context, likely author) error {
	if p.account != nil {
		return nil
	}
	var user github.User
	_, err := p.read(ctx, "user", &user)
	switch failed := failureOf(err); {
	case err == nil:
		p.account = new(authorOf(&user).login)
	case failed.kind != refused:
		return err
	case failed.status == http.StatusForbidden: // an app's token acts as no person
		p.account = new(login(""))
	default: // a gateway that serves the repository alone
		p.account, p.guessedAccount = &likely.login, true
	}
	return nil
}

// comment is a comment that has a marker.
type comment struct {
	marker
	author author
}

// markedComments returns an issue's marked comments, oldest first.
func (p *publisher) markedComments(ctx context.Context, number int) ([]comment, error) {
	var comments []comment
	err := readPages(ctx, p.Repository, p.commentsPath(number)+"?per_page=100", func(listed *github.IssueComment) {
		if found, leads, ok := findMarker(listed.GetBody()); ok && leads {
			comments = append(comments, comment{marker: found, author: authorOf(listed.GetUser())})
		}
	})
	return comments, err
}

// replay brings an open issue up to date from our comments on it. An alert lives in the comment that
// announces it, so a change is one write and no crash can leave it half made.
func (p *publisher) replay(ctx context.Context, open *issue) error {
	if open.uncommented {
		return nil
	}
	comments, err := p.markedComments(ctx, open.number)
	if err == nil && slices.ContainsFunc(comments, func(c comment) bool { return !c.author.isBot }) {
		err = p.learnAccount(ctx, open.author)
	}
	if err != nil {
		return err
	}
	for _, said := range slices.DeleteFunc(comments, func(c comment) bool { return !p.isOurs(c.author) }) {
		if said.kind == changedComment {
			open.code, open.details = said.code, said.details
		}
		open.hasClosingComment = said.kind == closingComment && !open.reopened
	}
	return nil
}
