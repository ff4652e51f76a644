package run

import (
	"context"
	"crypto/rand"
	"io"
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
		if request.At == report.AtUnused && unused == nil {
			unused = UnusedURL(seen.Own.Response.URL) // a redirect could drop the new parameter
		}
		navigation := r.navigation(job, request, unused)
		switch request.Slot {
		case Own:
			if seen.Own = r.await(ctx, job, navigation, seen.Asked); job.Sparing {
				seen.Person = seen.Own
			}
		case Person:
			seen.Person = r.Navigate(ctx, job, navigation)
		case Origin:
			seen.Origin = r.Navigate(ctx, job, navigation)
		case DeepOwn:
			seen.Deep.Own = append(seen.Deep.Own, r.Navigate(ctx, job, navigation))
		case DeepPerson:
			seen.Deep.Person = r.Navigate(ctx, job, navigation)
		case Unpurged:
			seen.Unpurged = r.Navigate(ctx, job, navigation)
		case AfterChrome:
			navigation.URL = seen.Page.Document.URL
			seen.AfterChrome = r.Navigate(ctx, job, navigation)
		case Unkept:
			r.Navigate(ctx, job, navigation)
		case Guards:
			for _, path := range job.Guarded {
				seen.Guards = append(seen.Guards, r.tryGuard(ctx, job, path))
			}
		}
	}
}

func (r *Runner) navigation(job Job, request Request, unused *url.URL) probe.Navigation {
	navigation := probe.Navigation{URL: job.URL, UserAgent: r.userAgent(request.As), Credentials: job.Credentials(), MarksOnly: true, Follows: job.Follows}
	if request.Slot == Own || request.Slot == Unpurged {
		navigation.Awaited, navigation.MarksOnly = job.Expect, false
	}
	switch request.At {
	case report.AtPage:
		job.stage("requesting the page")
	case report.AtOrigin:
		job.stage("requesting the origin")
		navigation.URL, navigation.Credentials, navigation.Follows = job.Origin, probe.CredentialsFor(job.Origin, navigation.Credentials.Header), nil
		if job.Sparing { // it may redirect to the public page
			navigation.URL, navigation.Follows = UnusedURL(job.Origin), checks.IsUnused
		}
	case report.AtUnused:
		job.stage("requesting a URL that no cache has seen")
		if navigation.URL = unused; job.Sparing {
			navigation.Follows = func(next *url.URL) bool {
				return checks.IsUnused(next) && probe.OriginOf(next) == probe.OriginOf(unused)
			}
		}
	}
	return navigation
}

// Fetch gets a file of the job's site as a person, at the job's pace, and streams its body to read.
func (r *Runner) Fetch(ctx context.Context, job Job, file *url.URL, read func(io.Reader)) probe.Visit {
	navigation := probe.Navigation{URL: file, UserAgent: probe.DesktopUserAgent, Credentials: job.Credentials(), Follows: job.Follows}
	return paced(ctx, job, func() probe.Visit { return r.client.Fetch(ctx, navigation, read) })
}

// Navigate makes one navigation at the job's pace, and once more after an answer that is likely to pass.
func (r *Runner) Navigate(ctx context.Context, job Job, navigation probe.Navigation) probe.Visit {
	return paced(ctx, job, func() probe.Visit { return r.client.VisitOnce(ctx, navigation) })
}

func paced(ctx context.Context, job Job, visit func() probe.Visit) probe.Visit {
	first := pacedOnce(ctx, job, visit)
	if first.AwaitRetry(ctx) {
		return pacedOnce(ctx, job, visit)
	}
	return first
}

func pacedOnce(ctx context.Context, job Job, visit func() probe.Visit) probe.Visit {
	if job.Pace == nil {
		return visit()
	}
	job.Pace.Wait(ctx)
	made := visit()
	job.Pace.Heard(made)
	return made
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
