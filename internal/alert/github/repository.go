// Package github keeps one issue open for each alert, and comments on a report issue after each sweep.
// The issues say what was told, so it works where no store lasts.
//
// ownissues.go finds the issues that a sweep filed, by their marker. thread.go sets each beside its
// event, publish.go and write.go act on that with the words of issuetext.go and reporttext.go, and
// api.go makes the requests.
package github

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"botscent/internal/alert"
	"botscent/internal/base/pause"
	"botscent/probe"
)

const defaultAPIURL = "https://api.github.com/"

// Options says which repository to write to, and how.
type Options struct {
	// Repo is OWNER/REPO.
	Repo string
	// Token is the value of GITHUB_TOKEN.
	Token string
	// APIURL is the value of GITHUB_API_URL; "" is github.com.
	APIURL string
	// Log gets a line for each write, and in a dry run its body too. It also hears of waits and of
	// failed writes that do not stop the report.
	Log io.Writer
}

// Repository is the issues of one repository. It makes one request at a time.
type Repository struct {
	Options
	base    *url.URL
	client  *github.Client
	limiter rateLimiter
	// spamError is the answer after which GitHub wants no more writes.
	spamError *apiError
}

// New checks the options without making a request. Its errors are usage errors.
func New(options Options) (*Repository, error) {
	if !isRepo(options.Repo) {
		return nil, errors.New("--github takes OWNER/REPO, as in acme/sites: give the two names alone, not a URL")
	}
	base, err := probe.ParseURL(cmp.Or(strings.TrimSpace(options.APIURL), defaultAPIURL))
	if err != nil || base.User != nil || base.RawQuery != "" || base.Fragment != "" {
		return nil, errors.New("GITHUB_API_URL is not an API's address: unset it for github.com, or give one such as https://github.example.com/api/v3")
	}
	options.Token, options.Log = strings.TrimSpace(options.Token), cmp.Or(options.Log, io.Discard)
	if options.Token == "" {
		return nil, fmt.Errorf("--github needs GITHUB_TOKEN: set it to a token that can read and write the issues of %s", options.Repo)
	}
	if strings.ContainsFunc(options.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("GITHUB_TOKEN holds a space or a character that no token has: set it to the token alone")
	}
	r := &Repository{Options: options, base: base.JoinPath("/"), limiter: rateLimiter{now: time.Now, sleep: pause.For}}
	r.client, err = github.NewClient(
		github.WithHTTPClient(&http.Client{Timeout: requestTimeout, CheckRedirect: r.checkRedirect}),
		github.WithURLs(new(r.base.String()), new(r.base.String())),
		github.WithAuthToken(options.Token),
		github.WithUserAgent("botscent"),
		github.WithDisableRateLimitCheck(), // the limiter waits where the library would refuse
	)
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL cannot be used: %w", err)
	}
	return r, nil
}

func isRepo(repo string) bool {
	isName := func(name string) bool {
		const nameChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"
		return strings.Trim(name, ".") != "" && strings.Trim(name, nameChars) == ""
	}
	owner, name, _ := strings.Cut(repo, "/")
	return isName(owner) && isName(name)
}

// Deliver files, updates, reopens and closes issues, then comments on the report issue. It returns nil
// once that comment is posted; an issue that could not be written is named there and in the log.
// It runs a site again, once at most, before it writes of a problem there.
func (r *Repository) Deliver(ctx context.Context, run alert.Run) error {
	saved := alert.Open[struct{}](ctx, run, "github "+strings.ToLower(r.base.Host+"/"+r.Repo))
	defer saved.Close()
	p := &publisher{Repository: r, run: run, id: rand.Text()}
	open, err := p.ourIssues(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the issues of %s: %w", r.Repo, err)
	}
	threads := threadsOf(run.Sweep, open)
	p.readComments(ctx, threads)
	threads[0].issues = slices.DeleteFunc(threads[0].issues, func(outage issue) bool { return !outage.told().IsOfList(run.Listed) })

	earlier := saved.State
	earlier.Open = threads.told()
	if saved.IsNew {
		run.Store.Warn("the store has no earlier sweep for %s: issues are filed and closed without one, but unconfirmed sites, alert_after and resolve_after need it; in CI, keep BOTSCENT_STATE_DIR between runs", r.Repo)
		// Earlier sweeps have reported here, so their store was lost, and a count would never end.
		earlier.Forgetful = earlier.Forgetful || len(open[reportKey]) > 0
	}
	events, next := alert.Events(earlier, run)
	threads.take(events, next)
	threads.recheck(ctx, earlier, run)
	p.findClosed(ctx, threads)
	p.writeEvents(ctx, threads)
	saved.Save(threads.toKeep(earlier, next), nil)
	if err := p.postReport(ctx, open[reportKey], threads); err != nil {
		return fmt.Errorf("cannot post the report to %s: %w", r.Repo, err)
	}
	return nil
}

// publisher is the state of one Deliver.
type publisher struct {
	*Repository
	run alert.Run
	// id marks this run's comments, so that one whose answer was lost can be found.
	id string
	// account is the login that the token acts as, once that had to be known.
	account *string
	// guessedAccount says that the server could not tell, so an issue's author stands in.
	guessedAccount bool
	// creations counts the issues and comments made.
	creations int
}
