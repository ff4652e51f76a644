package github

import (
	"context"
	"net/http"
	"slices"
	"strings"
)

// maxPages ends a chain of links that never does. It allows 100,000 open issues.
const maxPages = 1000

// readPages visits every item of a list. It fails rather than stop early, since an issue that
// was not seen would be filed again.
func readPages[Item any](ctx context.Context, a *api, path string, visit func(*Item)) error {
	followed := map[string]bool{}
	for !followed[path] && len(followed) < maxPages {
		followed[path] = true
		var page []*Item
		response, err := a.read(ctx, path, &page)
		if err != nil {
			return err
		}
		if page == nil {
			return badAnswer()
		}
		for _, item := range page {
			visit(item)
		}
		link := nextLink(response.Header)
		if link == "" {
			return nil
		}
		next, err := response.Request.URL.Parse(link)
		if err != nil || !a.isSameOrigin(next) {
			return &apiError{kind: final, cause: "the next page is at another address, which gets no token", nextStep: "set GITHUB_API_URL to the address that the server uses for itself"}
		}
		path = next.String()
	}
	return &apiError{kind: final, cause: "the pages of a list do not end", nextStep: "check GITHUB_API_URL and any proxy in between"}
}

// nextLink returns the whole address, since GitHub pages by number on some routes and by cursor on others.
func nextLink(header http.Header) string {
	for _, link := range strings.Split(strings.Join(header.Values("Link"), ","), "<") {
		address, parameters, _ := strings.Cut(link, ">")
		_, relations, _ := strings.Cut(strings.ToLower(parameters), "rel=")
		if slices.Contains(strings.FieldsFunc(relations, func(r rune) bool { return strings.ContainsRune(`"; ,`, r) }), "next") {
			return address
		}
	}
	return ""
}
