package report

import (
	"strings"
	"testing"
)

func TestWhereIsTheShortestDescription(t *testing.T) {
	urls := func(paths string) []string {
		return strings.Fields(strings.ReplaceAll(" "+paths, " /", " https://shop.example/"))
	}
	const all = "/ /about /docs /docs/a /docs/b/1 /docs/b/2 /p/1 /p/2 /p/3 /p/4 /p/5 /q?id=1"
	for some, want := range map[string]string{
		all:                                 "every page",
		"/p/2":                              "/p/2",
		"/docs /docs/a /docs/b/1 /docs/b/2": "/docs/*",
		"/docs/b/1 /docs/b/2 /q?id=1":       "/docs/b/*, /q?id=1",
		strings.TrimPrefix(all, "/ "):       "every page but /",
		"/p/1 /p/2 /p/3 /p/4":               "part of /p/*",
		"/ /about /docs/a /p/1 /p/2":        "/, /about, /docs/a and 2 more",
	} {
		if got := Where(urls(some), urls(all)); got != want {
			t.Errorf("%s: got %q, want %q", some, got, want)
		}
	}
}
