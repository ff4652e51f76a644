package cli

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

func TestInterruptedCheckStillSaysToPurge(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	cache := samplesite.LeakingCache(samplesite.Healthy())
	address := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI = r.URL.Path; r.URL.Path == "/guard" { // so the cache ignores queries
			interrupt()
		}
		cache.ServeHTTP(w, r)
	}))
	var stdout, stderr strings.Builder
	environment := map[string]string{"BOTSCENT_STATE_DIR": t.TempDir()}
	system := System{Stdout: &stdout, Stderr: &stderr, Getenv: func(name string) string { return environment[name] }}
	Run(ctx, system, []string{"check", address, "--no-browser", "--guarded", "/guard"})
	if !strings.Contains(stderr.String(), "purge the page") || stdout.Len() > 0 {
		t.Errorf("printed %q, and said %q", &stdout, &stderr)
	}
}
