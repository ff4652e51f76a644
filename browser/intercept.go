package browser

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"botscent/probe"
)

// resume lets a request go on, to the URL instead unless that is "". It adds the supplied headers
// request by request, since Chrome's "extra headers" would go to every third party. Each hop of a
// redirect is paused apart, and Chrome carries none of its headers to the next.
func resume(ctx context.Context, session cdp.Session, paused *fetch.EventRequestPaused, credentials probe.Credentials, instead string) {
	params := fetch.ContinueRequestParams{RequestID: paused.RequestID, URL: instead}
	if supplied := credentials.For(parseURL(paused.Request.URL)); len(supplied) > 0 {
		params.Headers = mergeHeaders(paused.Request.Headers, supplied)
	}
	_, _ = cdp.Call(ctx, session, fetch.ContinueRequest, params) // the page may have dropped the request
}

// mergeHeaders lets a supplied header replace Chrome's, but a supplied cookie join the site's own.
func mergeHeaders(own network.Headers, supplied http.Header) []*fetch.HeaderEntry {
	header := convertHeaders(own)
	// Chrome adds its own again. One that we named would follow a redirect to any origin, query and all.
	header.Del("Referer")
	for name, values := range supplied {
		if name == "Cookie" {
			values = []string{strings.Join(slices.Concat(values, header[name]), "; ")}
		}
		header[name] = values
	}
	var merged []*fetch.HeaderEntry
	for name, values := range header {
		merged = append(merged, &fetch.HeaderEntry{Name: name, Value: strings.Join(values, ", ")})
	}
	return merged
}

func wantsLogin(proxy probe.Proxy) bool {
	return (proxy.HTTP != nil && proxy.HTTP.User != nil) || (proxy.HTTPS != nil && proxy.HTTPS.User != nil)
}

// answerChallenge gives a proxy's password to that proxy alone.
func (t *tab) answerChallenge(asked *fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	for _, server := range []*url.URL{t.chrome.options.Proxy.HTTP, t.chrome.options.Proxy.HTTPS} {
		if asked.AuthChallenge.Source == fetch.AuthChallengeSourceProxy && server != nil && server.User != nil &&
			probe.OriginOf(server) == probe.OriginOf(parseURL(asked.AuthChallenge.Origin)) {
			answer.Response, answer.Username = fetch.AuthChallengeResponseResponseProvideCredentials, server.User.Username()
			answer.Password, _ = server.User.Password()
			break
		}
	}
	// As above, the request may be gone.
	_, _ = cdp.Call(t.lifetime, t.target, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: asked.RequestID, AuthChallengeResponse: answer})
}
