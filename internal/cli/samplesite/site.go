// Package samplesite is a small site with a stand-in for both halves of the Botscent library. The
// demo, the doctor, the end-to-end tests and the benchmark run against it.
package samplesite

import (
	_ "embed"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

//go:embed botscent.js
var pageHalf string

// ScriptTag loads the page half from the site's own origin.
const ScriptTag = `<script defer src="/botscent.js"></script>`

// Page serves one HTML page with this markup in its head, and the page half at /botscent.js and,
// as a bundler would ship it, at /app.js.
func Page(head string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		contentType, body := "text/html; charset=utf-8", "<!doctype html>\n<title>Sample shop</title>\n"+head+"\n<h1>Sample shop</h1>\n"
		switch r.URL.Path {
		case "/botscent.js", "/app.js":
			contentType, body = "text/javascript", pageHalf
		case "/favicon.ico":
			contentType, body = "image/x-icon", ""
		}
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body) // a client may hang up
	})
}

// ServerHalf writes the entry for an agent's navigation, as an adapter does with its transport on.
func ServerHalf(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name, reason := recognise(r.UserAgent()); reason != "" && r.Header.Get("Sec-Fetch-Dest") == "document" {
			if r.Header.Get("Signature") != "" && strings.Contains(r.Header.Get("Signature-Input"), `tag="web-bot-auth"`) {
				reason = "signer.web-bot-auth.declared," + reason
			}
			w.Header().Add("Server-Timing", fmt.Sprintf(`botscent;desc="1;%s;%d;%s"`, name, time.Now().UnixMilli(), reason))
			w.Header().Set("Cache-Control", "no-store")
		}
		next.ServeHTTP(w, r)
	})
}

func recognise(userAgent string) (name, reason string) {
	switch {
	case strings.Contains(userAgent, "botscent-check/"):
		return "botscent-check", "ua.declared-agent-token"
	case strings.Contains(userAgent, "HeadlessChrome/"):
		return "", "ua.headless-chrome"
	default:
		return "", ""
	}
}

// WithHeader sets a header on every response, replacing what the handlers around it have set.
func WithHeader(name, value string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(name, value)
		next.ServeHTTP(w, r)
	})
}

// Healthy is a correct install of both halves.
func Healthy() http.Handler { return ServerHalf(Page(ScriptTag)) }

// Serve runs a site on a free loopback port until stop is called.
func Serve(site http.Handler) (address *url.URL, stop func(), err error) { return ServeAt(0, site) }

// ServeAt is Serve on this port, or on a free one for 0.
func ServeAt(port int, site http.Handler) (address *url.URL, stop func(), err error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil && port != 0 {
		return nil, nil, fmt.Errorf("the sample site cannot listen on port %d: choose another: %w", port, err)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the sample site cannot listen on loopback: allow local connections: %w", err)
	}
	server := &http.Server{Handler: site, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // it ends with an error, at stop
	return &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/"}, func() { _ = server.Close() }, nil
}
