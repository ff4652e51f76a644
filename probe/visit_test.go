package probe

import (
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func serve(t *testing.T, site http.HandlerFunc) *url.URL {
	t.Helper()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	return mustParse(t, server.URL)
}

// raw answers every request with these bytes and hangs up.
func raw(answer string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		connection, _, _ := http.NewResponseController(w).Hijack()
		defer connection.Close()
		_, _ = io.WriteString(connection, answer)
	}
}

func visit(t *testing.T, navigation Navigation) Visit {
	t.Helper()
	client := NewClient(Options{Timeout: time.Minute})
	defer client.Close()
	if first := client.VisitOnce(t.Context(), navigation); !first.AwaitRetry(t.Context()) {
		return first
	}
	return client.VisitOnce(t.Context(), navigation)
}

func TestFailureKinds(t *testing.T) {
	answering := func(answer string) *url.URL { return serve(t, raw(answer)) }
	closed := httptest.NewServer(nil)
	closed.Close()
	plain := serve(t, http.NotFound)
	for want, u := range map[FailureKind]*url.URL{
		Refused:         mustParse(t, closed.URL),
		Reset:           answering(""),
		NotHTTP:         answering("SSH-2.0-OpenSSH\r\n"),
		HeadersTooLarge: answering("HTTP/1.1 200 OK\r\n" + strings.Repeat("Link: abcdefghij\r\n", 20_000) + "\r\n"),
		RedirectLoop:    answering("HTTP/1.1 302 Found\r\nLocation: /\r\n\r\n"),
		BadRedirect:     answering("HTTP/1.1 302 Found\r\nLocation: app://open\r\n\r\n"),
		NoTLS:           mustParse(t, "https://"+plain.Host),
		ProxyFailed:     answering("HTTP/1.1 407 Login\r\n\r\n"),
	} {
		if got := visit(t, Navigation{URL: u}); got.Failure == nil || got.Failure.Kind != want {
			t.Errorf("want failure %d, got %+v", want, got.Failure)
		}
	}
	for start, want := range map[string]FailureKind{"\r\nHTTP/1.1 200 OK": Unreadable, "http/1.1 200 OK": Unreadable, "220 200 mail": NotHTTP} {
		if got := visit(t, Navigation{URL: answering(start + "\r\n\r\n")}); got.Failure == nil || got.Failure.Kind != want {
			t.Errorf("%q: want failure %d, got %+v", start, want, got.Failure)
		}
	}
	if got := classify(&net.OpError{Op: "dial", Err: &net.DNSError{IsNotFound: true}}); got != NoSuchHost {
		t.Errorf("a DNS error is %d", got)
	}
}

func TestRetries(t *testing.T) {
	for answer, want := range map[string]int32{
		"HTTP/1.1 429 X\r\nRetry-After: 0\r\n\r\n": 2, "HTTP/1.1 502 X\r\n\r\n": 2, "HTTP/1.1 504 X\r\n\r\n": 2, "": 2,
		"HTTP/1.1 500 X\r\n\r\n": 1, "HTTP/1.1 503 X\r\nCf-Mitigated: challenge\r\n\r\n": 1,
	} {
		var requests atomic.Int32
		visit(t, Navigation{URL: serve(t, func(w http.ResponseWriter, r *http.Request) { requests.Add(1); raw(answer)(w, r) })})
		if requests.Load() != want {
			t.Errorf("%q: %d requests, want %d", answer, requests.Load(), want)
		}
	}
}

func TestTimeoutIsNotRetried(t *testing.T) {
	var requests atomic.Int32
	u := serve(t, func(_ http.ResponseWriter, r *http.Request) { requests.Add(1); <-r.Context().Done() })
	got := NewClient(Options{Timeout: 200 * time.Millisecond}).VisitOnce(t.Context(), Navigation{URL: u})
	if got.Failure == nil || got.Failure.Kind != Timeout || requests.Load() > 1 {
		t.Errorf("%+v after %d requests", got.Failure, requests.Load())
	}
}

func TestRetryAfter(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"Retry-After: 2": 2 * time.Second, "Retry-After: 3600": maxRetryPause, "Retry-After: -1": 0,
		"Date: Tue, 01 Dec 2026 12:00:00 GMT\nRetry-After: Tue, 01 Dec 2026 12:00:03 GMT": 3 * time.Second,
	} {
		response := literal(429, header)
		response.ReceivedAt = time.Now()
		if got, _ := (Visit{Response: response}).RetryAfter(); got != want {
			t.Errorf("%q: got %s", header, got)
		}
	}
}

