package github

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v93/github"

	"botscent/internal/base/redact"
)

type errorKind int

const (
	// refused: this request changed nothing, and would be refused again.
	refused errorKind = iota
	// uncertain: the request may or may not have taken effect.
	uncertain
	// final: no later request of this run will fare better.
	final
)

// apiError is a request that did not succeed. Its text is cleaned and never holds the token.
type apiError struct {
	kind errorKind
	// status is 0 when there was no answer.
	status   int
	cause    string
	nextStep string
}

func (e *apiError) Error() string { return e.cause + "; " + e.nextStep }

// failureOf takes an error that no request caused, such as an interrupt, for final.
func failureOf(err error) *apiError {
	if failed, ok := errors.AsType[*apiError](err); ok {
		return failed
	}
	return &apiError{kind: final}
}

func (e *apiError) deniesAccess() bool {
	return e.status == http.StatusForbidden || e.status == http.StatusNotFound || e.status == http.StatusGone
}

var errBadAnswer = &apiError{kind: uncertain, cause: "the answer is cut short or is not GitHub's", nextStep: "check GITHUB_API_URL and any proxy in between"}

func (r *Repository) explain(response *github.Response, err error) *apiError {
	if response == nil {
		return r.noAnswer(err)
	}
	status := response.StatusCode
	if status < http.StatusMultipleChoices {
		return errBadAnswer
	}
	failed := &apiError{status: status, cause: fmt.Sprintf("GitHub answered %d", status)}
	message, isSpam := refusalIn(err)
	if message = r.clean(message); message != "" {
		failed.cause += " (" + message + ")"
	}
	switch {
	case status == http.StatusUnprocessableEntity && isSpam:
		failed.kind, failed.nextStep = final, "GitHub takes these writes for spam, so none follows: run again in an hour, with fewer sites at a time"
		r.spamError = failed
	case status == http.StatusUnauthorized:
		failed.kind, failed.nextStep = final, "GITHUB_TOKEN is wrong or has expired, so set it to a valid token"
	case status == http.StatusForbidden:
		failed.nextStep = "give GITHUB_TOKEN permission to write issues (in Actions, permissions: issues: write), and check that the repository is not archived or the issue locked"
	case status == http.StatusNotFound:
		failed.nextStep = "check the repository's name, that GITHUB_TOKEN has permission to see it, and GITHUB_API_URL (on Enterprise Server it ends in api/v3)"
	case status == http.StatusGone:
		failed.nextStep = "issues are turned off in the repository or this one was deleted, so turn them on in its settings and run again"
	case status < http.StatusBadRequest:
		failed.nextStep = "this redirect is not safe to follow, so give the repository's current name and the server's own GITHUB_API_URL"
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		failed.kind, failed.nextStep = uncertain, "run again later"
	default:
		failed.nextStep = "run with --dry to see what was sent"
	}
	return failed
}

func (r *Repository) noAnswer(err error) *apiError {
	reason := err.Error()
	if request, ok := errors.AsType[*url.Error](err); ok && request.Timeout() {
		reason = "timed out"
	} else if ok {
		reason = request.Err.Error()
	}
	return &apiError{kind: uncertain, cause: fmt.Sprintf("no answer from %s (%s)", r.clean(r.base.Host), r.clean(reason)), nextStep: "check the network and GITHUB_API_URL"}
}

// refusalIn returns what the server said about a refusal, if it said it as GitHub does.
func refusalIn(err error) (message string, isSpam bool) {
	if limit, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		return limit.Message, false
	}
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return "", false
	}
	message = refusal.Message
	for _, detail := range refusal.Errors {
		if isSpam = isSpam || detail.Code == "abuse"; detail.Message != "" {
			message += ": " + detail.Message
		}
	}
	return message, isSpam
}

const maxServerText = 200

// clean also hides a token too short for Secrets to take.
func (r *Repository) clean(text string) string {
	var secrets redact.Secrets
	secrets.Add(r.Token)
	return secrets.Clean(strings.ReplaceAll(text, r.Token, redact.Placeholder), maxServerText)
}
