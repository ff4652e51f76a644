package e2e

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"botscent/internal/cli/samplesite"
)

// asOtherSite names a loopback server so that it is another site, not only another origin.
func asOtherSite(url string) string { return strings.Replace(url, "127.0.0.1", "localhost", 1) }

func installed(head string) http.Handler { return samplesite.ServerHalf(samplesite.Page(head)) }

// scripted is an install whose page runs code before the page half.
func scripted(code string) http.Handler { return installed(inline(code) + samplesite.ScriptTag) }

func inline(code string) string { return "<script>" + code + "</script>" }

func afterLoad(milliseconds int, code string) string {
	return fmt.Sprintf("addEventListener('load', () => setTimeout(() => { %s }, %d));", code, milliseconds)
}

func route(path string, special, rest http.Handler) http.Handler {
	return when(func(r *http.Request) bool { return r.URL.Path == path }, special, rest)
}

func when(test func(*http.Request) bool, special, rest http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if test(r) {
			special.ServeHTTP(w, r)
		} else {
			rest.ServeHTTP(w, r)
		}
	})
}

func fromChrome(r *http.Request) bool { return strings.Contains(r.UserAgent(), "HeadlessChrome") }

// reply is a fixed answer with these header lines.
func reply(status int, body string, lines ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for _, line := range lines {
			name, value, _ := strings.Cut(line, ": ")
			w.Header().Add(name, value)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func redirect(to string) http.Handler { return reply(http.StatusFound, "", "Location: "+to) }

var stall = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })

// recorder keeps the requests that a site got.
type recorder struct {
	site     http.Handler
	mu       sync.Mutex
	requests []*http.Request
}

func (c *recorder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	c.requests = append(c.requests, r.Clone(r.Context()))
	c.mu.Unlock()
	c.site.ServeHTTP(w, r)
}

func (c *recorder) matching(test func(*http.Request) bool) []*http.Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.requests), func(r *http.Request) bool { return !test(r) })
}

func isNavigation(r *http.Request) bool { return r.Header.Get("Sec-Fetch-Dest") == "document" }
