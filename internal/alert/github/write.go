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
func (p *publisher) file(ctx context.Context, title string, mark marker, text string) (int, error) {
	body := withMarker(mark, text)
	p.creations++
	if p.dry {
		p.preview("would file "+title, body)
		return 0, nil
	}
	var number int
	err := p.api.create(ctx, func() error {
		var created github.Issue
		_, err := p.api.send(ctx, http.MethodPost, p.api.issuesPath(), github.CreateIssueRequest{Title: title, Body: &body}, &created)
		if number = created.GetNumber(); err == nil && number == 0 {
			return badAnswer()
		}
		return err
	}, func() (bool, error) {
		open, err := p.openIssues(ctx)
		if found := slices.DeleteFunc(open[mark.key], issue.isFull); len(found) > 0 {
			number = found[0].number
		}
		return number != 0, err
	})
	if err == nil {
		p.api.logf("filed %s%s: %s", p.api.repo, reference(number), title)
	}
	return number, err
}

func (p *publisher) comment(ctx context.Context, number int, mark marker, text string) error {
	body := withMarker(mark, text)
	p.creations++
	if p.dry {
		p.preview("would comment on "+reference(number), body)
		return nil
	}
	err := p.api.create(ctx, func() error {
		_, err := p.api.send(ctx, http.MethodPost, p.api.commentsPath(number), github.IssueCommentRequest{Body: body}, new(github.IssueComment))
		return err
	}, func() (bool, error) {
		comments, err := p.markedComments(ctx, number)
		return slices.ContainsFunc(comments, func(c comment) bool { return c.marker == mark }), err
	})
	if err == nil {
		p.api.logf("commented on %s%s (%s)", p.api.repo, reference(number), mark.kind)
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
	if p.dry {
		p.preview("would "+verb+" "+reference(number), "")
		return nil
	}
	change := github.UpdateIssueRequest{State: &state, StateReason: new(string(reason))}
	err := p.api.repeat(ctx, func() error {
		_, err := p.api.send(ctx, http.MethodPatch, p.api.issuePath(number), change, new(github.Issue))
		return err
	})
	if err == nil {
		p.api.logf("%s %s%s", done, p.api.repo, reference(number))
	}
	return err
}

func (p *publisher) preview(write, body string) {
	p.api.logf("%s", write)
	for line := range strings.Lines(body) {
		p.api.logf("%s", strings.TrimRight("  | "+line, " \n"))
	}
}

func withMarker(mark marker, text string) string { return mark.String() + "\n\n" + text }

func reference(number int) string {
	if number == 0 {
		return "the new issue"
	}
	return "#" + strconv.Itoa(number)
}
