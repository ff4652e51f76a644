package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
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
	// maxPages ends a chain of links that never does. It allows 100,000 open issues.
	maxPages = 1000
)

// checkRedirect follows a renamed repository, but never to another origin or from a write to a read.
func (r *Repository) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if !r.isSameOrigin(next.URL) || next.Method != earlier[0].Method || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

func (r *Repository) isSameOrigin(u *url.URL) bool {
	return probe.OriginOf(u) == probe.OriginOf(r.base)
}

func (r *Repository) issuesPath() string { return "repos/" + r.Repo + "/issues" }
func (r *Repository) issuePath(number int) string {
	return fmt.Sprintf("%s/%d", r.issuesPath(), number)
}
func (r *Repository) commentsPath(number int) string { return r.issuePath(number) + "/comments" }

func (r *Repository) logf(format string, args ...any) { fmt.Fprintf(r.Log, format+"\n", args...) }

// send makes one request. It repeats it only after a rate limit, which is sure to have changed nothing.
func (r *Repository) send(ctx context.Context, method, path string, body, answer any) (*github.Response, error) {
	isWrite := method != http.MethodGet
	if isWrite && r.spamError != nil {
		return nil, r.spamError
	}
	for range maxLimitedAnswers {
		if err := r.limiter.wait(ctx, isWrite, func(d time.Duration) { r.logf("waiting %s for GitHub's rate limit", d) }); err != nil {
			return nil, err
		}
		request, err := r.client.NewRequest(ctx, method, path, body)
		if err != nil {
			return nil, errBadAnswer
		}
		response, err := r.client.Do(request, answer)
		switch isLimited := r.limiter.record(isWrite, response, err); {
		case err == nil:
			return response, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !isLimited:
			return nil, r.explain(response, err)
		}
	}
	return nil, &apiError{kind: final, cause: "GitHub's rate limit outlasted every wait", nextStep: "run again later"}
}

// persist sends a request again while its fate is uncertain. One that must not take effect twice has
// wasMade, and goes again only when that has shown that the last try made nothing.
func (r *Repository) persist(ctx context.Context, send func() error, wasMade func() (bool, error)) error {
	for attempt := 1; ; attempt++ {
		failed, isLast := send(), attempt == maxAttempts
		if failed == nil || failureOf(failed).kind != uncertain || isLast && wasMade == nil {
			return failed
		}
		if err := r.limiter.sleep(ctx, time.Duration(attempt)*retryPause); err != nil {
			return err
		}
		if wasMade != nil {
			if found, err := wasMade(); found || err != nil {
				return err
			}
		}
		if isLast {
			return failed
		}
	}
}

func (r *Repository) read(ctx context.Context, path string, answer any) (response *github.Response, err error) {
	err = r.persist(ctx, func() error {
		response, err = r.send(ctx, http.MethodGet, path, nil, answer)
		return err
	}, nil)
	return response, err
}

// readPages visits every item of a list. It fails rather than stop early, since an issue that
// was not seen would be filed again.
func readPages[Item any](ctx context.Context, r *Repository, path string, visit func(*Item)) error {
	followed := map[string]bool{}
	for !followed[path] && len(followed) < maxPages {
		followed[path] = true
		var page []*Item
		response, err := r.read(ctx, path, &page)
		if err != nil {
			return err
		}
		if page == nil {
			return errBadAnswer
		}
		for _, item := range page {
			visit(item)
		}
		link := nextLink(response.Header)
		if link == "" {
			return nil
		}
		next, err := response.Request.URL.Parse(link)
		if err != nil || !r.isSameOrigin(next) {
			return &apiError{kind: final, cause: "the next page is at another address, which gets no token", nextStep: "set GITHUB_API_URL to the address that the server uses for itself"}
		}
		path = next.String()
	}
	return &apiError{kind: final, cause: "the pages of a list do not end", nextStep: "check GITHUB_API_URL and any proxy in between"}
}

// nextLink returns the whole address, since GitHub pages by number on some routes and by cursor on others.
func nextLink(header http.Header) string {
	for _, link := range strings.Split(strings.Join(header.Values("Link"), ","), "<") {
		address, parameters, _ := strings.Cut(link, ">")
		_, relations, _ := strings.Cut(strings.ToLower(parameters), "rel=")
		if slices.Contains(strings.FieldsFunc(relations, func(c rune) bool { return strings.ContainsRune(`"; ,`, c) }), "next") {
			return address
		}
	}
	return ""
}
