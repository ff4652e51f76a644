package run

import (
	"net/url"

	"botscent/browser"
	"botscent/internal/base/redact"
	"botscent/internal/base/suggest"
	"botscent/internal/checks"
	"botscent/probe"
	"botscent/report"
)

// Secrets gathers every value that the page or an error could echo and no output may show.
func (r *Runner) Secrets(job Job, seen checks.Observations) *redact.Secrets {
	var answers []*probe.Response
	var pages []*browser.Page
	for _, visit := range seen.Visits {
		if answers = append(answers, visit.Answers()...); visit.Page != nil {
			pages = append(pages, visit.Page)
		}
	}

	var secrets redact.Secrets
	secrets.Allow(probe.AgentName, "botscent.js", suggest.Join(report.IDs()))
	if job.URL != nil {
		secrets.Allow(home(job.URL))
	}
	secrets.AddHeaders(job.Supplied)
	// A supplied header is a secret even inside the page's path; what the site itself chose is not.
	if job.URL != nil {
		secrets.Allow(probe.Display(job.URL))
	}
	if page := seen.PageVisit().Response; page != nil {
		secrets.Allow(home(page.URL))
	}
	for _, u := range []*url.URL{job.URL, job.Origin, r.config.Proxy.HTTP, r.config.Proxy.HTTPS} {
		secrets.AddURL(u)
	}
	for _, answer := range answers {
		secrets.AddURL(answer.URL)
		for _, line := range answer.Header.Values("Set-Cookie") {
			secrets.Add(probe.CookieValue(line))
		}
	}
	for _, page := range pages {
		secrets.Add(page.Cookies...)
		for _, address := range page.Addresses {
			secrets.AddURL(address)
		}
	}
	return &secrets
}

func home(u *url.URL) string { return u.Scheme + "://" + u.Host + "/" }
