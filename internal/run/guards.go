package run

import (
	"botscent/internal/checks"
	"botscent/probe"
)

// maxRefreshes ends a page that refreshes to itself.
const maxRefreshes = 3

// TryGuards visits each path of --guarded as a signed-out person, until something leads away from it.
var TryGuards = Step{"guard", "trying the guard", "", func(p Progress) *Request {
	if !p.Reached() {
		return nil
	}
	for _, path := range p.Job.Guarded {
		made := p.Made.Where(func(v checks.Visit) bool { return v.Guarded == path })
		next, _ := probe.ParseURL(p.Job.URL.Scheme + "://" + p.Job.URL.Host + path) // options has read the path
		if last := made.Last(); last.Made() {
			if !last.GotPage() || len(made) == maxRefreshes {
				continue
			}
			if next = last.Response.Refresh(); next == nil || !checks.IsSamePage(path, next) {
				continue
			}
		}
		guard := ask(checks.AsDesktop, checks.AtGuard, next)
		guard.Guarded, guard.WholeBody = path, true
		return guard
	}
	return nil
}}
