package samplesite

import (
	"bytes"
	"maps"
	"net/http"
	"net/url"
	"sync"
)

// storedCopy records a response.
type storedCopy struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (c *storedCopy) Header() http.Header            { return c.header }
func (c *storedCopy) WriteHeader(status int)         { c.status = status }
func (c *storedCopy) Write(data []byte) (int, error) { return c.body.Write(data) }

// LeakingCache is a shared cache that ignores no-store, so the next visitor gets an agent's entry.
func LeakingCache(next http.Handler) http.Handler {
	var mu sync.Mutex
	copies := map[string]*storedCopy{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		stored, state := copies[r.RequestURI], "HIT"
		if stored == nil {
			stored, state = &storedCopy{header: http.Header{}, status: http.StatusOK}, "MISS"
			next.ServeHTTP(stored, r)
			copies[r.RequestURI] = stored
		}
		mu.Unlock()
		maps.Copy(w.Header(), stored.header)
		w.Header().Set("X-Cache-Status", state)
		w.WriteHeader(stored.status)
		_, _ = w.Write(stored.body.Bytes()) // a client may hang up
	})
}

// Warmed is a cache whose home page a person has visited just before its first request.
func Warmed(cache http.Handler) http.Handler {
	var once sync.Once
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		once.Do(func() {
			cache.ServeHTTP(&storedCopy{header: http.Header{}}, &http.Request{Method: http.MethodGet, URL: &url.URL{Path: "/"}, RequestURI: "/"})
		})
		cache.ServeHTTP(w, r)
	})
}
