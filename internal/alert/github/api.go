package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/google/go-github/v93/github"

	"botscent/probe"
)

const (
	// requestTimeout outlasts the ten seconds after which GitHub gives up on a request itself.
	requestTimeout = 12 * time.Second
	maxAttempts    = 3
	// retryPause grows with each attempt. It also lets a write that did land show up in a list.
	retryPause   = 2 * time.Second
	maxRedirects = 5
)

// api makes requests to one repository, one at a time.
type api struct {
	client  *github.Client
	base    *url.URL
	repo    string
	token   string
	log     io.Writer
	limiter rateLimiter
	// spamError is the answer after which GitHub wants no more writes.
	spamError *apiError
}

func newAPI(base *url.URL, repo, token string, log io.Writer) (*api, error) {
	a := &api{base: base, repo: repo, token: token, log: log, limiter: rateLimiter{clock: systemClock{}}}
	address := base.String()
	client, err := github.NewClient(
		github.WithHTTPClient(&http.Client{Timeout: requestTimeout, CheckRedirect: a.checkRedirect}),
		github.WithURLs(&address, &address),
		github.WithAuthToken(token),
		github.WithUserAgent("botscent"),
		github.WithDisableRateLimitCheck(), // the limiter waits where the library would refuse
	)
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL cannot be used: %w", err)
	}
	a.client = client
	return a, nil
}

// checkRedirect follows a renamed repository, but never to another origin or from a write to a read.
func (a *api) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if !a.isSameOrigin(next.URL) || next.Method != earlier[0].Method || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

func (a *api) isSameOrigin(u *url.URL) bool { return probe.OriginOf(u) == probe.OriginOf(a.base) }

func (a *api) issuesPath() string             { return "repos/" + a.repo + "/issues" }
func (a *api) issuePath(number int) string    { return fmt.Sprintf("%s/%d", a.issuesPath(), number) }
func (a *api) commentsPath(number int) string { return a.issuePath(number) + "/comments" }

func (a *api) logf(format string, args ...any) { fmt.Fprintf(a.log, format+"\n", args...) }

// send makes one request. It repeats it only after a rate limit, which is sure to have changed nothing.
func (a *api) send(ctx context.Context, method, path string, body, answer any) (*github.Response, error) {
	isWrite := method != http.MethodGet
	if isWrite && a.spamError != nil {
		return nil, a.spamError
	}
	for limited := 0; limited < maxLimitedAnswers; limited++ {
		if err := a.limiter.wait(ctx, isWrite, func(d time.Duration) { a.logf("waiting %s for GitHub's rate limit", d) }); err != nil {
			return nil, err
		}
		request, err := a.client.NewRequest(ctx, method, path, body)
		if err != nil {
			return nil, badAnswer()
		}
		response, err := a.client.Do(request, answer)
		switch isLimited := a.limiter.record(isWrite, response, err); {
		case err == nil:
			return response, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !isLimited:
			return nil, a.explain(response, err)
		}
	}
	return nil, &apiError{kind: final, cause: "GitHub's rate limit outlasted every wait", nextStep: "run again later"}
}

func (a *api) read(ctx context.Context, path string, answer any) (response *github.Response, err error) {
	err = a.repeat(ctx, func() error {
		response, err = a.send(ctx, http.MethodGet, path, nil, answer)
		return err
	})
	return response, err
}

// repeat tries again a request that does no harm when made twice.
func (a *api) repeat(ctx context.Context, request func() error) error {
	for attempt := 1; ; attempt++ {
		if err := request(); !isUncertain(err) || attempt == maxAttempts {
			return err
		}
		if err := a.limiter.clock.sleep(ctx, time.Duration(attempt)*retryPause); err != nil {
			return err
		}
	}
}

// create tries a request again only when wasMade has shown that the last try made nothing.
func (a *api) create(ctx context.Context, request func() error, wasMade func() (bool, error)) error {
	for attempt := 1; ; attempt++ {
		failed := request()
		if !isUncertain(failed) {
			return failed
		}
		if err := a.limiter.clock.sleep(ctx, time.Duration(attempt)*retryPause); err != nil {
			return err
		}
		switch found, err := wasMade(); {
		case err != nil:
			return err
		case found:
			return nil
		case attempt == maxAttempts:
			return failed
		}
	}
}

func isUncertain(err error) bool {
	failed, ok := errors.AsType[*apiError](err)
	return ok && failed.kind == uncertain
}
