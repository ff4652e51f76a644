package samplesite

import (
	"botscent/internal/base/suggest"
	"errors"
	"net/http"
)

// Fault names a sample.
type Fault string

// NoFault is the correct install, and BadSection the sample to crawl.
const (
	NoFault    Fault = "healthy"
	BadSection Fault = "bad-section"
)

// Sample is the site and its project with at most one thing wrong.
type Sample struct {
	Fault Fault
	Story string
	Site  http.Handler
	// proxy is the project's proxy.ts after the install.
	proxy string
}

// Samples returns the healthy sample, then the faulty ones.
func Samples() []Sample {
	return []Sample{
		{NoFault, "both halves are installed correctly", Healthy(), wrappedProxy},
		{"leaking-cache", "a cache ignores no-store and gives people an agent's entry", LeakingCache(Healthy()), wrappedProxy},
		{"warm-leak", "such a cache holds a person's copy, which hides the leak until it expires", Warmed(LeakingCache(Healthy())), wrappedProxy},
		{"blocking-policy", "the Content Security Policy blocks botscent.js", WithHeader("Content-Security-Policy", "script-src 'none'", Healthy()), wrappedProxy},
		{"replaced-proxy", "the install overwrote the proxy that guarded /admin", Healthy(), replacedProxy},
		{"missing-script", "botscent.js was never copied into the site", without("/botscent.js", Healthy()), wrappedProxy},
		{"lost-no-store", "a header rule replaces the adapter's no-store", ServerHalf(WithHeader("Cache-Control", "public, max-age=600", Page(ScriptTag))), wrappedProxy},
		{"bot-wall", "bot protection answers in the page's place", http.HandlerFunc(challenge), wrappedProxy},
		{BadSection, "a crawl finds that the checkout's stricter policy blocks botscent.js", shopWithStrictCheckout(), wrappedProxy},
	}
}

// Named returns the sample with this fault. Its error suggests one.
func Named(typed string) (Sample, error) {
	var faults []Fault
	for _, sample := range Samples() {
		if string(sample.Fault) == typed {
			return sample, nil
		}
		faults = append(faults, sample.Fault)
	}
	return Sample{}, errors.New(suggest.Unknown("fault", typed, faults))
}

func without(path string, next http.Handler) http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/", next)
	routes.Handle(path, http.NotFoundHandler())
	return routes
}

func challenge(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cf-Mitigated", "challenge")
	http.Error(w, "Checking your browser", http.StatusForbidden)
}
