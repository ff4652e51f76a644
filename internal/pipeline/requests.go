package pipeline

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"

	"botscent/internal/checks"
	"botscent/probe"
	"botscent/report"
)

// Ask makes the plan's requests, and adds their answers to seen.
func (r *Runner) Ask(ctx context.Context, job Job, plan Plan, seen *checks.Observations) {
	var unused *url.URL
	for _, request := range plan {
		if request.When != nil && !request.When(*seen) {
			continue
		}
		navigation := probe.Navigation{URL: job.URL, UserAgent: r.userAgent(request.As), Credentials: job.Credentials(), MarksOnly: request.Slot != Own}
		switch request.At {
		case report.AtPage:
			job.stage("requesting the page")
		case report.AtOrigin:
			job.stage("requesting the origin")
			navigation.URL, navigation.Credentials = job.Origin, probe.CredentialsFor(job.Origin, navigation.Credentials.Header)
		case report.AtUnused:
			job.stage("requesting a URL that no cache has seen")
			if unused == nil {
				unused = UnusedURL(seen.Own.Response.URL) // a redirect could drop the new parameter
			}
			navigation.URL = unused
		}
		switch request.Slot {
		case Own:
			navigation.Awaited = job.Expect
			seen.Own = r.await(ctx, job, navigation, seen.Asked)
		case Person:
			seen.Person = r.Navigate(ctx, job, navigation)
		case Origin:
			seen.Origin = r.Navigate(ctx, job, navigation)
		case DeepOwn:
			seen.Deep.Own = append(seen.Deep.Own, r.Navigate(ctx, job, navigation))
		case DeepPerson:
			seen.Deep.Person = r.Navigate(ctx, job, navigation)
		}
	}
}

// Navigate makes one navigation at the job's pace, and once more after an answer that is likely to pass.
func (r *Runner) Navigate(ctx context.Context, job Job, navigation probe.Navigation) probe.Visit {
	visit := r.navigateOnce(ctx, job, navigation)
	if visit.AwaitRetry(ctx) {
		return r.navigateOnce(ctx, job, navigation)
	}
	return visit
}

func (r *Runner) navigateOnce(ctx context.Context, job Job, navigation probe.Navigation) probe.Visit {
	if job.Pace == nil {
		return r.client.VisitOnce(ctx, navigation)
	}
	job.Pace.Wait(ctx)
	visit := r.client.VisitOnce(ctx, navigation)
	job.Pace.Heard(visit)
	return visit
}

func (r *Runner) userAgent(as Identity) string {
	switch as {
	case Itself:
		return probe.OwnUserAgent(r.config.Version)
	case Desktop:
		return probe.DesktopUserAgent
	default:
		return ""
	}
}

// UnusedURL returns the page's URL with a query parameter that no one has used.
func UnusedURL(page *url.URL) *url.URL {
	unused := *page
	unused.RawQuery = strings.TrimPrefix(unused.RawQuery+"&"+checks.DeepParameter+"="+strings.ToLower(rand.Text()), "&")
	return &unused
}
