package run

import (
	"context"
	"net/url"

	"botscent/internal/checks"
	"botscent/probe"
)

// maxRefreshes ends a page that refreshes to itself.
const maxRefreshes = 3

// tryGuard visits a path as a signed-out person, until something leads away from it.
func (r *Runner) tryGuard(ctx context.Context, job Job, path string) checks.Guard {
	job.stage("trying the guard")
	credentials := job.Credentials()
	credentials.Header.Del("Cookie")
	stays := func(next *url.URL) bool { return checks.IsSamePage(path, next) }
	guard := checks.Guard{Path: path}
	next, _ := probe.ParseURL(job.URL.Scheme + "://" + job.URL.Host + path) // options has read the path
	for range maxRefreshes {
		guard.Visit = r.Navigate(ctx, job, probe.Navigation{URL: next, UserAgent: probe.DesktopUserAgent, Credentials: credentials, Follows: stays})
		if !guard.GotPage() {
			break
		}
		if next = guard.Response.Refresh(); next == nil || !stays(next) {
			break
		}
	}
	return guard
}
