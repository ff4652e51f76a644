package run

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"botscent/internal/checks"
	"botscent/probe"
)

// send makes one request. Every try is a visit, and the last supersedes the others.
func (r *Runner) send(ctx context.Context, job Job, request Request) (visits checks.Visits) {
	if request.As == checks.AsChrome {
		return r.browse(ctx, job, request.Request)
	}
	navigation := r.navigation(job, request)
	try := func() checks.Visit {
		return checks.Visit{Request: request.Request, Visit: paced(ctx, job, func() probe.Visit { return r.client.VisitOnce(ctx, navigation) })}
	}
	first := try()
	if first.Superseded = !request.NoRetry && first.AwaitRetry(ctx); first.Superseded {
		return checks.Visits{first, try()}
	}
	return checks.Visits{first}
}

func (r *Runner) navigation(job Job, request Request) probe.Navigation {
	agents := map[checks.Identity]string{checks.AsCheck: probe.OwnUserAgent(r.config.Version), checks.AsDesktop: probe.DesktopUserAgent}
	navigation := probe.Navigation{
		URL: request.URL, UserAgent: agents[request.As], Header: http.Header{}, Credentials: job.Credentials(), Follows: job.Follows, MarksOnly: !request.WholeBody,
		Timeout: request.Timeout,
	}
	if request.CacheControl != "" {
		navigation.Header.Set("Cache-Control", string(request.CacheControl))
	}
	if request.Signed {
		addSignature(navigation.Header)
	}
	switch request.At {
	case checks.AtGuard:
		navigation.Credentials.Header.Del("Cookie")
		navigation.Follows = func(next *url.URL) bool { return checks.IsSamePage(request.Guarded, next) }
	case checks.AtOrigin:
		navigation.Credentials, navigation.Follows = probe.CredentialsFor(job.Origin, navigation.Credentials.Header), nil
		navigation.Detour = checks.KeepUnused(request.URL)
	case checks.AtUnused:
		navigation.Detour, navigation.Awaited = checks.KeepUnused(request.URL), job.Expect
	case checks.AtPage:
		navigation.Awaited = job.Expect
	}
	if navigation.MarksOnly {
		navigation.Awaited = ""
	}
	return navigation
}

// Fetch gets a file of the job's site as a person, at the job's pace, and streams its body to read.
func (r *Runner) Fetch(ctx context.Context, job Job, file *url.URL, read func(io.Reader)) probe.Visit {
	navigation := probe.Navigation{URL: file, UserAgent: probe.DesktopUserAgent, Credentials: job.Credentials(), Follows: job.Follows, Stream: read}
	fetch := func() probe.Visit { return r.client.VisitOnce(ctx, navigation) }
	if first := paced(ctx, job, fetch); !first.AwaitRetry(ctx) {
		return first
	}
	return paced(ctx, job, fetch)
}

func paced(ctx context.Context, job Job, visit func() probe.Visit) probe.Visit {
	if job.Pace == nil {
		return visit()
	}
	job.Pace.Wait(ctx)
	made := visit()
	job.Pace.Heard(made)
	return made
}
