package run

import (
	"net/url"

	"botscent/internal/base/redact"
	"botscent/internal/base/suggest"
	"botscent/internal/checks"
	"botscent/probe"
	"botscent/report"
)

// Secrets gathers every value that the page or an error could echo and no output may show.
func (r *Runner) Secrets(job Job, seen checks.Observations) *redact.Secrets {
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
	for _, u := range []*url.URL{job.URL, job.Origin, job.Reach.Sitemap, r.config.Proxy.HTTP, r.config.Proxy.HTTPS} {
		secrets.AddURL(u)
	}
	for _, visit := range seen.Visits {
		for _, answer := range visit.Answers() {
			secrets.AddURL(answer.URL)
		}
		if visit.Page != nil {
			for _, address := range visit.Page.Addresses {
				secrets.AddURL(address)
			}
		}
	}
	secrets.Add(CookiesOf(seen.Visits)...)
	return &secrets
}

// CookiesOf returns the value of each cookie that an answer or a page's script has set.
func CookiesOf(visits checks.Visits) (values []string) {
	for _, visit := range visits {
		for _, answer := range visit.Answers() {
			for _, line := range answer.Header.Values("Set-Cookie") {
				values = append(values, probe.CookieValue(line))
			}
		}
		if visit.Page != nil {
			values = append(values, visit.Page.Cookies...)
		}
	}
	return values
}

func home(u *url.URL) string { return u.Scheme + "://" + u.Host + "/" }
