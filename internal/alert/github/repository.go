// Package github keeps a repository's GitHub issues in line with a sweep. ownissues.go finds those that
// a sweep filed, by their marker; drift.go decides what each needs; publish.go and write.go do it, with
// the words of issuetext.go and reporttext.go; api.go makes the requests.
package github

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"

	"botscent/probe"
	"botscent/report"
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
	// Dry makes every read and no write.
	Dry bool
	// Log gets a line for each write, and with Dry its body too. It also hears of waits and of
	// failed writes that do not stop the report.
	Log io.Writer
}

// Repository is the issues of one repository.
type Repository struct {
	api *api
	dry bool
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
	token := strings.TrimSpace(options.Token)
	if token == "" {
		return nil, fmt.Errorf("--github needs GITHUB_TOKEN: set it to a token that can read and write the issues of %s", options.Repo)
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("GITHUB_TOKEN holds a space or a character that no token has: set it to the token alone")
	}
	api, err := newAPI(base.JoinPath("/"), options.Repo, token, cmp.Or(options.Log, io.Discard))
	if err != nil {
		return nil, err
	}
	return &Repository{api: api, dry: options.Dry}, nil
}

func isRepo(repo string) bool {
	isName := func(name string) bool {
		const nameChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"
		return strings.Trim(name, ".") != "" && strings.Trim(name, nameChars) == ""
	}
	owner, name, _ := strings.Cut(repo, "/")
	return isName(owner) && isName(name)
}

// Publish files, updates and closes drift issues, then comments on the report issue. It returns nil
// once that comment is posted; a drift issue that could not be written is named there and in the log.
//
// listed counts the sites in the list, of which the sweep may have only some. recheck runs the named
// sites again. It is called at most once, with the sites whose failure would cause a write.
func (repo *Repository) Publish(ctx context.Context, sweep report.Sweep, listed int, recheck func(ctx context.Context, names []string) []report.Site) error {
	p := &publisher{api: repo.api, dry: repo.dry, id: rand.Text(), sweep: sweep}
	open, err := p.ourIssues(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the issues of %s: %w", repo.api.repo, err)
	}
	drifts := findDrifts(sweep, open)
	p.readComments(ctx, drifts)
	if names := toConfirm(drifts); len(names) > 0 {
		confirm(drifts, recheck(ctx, names))
	}
	p.writeDrifts(ctx, drifts)
	if err := p.postReport(ctx, open[reportKey()], drifts, listed); err != nil {
		return fmt.Errorf("cannot post the report to %s: %w", repo.api.repo, err)
	}
	return nil
}

// publisher is the state of one Publish.
type publisher struct {
	api   *api
	dry   bool
	sweep report.Sweep
	// id marks this run's comments, so that one whose answer was lost can be found.
	id string
	// account is whom the token acts as, once that had to be known.
	account *login
	// guessedAccount says that the server could not tell, so an issue's author stands in.
	guessedAccount bool
	// creations counts the issues and comments made.
	creations int
}
