package browser

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"botscent/probe"
)

// intercept adds the supplied headers request by request, since Chrome's "extra headers" would go
// to every third party. It also answers a proxy that asks for a password.
func (t *tab) intercept(credentials probe.Credentials, proxy probe.Proxy) error {
	proxyLogin := (proxy.HTTP != nil && proxy.HTTP.User != nil) || (proxy.HTTPS != nil && proxy.HTTPS.User != nil)
	if len(credentials.Header) == 0 && !proxyLogin {
		return nil
	}
	go t.addHeaders(cdp.Events(t.lifetime, t.target, fetch.RequestPaused), credentials)
	go t.answerProxy(cdp.Events(t.lifetime, t.target, fetch.AuthRequired), proxy)
	_, err := cdp.Call(t.lifetime, t.target, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)})
	return err
}

// addHeaders sees each hop of a redirect apart, and Chrome carries none of its headers to the next.
func (t *tab) addHeaders(requests iter.Seq2[fetch.EventRequestPaused, error], credentials probe.Credentials) {
	for paused, err := range requests {
		if err != nil {
			return
		}
		resume(t.lifetime, t.target, paused, credentials, "")
	}
}

// resume lets a request go on, to the URL instead unless that is "".
func resume(ctx context.Context, session cdp.Session, paused fetch.EventRequestPaused, credentials probe.Credentials, instead string) {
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

func (t *tab) answerProxy(challenges iter.Seq2[fetch.EventAuthRequired, error], proxy probe.Proxy) {
	for challenge, err := range challenges {
		if err != nil {
			return
		}
		answer := &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
		if user := proxyUser(challenge.AuthChallenge, proxy); user != nil {
			answer.Response, answer.Username = fetch.AuthChallengeResponseResponseProvideCredentials, user.Username()
			answer.Password, _ = user.Password()
		}
		// As above, the request may be gone.
		_, _ = cdp.Call(t.lifetime, t.target, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: challenge.RequestID, AuthChallengeResponse: answer})
	}
}

// proxyUser gives a proxy's password to that proxy alone.
func proxyUser(challenge *fetch.AuthChallenge, proxy probe.Proxy) *url.Userinfo {
	for _, server := range []*url.URL{proxy.HTTP, proxy.HTTPS} {
		if challenge.Source == fetch.AuthChallengeSourceProxy && server != nil && probe.OriginOf(server) == probe.OriginOf(parseURL(challenge.Origin)) {
			return server.User
		}
	}
	return nil
}
