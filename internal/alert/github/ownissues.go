package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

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

// issue is an open issue that has a marker.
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
}

func markedIssue(listed *github.Issue) (issue, bool) {
	found, leads, ok := findMarker(listed.GetBody())
	if !ok || listed.IsPullRequest() || listed.GetState() == "closed" || (found.kind != driftIssue && found.kind != reportIssue) {
		return issue{}, false
	}
	hasOurTitle := isTitleOf(found.key, listed.GetTitle())
	// A person may retitle our issue or write above its marker. With both, it is their own, with a paste in it.
	return issue{
		marker: found, number: listed.GetNumber(), author: authorOf(listed.GetUser()), hasOurTitle: hasOurTitle,
		reopened: listed.GetStateReason() != "", uncommented: listed.Comments != nil && *listed.Comments == 0, comments: listed.GetComments(),
	}, leads || hasOurTitle
}

// ourIssues does not act on a guess that no report issue supports. It files that issue first, which shows the account.
func (p *publisher) ourIssues(ctx context.Context) (map[key][]issue, error) {
	open, err := p.openIssues(ctx)
	if err != nil || !p.guessedAccount || len(open[reportKey()]) > 0 || p.dry {
		return open, err
	}
	p.account = nil
	number, err := p.fileReport(ctx)
	if err != nil {
		return nil, fmt.Errorf("the report issue, which shows whose they are, cannot be filed: %w", err)
	}
	p.account = nil // a retry may have guessed again
	if open, err = p.openIssues(ctx); err == nil {
		open[reportKey()] = []issue{{number: number}} // even if the list lags behind
	}
	return open, err
}

// openIssues reads every page and returns our issues, oldest first under each key.
func (p *publisher) openIssues(ctx context.Context) (map[key][]issue, error) {
	byNumber := map[int]issue{} // an issue filed meanwhile moves another onto two pages
	err := readPages(ctx, p.api, p.api.issuesPath()+"?state=open&per_page=100", func(listed *github.Issue) {
		if marked, ok := markedIssue(listed); ok {
			byNumber[marked.number] = marked
		}
	})
	if err != nil {
		return nil, err
	}
	marked := slices.SortedFunc(maps.Values(byNumber), func(a, b issue) int { return cmp.Compare(a.number, b.number) })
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
	_, err := p.api.read(ctx, "user", &user)
	switch failed, _ := errors.AsType[*apiError](err); {
	case err == nil:
		p.account = new(authorOf(&user).login)
	case failed == nil || failed.kind != refused:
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
	err := readPages(ctx, p.api, p.api.commentsPath(number)+"?per_page=100", func(listed *github.IssueComment) {
		if found, leads, ok := findMarker(listed.GetBody()); ok && leads {
			comments = append(comments, comment{marker: found, author: authorOf(listed.GetUser())})
		}
	})
	return comments, err
}
