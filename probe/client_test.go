package probe

import (
	"compress/gzip"
	"compress/zlib"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

func overTLS(t *testing.T, protocols []string, handler http.HandlerFunc, navigation Navigation, path string) Visit {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2, server.TLS = true, &tls.Config{NextProtos: protocols}
	if len(protocols) == 1 && protocols[0] == "h2" { // Go's server would let an HTTP/1.1 client in all the same
		server.TLS.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			if hello.SupportedProtos[0] != "h2" {
				return &tls.Config{NextProtos: []string{"none"}, Certificates: server.TLS.Certificates}, nil
			}
			return nil, nil
		}
	}
	server.StartTLS()
	defer server.Close()
	client := NewClient(Options{Timeout: 10 * time.Second, Insecure: true})
	defer client.Close()
	navigation.URL = mustParse(t, server.URL+path)
	return client.VisitOnce(t.Context(), navigation)
}

func TestHTTP2IsUsedWhereItIsOffered(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s %q %s", r.Proto, r.Header["User-Agent"], r.RequestURI)
	}
	for _, c := range []struct{ offered, userAgent, path, want string }{
		{"h2 http/1.1", "a", "/", `HTTP/2.0 ["a"] /`},
		{"h2 http/1.1", "a", "//a[1]%7C?b", `HTTP/2.0 ["a"] //a[1]%7C?b`},
		{"h2 http/1.1", "", "/", `HTTP/1.1 [""] /`},
		{"http/1.1", "a", "/", `HTTP/1.1 ["a"] /`},
		{"h2", "", "/", `HTTP/2.0 [] /`},
	} {
		got := overTLS(t, strings.Fields(c.offered), echo, Navigation{UserAgent: c.userAgent}, c.path)
		if got.Response == nil || string(got.Response.Body) != c.want {
			t.Errorf("%+v: got %+v, %+v", c, got.Response, got.Failure)
		}
	}
}

func TestFailuresOverHTTP2(t *testing.T) {
	for want, handler := range map[FailureKind]http.HandlerFunc{
		Reset: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		HeadersTooLarge: func(w http.ResponseWriter, _ *http.Request) {
			w.Header()["X-A"] = strings.Fields(strings.Repeat("abcdefgh ", 8000))
		},
	} {
		if got := overTLS(t, []string{"h2"}, handler, Navigation{UserAgent: "a"}, "/").Failure; got == nil || got.Kind != want {
			t.Errorf("got %+v, want kind %d", got, want)
		}
	}
}

func TestOneConnectionServesACheck(t *testing.T) {
	var connections atomic.Int64
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			http.Redirect(w, r, "/en/", http.StatusFound)
			return
		}
		fmt.Fprint(w, strings.Repeat("a", 2*MaxWallBytes))
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.StartTLS()
	defer server.Close()
	client := NewClient(Options{Timeout: time.Minute, Insecure: true})
	defer client.Close()
	for _, navigation := range []Navigation{{UserAgent: "a"}, {UserAgent: "a", MarksOnly: true}, {UserAgent: ""}} {
		navigation.URL = mustParse(t, server.URL)
		if got := client.VisitOnce(t.Context(), navigation); !got.GotPage() || got.Response.BodyCut != navigation.MarksOnly {
			t.Fatalf("got %+v", got)
		}
	}
	if connections.Load() != 1 {
		t.Errorf("made %d connections", connections.Load())
	}
}

func TestBodyIsReadThroughEachCoding(t *testing.T) {
	for coding, packer := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd":    func(w io.Writer) io.WriteCloser { packed, _ := zstd.NewWriter(w); return packed },
	} {
		page := strings.Repeat("<p>a page", 5000)
		site := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", coding)
			packed := packer(w)
			defer packed.Close()
			fmt.Fprint(packed, page)
		})
		if got := visit(t, Navigation{URL: site}).Response; string(got.Body) != page || got.BodyCut {
			t.Errorf("%s: got %d bytes; cut: %t", coding, len(got.Body), got.BodyCut)
		}
	}
}

func TestBytesPastTheDeclaredLengthAreNotTheNextAnswer(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			return
		}
		connection, incoming, _ := http.NewResponseController(w).Hijack()
		defer connection.Close()
		fmt.Fprint(connection, "HTTP/1.1 302 Found\r\nLocation: /de\r\nContent-Length: 5\r\n\r\nMoved")
		if _, err := http.ReadRequest(incoming.Reader); err == nil {
			fmt.Fprint(connection, " on\nHTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
		}
	})
	if got := visit(t, Navigation{URL: site}); !got.GotPage() {
		t.Errorf("got %+v", got.Failure)
	}
}
