package github

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v93/github"

	"botscent/report"
)

// file creates an issue and returns its number, which is 0 in a dry run.
func (r *run) file(ctx context.Context, title string, mark marker, text string) (int, error) {
	body := withMarker(mark, text)
	r.creations++
	if r.dry {
		r.preview("would file "+title, body)
		return 0, nil
	}
	var number int
	err := r.api.create(ctx, func() error {
		var created github.Issue
		_, err := r.api.send(ctx, http.MethodPost, r.api.issuesPath(), github.CreateIssueRequest{Title: title, Body: &body}, &created)
		if number = created.GetNumber(); err == nil && number == 0 {
			return notTheAPI()
		}
		return err
	}, func() (bool, error) {
		open, err := r.openIssues(ctx)
		if found := slices.DeleteFunc(open[mark.key], issue.isFull); len(found) > 0 {
			number = found[0].number
		}
		return number != 0, err
	})
	if err == nil {
		r.api.logf("filed %s%s: %s", r.api.repo, reference(number), title)
	}
	return number, err
}

func (r *run) comment(ctx context.Context, number int, mark marker, text string) error {
	body := withMarker(mark, text)
	r.creations++
	if r.dry {
		r.preview("would comment on "+reference(number), body)
		return nil
	}
	err := r.api.create(ctx, func() error {
		_, err := r.api.send(ctx, http.MethodPost, r.api.commentsPath(number), github.IssueCommentRequest{Body: body}, new(github.IssueComment))
		return err
	}, func() (bool, error) {
		comments, err := r.markedComments(ctx, number)
		return slices.ContainsFunc(comments, func(c comment) bool { return c.marker == mark }), err
	})
	if err == nil {
		r.api.logf("commented on %s%s (%s)", r.api.repo, reference(number), mark.kind)
	}
	return err
}

// closeReason is GitHub's state_reason.
type closeReason string

func (d *drift) closeReason() closeReason {
	if d.site.Verdict == report.NotGraded {
		return "not_planned"
	}
	return "completed"
}

func (r *run) close(ctx context.Context, number int, reason closeReason) error {
	if r.dry {
		r.preview("would close "+reference(number), "")
		return nil
	}
	change := github.UpdateIssueRequest{State: new("closed"), StateReason: new(string(reason))}
	err := r.api.repeat(ctx, func() error {
		_, err := r.api.send(ctx, http.MethodPatch, r.api.issuePath(number), change, new(github.Issue))
		return err
	})
	if err == nil {
		r.api.logf("closed %s%s", r.api.repo, reference(number))
	}
	return err
}

func (r *run) preview(write, body string) {
	r.api.logf("%s", write)
	for line := range strings.Lines(body) {
		r.api.logf("%s", strings.TrimRight("  | "+line, " \n"))
	}
}

func withMarker(mark marker, text string) string { return mark.String() + "\n\n" + text }

func reference(number int) string {
	if number == 0 {
		return "the new issue"
	}
	return "#" + strconv.Itoa(number)
}