func TestTwentyRedirectsWithAJarPerVisit(t *testing.T) {
	u := serve(t, func(w http.ResponseWriter, r *http.Request) {
		hops := 0
		if cookie, err := r.Cookie("hops"); err == nil {
			hops, _ = strconv.Atoi(cookie.Value)
		}
		if limit, _ := strconv.Atoi(r.URL.RawQuery); hops < limit {
			w.Header().Set("Set-Cookie", fmt.Sprintf("hops=%d", hops+1))
			http.Redirect(w, r, r.RequestURI, http.StatusSeeOther)
		}
	})
	client := NewClient(Options{Timeout: time.Minute})
	for _, hops := range []int{20, 20, 21} {
		u.RawQuery = strconv.Itoa(hops)
		got := client.VisitOnce(t.Context(), Navigation{URL: u})
		if arrived := got.Response != nil && len(got.Response.Redirects) == hops; arrived != (hops == 20) {
			t.Errorf("%d redirects: %+v", hops, got)
		}
	}
}

func TestLoginIsNotRequested(t *testing.T) {
	login := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the login page was requested") })
	got := visit(t, Navigation{URL: serve(t, raw("HTTP/1.1 302 Found\r\nLocation: "+login.String()+"sso-api\r\n\r\n"))})
	if got.GotPage() || !got.Response.Wall().Login {
		t.Errorf("got %+v", got.Response)
	}
}

func TestEndlessCompressedBodyIsCut(t *testing.T) {
	u := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		body, chunk := gzip.NewWriter(w), make([]byte, 1<<20)
		for range 1000 {
			if _, err := body.Write(chunk); err != nil || body.Flush() != nil || http.NewResponseController(w).Flush() != nil {
				return
			}
		}
	})
	for marksOnly, want := range map[bool]int{false: maxBodyBytes, true: MaxWallBytes} {
		if got := visit(t, Navigation{URL: u, MarksOnly: marksOnly}).Response; len(got.Body) != want || !got.BodyCut {
			t.Errorf("kept %d bytes, cut: %t", len(got.Body), got.BodyCut)
		}
	}
}

func TestSlowBodyIsAwaitedOnlyForExpectedText(t *testing.T) {
	u := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		select {
		case <-r.Context().Done():
		case <-time.After(bodyPatience + 2*time.Second):
			_, _ = io.WriteString(w, "c0ffee")
		}
	})
	for _, awaited := range []string{"", "c0ffee"} {
		t.Run(awaited, func(t *testing.T) {
			t.Parallel()
			if got := visit(t, Navigation{URL: u, Awaited: awaited}); !got.GotPage() || string(got.Response.Body) != awaited {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestProxyRoute(t *testing.T) {
	env := map[string]string{"http_proxy": "plain.example:8080", "ALL_PROXY": "socks5://all.example:1", "NO_PROXY": "intra.example, 10.0.0.0/8"}
	proxy, err := ProxyFromEnvironment(func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{
		"http://shop.example": "http://plain.example:8080", "https://shop.example": "socks5://all.example:1",
		"http://a.intra.example": "<nil>", "http://10.1.2.3": "<nil>", "http://app.localhost": "<nil>",
	} {
		if got, _ := proxy.route()(mustParse(t, address)); fmt.Sprint(got) != want {
			t.Errorf("%s goes through %v", address, got)
		}
	}
}

func TestCookiesReturnByteForByte(t *testing.T) {
	for _, pair := range []string{`prefs={"region":"eu"}`, "city=Zürich", "cart[id]=1", "city=New York", "a=1,2", `q="a"`, "nameless"} {
		u := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Cookie") != pair {
				w.Header()["Set-Cookie"] = []string{pair + "; Path=/", "elsewhere=1; Path=/other", "gone=1; Max-Age=0"}
				http.Redirect(w, r, "/", http.StatusFound)
			}
		})
		if got := visit(t, Navigation{URL: u}); !got.GotPage() {
			t.Errorf("%s: %+v", pair, got.Failure)
		}
	}
}
