package github

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v93/github"
)

// file creates an issue and returns its number, which is 0 in a dry run.
func (p *publisher) file(ctx context.Context, title string, mark marker, text string) (number int, err error) {
	body := mark.above(text)
	p.creations++
	if p.previewed("would file "+title, body) {
		return 0, nil
	}
	err = p.persist(ctx, func() error {
		var created github.Issue
		_, err := p.send(ctx, http.MethodPost, p.issuesPath(), github.CreateIssueRequest{Title: title, Body: &body}, &created)
		if number = created.GetNumber(); err == nil && number == 0 {
			return errBadAnswer
		}
		return err
	}, func() (bool, error) {
		open, err := p.openIssues(ctx)
		number = firstWithRoom(open[mark.key])
		return number != 0, err
	})
	if err == nil {
		p.logf("filed %s%s: %s", p.Repo, reference(number), title)
	}
	return number, err
}

// comment marks the text as this run's, so that it can be found if its answer is lost.
func (p *publisher) comment(ctx context.Context, number int, mark marker, text string) error {
	mark.run = p.id
	body := mark.above(text)
	p.creations++
	if p.previewed("would comment on "+reference(number), body) {
		return nil
	}
	err := p.persist(ctx, func() error {
		_, err := p.send(ctx, http.MethodPost, p.commentsPath(number), github.IssueCommentRequest{Body: body}, new(github.IssueComment))
		return err
	}, func() (bool, error) {
		comments, err := p.markedComments(ctx, number)
		return slices.ContainsFunc(comments, func(c comment) bool { return c.marker == mark }), err
	})
	if err == nil {
		p.logf("commented on %s%s (%s)", p.Repo, reference(number), mark.kind)
	}
	return err
}

// stateReason is why an issue is opened or closed, in GitHub's words.
type stateReason string

const (
	completed  stateReason = "completed"
	notPlanned stateReason = "not_planned"
	reopening  stateReason = "reopened"
)

func (p *publisher) setState(ctx context.Context, number int, reason stateReason) error {
	state, verb, done := "closed", "close", "closed"
	if reason == reopening {
		state, verb, done = "open", "reopen", "reopened"
	}
	if p.previewed("would "+verb+" "+reference(number), "") {
		return nil
	}
	change := github.UpdateIssueRequest{State: &state, StateReason: new(string(reason))}
	err := p.persist(ctx, func() error {
		_, err := p.send(ctx, http.MethodPatch, p.issuePath(number), change, new(github.Issue))
		return err
	}, nil)
	if err == nil {
		p.logf("%s %s%s", done, p.Repo, reference(number))
	}
	return err
}

// previewed reports whether this is a dry run, and then prints the write.
func (p *publisher) previewed(write, body string) bool {
	if p.run.Dry {
		p.logf("%s", write)
		for line := range strings.Lines(body) {
			p.logf("%s", strings.TrimRight("  | "+line, " \n"))
		}
	}
	return p.run.Dry
}

func reference(number int) string {
	if number == 0 {
		return "the new issue"
	}
	return "#" + strconv.Itoa(number)
}
