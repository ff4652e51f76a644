package probe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// maxHeaderBytes is also Chrome's limit.
const maxHeaderBytes = 256 << 10

// maxIdleConnections serves the most jobs that a crawl can have, and keeps a long sweep from hoarding sockets.
const maxIdleConnections = 64

// chromeAccept is what Chrome 156 sends for a document.
const chromeAccept = "text/html,application/xhtml+xml,application/xml;q=0.9,image/jxl,image/avif,image/webp,image/apng,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"

var errProxyRefused = errors.New("the proxy refused the connection")

func proxyRefusal(status int) error { return fmt.Errorf("%w with status %d", errProxyRefused, status) }

// Options are the settings that all requests of a run share.
type Options struct {
	// Timeout bounds one visit with its redirects. A retry gets its own.
	Timeout  time.Duration
	Insecure bool
	Proxy    Proxy
}

// Client makes document navigations.
type Client struct {
	// transport speaks HTTP/2 where Chrome does: over TLS, to a server that offers it. older speaks HTTP/1.1 alone.
	transport, older *http.Transport
	timeout          time.Duration
	// lacksHTTP2 has the hosts whose connections in transport speak HTTP/1.1 as well.
	lacksHTTP2 sync.Map
}

// NewClient connects to nothing yet. Close the result.
func NewClient(options Options) *Client {
	client := &Client{timeout: options.Timeout, transport: newTransport(options), older: newTransport(options)}
	client.transport.ForceAttemptHTTP2 = true
	client.older.TLSClientConfig.NextProtos = []string{"http/1.1"} // a server without it then says so
	return client
}

func newTransport(options Options) *http.Transport {
	route := options.Proxy.route()
	return &http.Transport{
		Proxy: func(r *http.Request) (*url.URL, error) { return route(r.URL) },
		OnProxyConnectResponse: func(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
			if answer.StatusCode != http.StatusOK {
				return proxyRefusal(answer.StatusCode)
			}
			return nil
		},
		DialContext:            dial,
		TLSClientConfig:        tlsConfig(options.Insecure),
		DisableCompression:     true,
		TLSHandshakeTimeout:    options.Timeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
		MaxIdleConns:           maxIdleConnections,
		MaxIdleConnsPerHost:    maxIdleConnections,
	}
}

// Close ends the connections that were kept for reuse.
func (c *Client) Close() {
	c.transport.CloseIdleConnections()
	c.older.CloseIdleConnections()
}

// send asks once more if a connection that was used before gives no HTTP. It may hold the rest of the
// last answer, from a server whose Content-Length was too short.
func (c *Client) send(ctx context.Context, request *http.Request) (*http.Response, error) {
	var reused atomic.Bool
	request = request.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) { reused.Store(got.Reused) }}))
	answer, err := c.roundTrip(request)
	if err != nil && reused.Load() && says(err, "malformed HTTP") {
		return c.roundTrip(request)
	}
	return answer, err
}

// roundTrip sends an empty user agent over HTTP/1.1 where it can, since Go's HTTP/2 leaves that header out.
// Like Chrome, it also goes back to HTTP/1.1 when a server demands it.
func (c *Client) roundTrip(request *http.Request) (*http.Response, error) {
	first, second, refusal := c.transport, c.older, "HTTP_1_1_REQUIRED"
	if _, lacks := c.lacksHTTP2.Load(request.URL.Host); request.URL.Scheme == "https" && request.UserAgent() == "" && !lacks {
		first, second, refusal = c.older, c.transport, "no application protocol"
	}
	answer, err := first.RoundTrip(request)
	if err != nil && says(err, refusal) {
		return second.RoundTrip(request)
	}
	if err == nil && first == c.transport && answer.TLS != nil && answer.ProtoMajor == 1 {
		c.lacksHTTP2.Store(request.URL.Host, true)
	}
	return answer, err
}

// dial sends *.localhost to this machine, as browsers do and not every resolver does.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	if host, port, err := net.SplitHostPort(address); err == nil && strings.HasSuffix(strings.ToLower(host), ".localhost") {
		address = net.JoinHostPort("localhost", port)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

// get makes one request and follows nothing.
func (c *Client) get(ctx context.Context, u *url.URL, navigation Navigation, cookies jar) (*Response, error) {
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	request := &http.Request{Method: http.MethodGet, URL: c.asSent(u), Header: navigationHeaders(u, navigation, cookies)}
	sentAt := time.Now()
	answer, err := c.send(ctx, request) //nolint:bodyclose // release closes it
	if err != nil {
		return nil, err
	}
	defer release(answer.Body, abort)
	response := &Response{URL: u, Status: answer.StatusCode, Header: answer.Header, SentAt: sentAt, ReceivedAt: time.Now()}
	cookies.store(u, answer.Header.Values("Set-Cookie"))
	switch {
	case response.Status == http.StatusProxyAuthRequired:
		return nil, proxyRefusal(response.Status)
	case navigation.Stream == nil && !response.isRedirect():
		response.readBody(decode(answer), navigation, abort)
	case navigation.Stream != nil && response.Status == http.StatusOK:
		navigation.Stream(decode(answer))
	}
	response.Settle()
	return response, nil
}

// asSent returns the URL for which Go sends the path as a browser spells it.
func (c *Client) asSent(u *url.URL) *url.URL {
	path := SentPath(u)
	if path == u.EscapedPath() {
		return u
	}
	if proxy, _ := c.transport.Proxy(&http.Request{URL: u}); (proxy != nil && u.Scheme == "http") || strings.HasPrefix(path, "//") {
		path = "//" + u.Host + path // Go then sends the whole URL
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Opaque: path, RawQuery: u.RawQuery}
}

func navigationHeaders(u *url.URL, navigation Navigation, cookies jar) http.Header {
	header := http.Header{
		"User-Agent":                {navigation.UserAgent},
		"Accept":                    {chromeAccept},
		"Accept-Encoding":           {acceptEncoding(u)},
		"Accept-Language":           {"en-US,en;q=0.9"},
		"Sec-Fetch-Dest":            {"document"},
		"Sec-Fetch-Mode":            {"navigate"},
		"Sec-Fetch-Site":            {"none"},
		"Sec-Fetch-User":            {"?1"},
		"Upgrade-Insecure-Requests": {"1"},
	}
	if navigation.UserAgent == "" {
		// Go drops an empty User-Agent, and a hop may then put in its own, which reads as an agent.
		// Under another spelling the empty header goes out.
		header["user-agent"] = []string{""}
	}
	for name, values := range navigation.Credentials.For(u) {
		header[name] = values
	}
	maps.Copy(header, navigation.Header)
	if pairs := slices.Concat(header["Cookie"], cookies.pairs(u)); len(pairs) > 0 {
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
	return header
}
