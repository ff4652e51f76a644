package probe

import (
	"botscent/internal/base/pause"
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// maxRedirects is the limit that browsers have.
	maxRedirects = 20
	// retryPause lets a restarting server or a rate limiter recover when it names no time itself.
	retryPause = 500 * time.Millisecond
	// maxRetryPause keeps a long Retry-After from stalling the check.
	maxRetryPause = 5 * time.Second

	// AgentName is the name that a server half gives the check's own request.
	AgentName = "botscent-check"
	// DesktopUserAgent is a person's browser, for walls that refuse an empty user agent.
	DesktopUserAgent = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36"
)

// OwnUserAgent returns the user agent with which the check declares itself.
func OwnUserAgent(version string) string {
	return AgentName + "/" + version + " (+https://botscent.nibnalin.me/check)"
}

// Navigation describes one visit.
type Navigation struct {
	URL         *url.URL
	UserAgent   string
	Credentials Credentials
	// Header has more headers, for every hop of the visit.
	Header http.Header
	// Timeout, if longer, takes the place of the client's.
	Timeout time.Duration
	// Awaited is text for which a slow body is worth the whole timeout.
	Awaited string
	// MarksOnly keeps just enough of the body to tell a wall.
	MarksOnly bool
	// Stream, unless nil, is given the decoded body of an answer with status 200, and no body is kept.
	Stream func(body io.Reader)
	// Follows decides about each redirect; nil follows all.
	Follows func(next *url.URL) bool
	// Detour, unless nil, changes each redirect's target before it is followed.
	Detour func(next *url.URL) *url.URL
}

// Visit is the end of a navigation: a Response or a Failure. Both are nil when it was not made.
type Visit struct {
	Response *Response
	Failure  *Failure
	// Connected says that a failure came after a connection was made.
	Connected bool
}

// Made reports whether the visit was tried at all.
func (v Visit) Made() bool { return v.Response != nil || v.Failure != nil }

// GotPage reports whether the visit ended at the site's content.
func (v Visit) GotPage() bool { return v.Response != nil && v.Response.IsPage() }

// Answers returns every response of the visit, redirects included.
func (v Visit) Answers() []*Response {
	switch {
	case v.Response != nil:
		return append(slices.Clone(v.Response.Redirects), v.Response)
	case v.Failure != nil:
		return v.Failure.Redirects
	default:
		return nil
	}
}

// Decorated reports whether the visit ended at a response with an entry.
func (v Visit) Decorated() bool { return v.Response != nil && v.Response.Decorated() }

// AwaitRetry reports whether the visit deserves a second try, after pausing for as long as that needs.
func (v Visit) AwaitRetry(ctx context.Context) bool {
	if !v.transient() {
		return false
	}
	length, named := v.RetryAfter()
	if !named {
		length = retryPause
	}
	return pause.For(ctx, length) == nil
}

// VisitOnce follows redirects as a browser does, with a cookie jar of its own. It stops at a
// deployment login, which has nothing to tell.
func (c *Client) VisitOnce(ctx context.Context, navigation Navigation) Visit {
	ctx, cancel := context.WithTimeout(ctx, max(c.timeout, navigation.Timeout))
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	cookies := newJar()
	var redirects []*Response
	for u := navigation.URL; ; {
		response, err := c.get(ctx, u, navigation, cookies)
		if err != nil {
			return Visit{Failure: &Failure{classify(err), u, err.Error(), redirects}, Connected: connected.Load()}
		}
		next, err := response.Location()
		switch {
		case err == nil && (next == nil || response.Wall() != nil):
			response.Redirects = redirects
			return Visit{Response: response}
		case err != nil || !IsWeb(next):
			return Visit{Failure: &Failure{BadRedirect, u, "Location: " + response.Header.Get("Location"), append(redirects, response)}, Connected: true}
		case navigation.Follows != nil && !navigation.Follows(next), navigation.detoursBack(append(redirects, response), next):
			response.Redirects, response.Unfollowed = redirects, next
			return Visit{Response: response}
		case len(redirects) == maxRedirects:
			return Visit{Failure: &Failure{Kind: RedirectLoop, URL: u, Redirects: append(redirects, response)}, Connected: true}
		}
		if redirects, u = append(redirects, response), next; navigation.Detour != nil {
			u = navigation.Detour(next)
		}
	}
}

// detoursBack reports whether Detour would lead to a URL that was asked for, as when a site redirects
// unknown queries away. After a cookie the answer may differ, so that earns one more try.
func (n Navigation) detoursBack(redirects []*Response, next *url.URL) bool {
	if n.Detour == nil {
		return false
	}
	asked := slices.DeleteFunc(slices.Clone(redirects), func(r *Response) bool { return r.URL.String() != n.Detour(next).String() })
	return len(asked) > 1 || len(asked) == 1 && !slices.ContainsFunc(redirects, func(r *Response) bool { return r.Header.Get("Set-Cookie") != "" })
}

func (v Visit) transient() bool {
	if v.Response == nil {
		return v.Failure != nil && v.Failure.Kind == Reset
	}
	switch v.Response.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return v.Response.Wall() == nil
	default:
		return false
	}
}

// RetryAfter returns the pause that the server asked for, up to maxRetryPause.
func (v Visit) RetryAfter() (time.Duration, bool) {
	if v.Response == nil {
		return 0, false
	}
	length, named := RetryAfter(v.Response.Header, v.Response.ReceivedAt)
	return min(max(length, 0), maxRetryPause), named
}
