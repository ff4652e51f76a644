package pipeline

import (
	"context"
	"crypto/rand"
	"strings"

	"botscent/internal/checks"
	"botscent/probe"
)

// deepRequests: some caches store a response only on its second or third use.
const deepRequests = 3

// request makes the HTTP visits, in the order that lets a leaking cache show itself.
func request(ctx context.Context, settings Settings, job Job, credentials probe.Credentials) checks.Observations {
	client := probe.NewClient(settings.HTTP)
	defer client.Close()
	seen := checks.Observations{Asked: checks.Asked{Expect: job.Expect, Wait: job.Wait, Timeout: settings.HTTP.Timeout}}
	if len(credentials.Header) > 0 {
		seen.Asked.CredentialsFor = credentials.Origin
	}
	own := probe.Navigation{URL: job.URL, UserAgent: probe.OwnUserAgent(settings.Version), Credentials: credentials, Awaited: job.Expect}

	job.stage("requesting the page")
	if job.Wait > 0 {
		seen.Own = await(ctx, client, own, seen.Asked, job.OnRetry)
	} else {
		seen.Own = client.Visit(ctx, own)
	}
	if !seen.Reached() {
		return seen
	}
	seen.Person = client.Visit(ctx, probe.Navigation{URL: job.URL, Credentials: credentials, MarksOnly: true})
	own.Awaited, own.MarksOnly = "", true
	if job.Origin != nil {
		job.stage("requesting the origin")
		direct := own
		direct.URL, direct.Credentials = job.Origin, probe.CredentialsFor(job.Origin, credentials.Header)
		seen.Origin = client.Visit(ctx, direct)
	}
	if job.Deep {
		job.stage("requesting a URL that no cache has seen")
		own.URL = seen.Own.Response.URL // a redirect could drop the new parameter
		seen.Deep = goDeep(ctx, client, own)
	}
	return seen
}

// goDeep tests the cache on a URL of its own, so that a leak harms nobody.
func goDeep(ctx context.Context, client *probe.Client, navigation probe.Navigation) checks.Deep {
	unseen := *navigation.URL
	unseen.RawQuery = strings.TrimPrefix(unseen.RawQuery+"&"+checks.DeepParameter+"="+strings.ToLower(rand.Text()), "&")
	navigation.URL = &unseen
	var deep checks.Deep
	for range deepRequests {
		visit := client.Visit(ctx, navigation)
		if deep.Own = append(deep.Own, visit); !checks.IsUnseen(visit) {
			break
		}
	}
	navigation.UserAgent = probe.DesktopUserAgent
	deep.Person = client.Visit(ctx, navigation)
	return deep
}
