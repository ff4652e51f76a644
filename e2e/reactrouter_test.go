//go:build apps

package e2e

import (
	"context"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"botscent/internal/base/testkit"
)

func TestReactRouter(t *testing.T) {
	bare := newApp(t, "react-router", nil, []string{"node", "server.js"})
	t.Run("from bare to proved with --dev, and back", func(t *testing.T) {
		a := bare.in(t)
		a.prove("--dev", "--fix", "--install").shows("npm run dev")
		a.undoToBare()
	})
	t.Run("from bare to proved with a build, and back", func(t *testing.T) {
		a := bare.in(t)
		a.must("rm", "-r", "node_modules/botscent")
		a.prove("--start", "npm run build && npm start", "--fix", "--install")
		a.undoToBare()
	})
	t.Run("a cold Vite server that another has started", func(t *testing.T) {
		a := bare.in(t)
		a.run("check", "--fix", "--install", "--json").want(0, "adapters=pass")
		a.must("rm", "-rf", "node_modules/.vite")
		vite, err := url.Parse(a.deploy())
		testkit.Must(t, err)
		front, takenBack := rebundling(vite)
		site := &recorder{site: front}
		a.check(testkit.Serve(t, site)).want(0, "server-half=no-entry-transport-off", "page-script=pass")
		// A reload that the page made itself would name the page as its referrer.
		loads := site.matching(func(r *http.Request) bool { return isNavigation(r) && fromChrome(r) && r.Referer() == "" })
		if takenBack.Load() == 0 || len(loads) != 2 {
			t.Errorf("Vite answered 504 %d times and the check loaded the page %d times, want a 504 and two loads", takenBack.Load(), len(loads))
		}
	})
}

// rebundling orders a first load's requests as the worst case has them: Vite meets the library only
// after its first bundle, and has made a second before the page asks for React or opens its socket.
// takenBack counts Vite's own 504s.
func rebundling(vite *url.URL) (front http.Handler, takenBack *atomic.Int32) {
	first, firstDone := context.WithCancel(context.Background())
	second, secondDone := context.WithCancel(context.Background())
	takenBack = new(atomic.Int32)
	proxy := httputil.NewSingleHostReverseProxy(vite)
	proxy.ModifyResponse = func(answer *http.Response) error {
		switch path := answer.Request.URL.Path; {
		case answer.StatusCode == http.StatusGatewayTimeout:
			takenBack.Add(1)
		case strings.Contains(path, "/.vite/deps/botscent"):
			secondDone()
		case strings.Contains(path, "/.vite/deps/"):
			firstDone()
		}
		return nil
	}
	after := func(bundle context.Context) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-bundle.Done():
				proxy.ServeHTTP(w, r)
			case <-r.Context().Done():
			}
		})
	}
	isSocket := func(r *http.Request) bool { return r.Header.Get("Upgrade") != "" }
	front = route("/app/root.tsx", after(first), route("/node_modules/.vite/deps/react-dom_client.js", after(second), proxy))
	return when(isSocket, after(second), front), takenBack
}
