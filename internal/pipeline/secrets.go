package pipeline

import (
	"net/url"

	"botscent/internal/checks"
	"botscent/internal/redact"
	"botscent/probe"
)

// secretsOf gathers every value that the page or an error could echo and no output may show.
func secretsOf(settings Settings, job Job, seen checks.Observations) *redact.Secrets {
	var secrets redact.Secrets
	secrets.AddHeaders(job.Header)
	for _, u := range []*url.URL{job.URL, job.Origin, settings.HTTP.Proxy.HTTP, settings.HTTP.Proxy.HTTPS} {
		secrets.AddURL(u)
	}
	visits := append([]probe.Visit{seen.Own, seen.Person, seen.Origin, seen.Deep.Person}, seen.Deep.Own...)
	if seen.Page != nil {
		secrets.Add(seen.Page.Cookies...)
		visits = append(visits, probe.Visit{Response: seen.Page.Document})
	}
	for _, visit := range visits {
		if visit.Response != nil {
			secrets.Add(visit.Response.CookieValues()...)
			secrets.AddURL(visit.Response.URL)
		}
	}
	return &secrets
}
