package run

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"botscent/internal/checks"
	"botscent/internal/run/crawl/action"
	"botscent/internal/run/devserver"
	"botscent/probe"
)

const (
	// DefaultStartWait covers a first compile, and a small site's build.
	DefaultStartWait = 2 * time.Minute
	// takenPatience is how long a URL has to show that another server has it.
	takenPatience = 2 * time.Second
	// maxSiteChanges bounds the checks that are repeated because a port was not the site after all.
	maxSiteChanges = 3
)

// Server is the project's server, which is started when a job needs it. Call Stop at the end.
type Server struct {
	Command devserver.Command
	// FindsAddress says that the job's URL has only a stand-in for its origin, which the server is to tell.
	FindsAddress bool
	// Wait is how long each start has to answer.
	Wait time.Duration

	// running is the latest start, and may have ended.
	running *devserver.Server
}

// Stop ends the server's processes. The next job starts it again.
func (s *Server) Stop() {
	if s.running != nil {
		s.running.Stop()
	}
}

// LastLines returns the end of what the latest start printed. It is outside text, and can hold secrets.
func (s *Server) LastLines() []string {
	if s.running == nil {
		return nil
	}
	return s.running.LastLines()
}

// IsTaken reports whether something answers at the URL that the job's server has yet to serve.
func (r *Runner) IsTaken(ctx context.Context, job Job) bool {
	ctx, cancel := context.WithTimeout(ctx, takenPatience)
	defer cancel()
	return !job.Server.FindsAddress && devserver.Answers(ctx, job.URL, func(ctx context.Context, page *url.URL) probe.Visit {
		return r.client.VisitOnce(ctx, probe.Navigation{URL: page, UserAgent: probe.DesktopUserAgent, MarksOnly: true, Follows: func(*url.URL) bool { return false }})
	})
}

// Serve returns the job with the URL at which its server answers, and starts that server unless it
// runs. If it does not answer, the job makes no requests. A job without a server is returned as it is.
func (r *Runner) Serve(ctx context.Context, job Job) Job {
	server, began := job.Server, time.Now()
	if server == nil {
		return job
	}
	job.served = checks.StartedServer{URL: job.URL, Wait: server.Wait}
	if server.running == nil || server.running.Ended() {
		server.Stop()
		var err error
		if server.running, err = devserver.Start(server.Command); err != nil {
			job.served.Failure = &devserver.Failure{Reason: err.Error()}
			return job
		}
	}
	ctx, cancel := context.WithTimeout(ctx, server.Wait)
	defer cancel()
	wanted := new(*job.URL)
	if server.FindsAddress {
		wanted.Scheme, wanted.Host = "", ""
	}
	page, failure := server.running.Await(ctx, wanted, r.askAsPerson(job), job.stage)
	job.URL = cmp.Or(page, job.URL)
	job.served.URL, job.served.Failure = job.URL, failure
	// Only --expect has more to wait for than an answer.
	if job.Wait = max(job.Wait-time.Since(began).Truncate(time.Second), 0); job.Expect == "" {
		job.Wait = 0
	}
	return job
}

// askAsPerson follows the redirects to the page that has to be compiled, but none that leaves the server or acts.
func (r *Runner) askAsPerson(job Job) devserver.Ask {
	return func(ctx context.Context, page *url.URL) probe.Visit {
		return r.client.VisitOnce(ctx, probe.Navigation{
			URL: page, UserAgent: probe.DesktopUserAgent, Credentials: probe.CredentialsFor(page, job.Supplied), MarksOnly: true,
			Timeout: 2 * job.Server.Wait, // a first compile can take all of the wait
			Follows: func(next *url.URL) bool { return isSameServer(next, page) && !(action.Judge{}).URLActs(next) },
		})
	}
}

func isSameServer(a, b *url.URL) bool {
	return probe.OriginOf(a) == probe.OriginOf(b) || (a.Port() == b.Port() && probe.IsLoopback(a.Hostname()) && probe.IsLoopback(b.Hostname()))
}

// hasMoved reports whether the address that was found for the site was only a step of its build, or a side service.
func (s *Server) hasMoved(ctx context.Context, checked checks.StartedServer) bool {
	return s.FindsAddress && checked.Failure == nil && s.running.Outranked(ctx, checked.URL)
}

// readServerLog notes whether the library logged the check's request for a page that came without an entry.
func readServerLog(ctx context.Context, job Job, seen *checks.Observations) {
	if seen.Server.URL == nil || seen.Server.NamedCheck || seen.GetsEntry() {
		return
	}
	if own := seen.Visits.First(checks.ByCheck, seen.GotSamePage); own.Made() && isSameServer(own.Response.URL, seen.Server.URL) {
		seen.Server.NamedCheck = job.Server.running.NamedTheCheck(ctx, own.Response)
	}
}
