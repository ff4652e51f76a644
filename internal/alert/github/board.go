// Package github keeps a repository's GitHub issues in line with a sweep. The issues are its only state.
package github

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/url"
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

// Board is the issues of one repository.
type Board struct {
	api *api
	dry bool
}

// New checks the options without making a request. Its errors are usage errors.
func New(options Options) (*Board, error) {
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
	api, err := newAPI(withSlash(base), options.Repo, token, cmp.Or(options.Log, io.Discard))
	if err != nil {
		return nil, err
	}
	return &Board{api: api, dry: options.Dry}, nil
}

func isRepo(repo string) bool {
	isName := func(name string) bool {
		const nameChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"
		return strings.Trim(name, ".") != "" && strings.Trim(name, nameChars) == ""
	}
	owner, name, _ := strings.Cut(repo, "/")
	return isName(owner) && isName(name)
}

func withSlash(base *url.URL) *url.URL {
	return &url.URL{Scheme: base.Scheme, Host: base.Host, Path: strings.TrimRight(base.Path, "/") + "/"}
}

// Publish files, updates and closes drift issues, then comments on the report issue. It returns nil
// once that comment is posted; a drift issue that could not be written is named there and in the log.
//
// listed counts the sites in the list, of which the sweep may have only some. recheck runs the named
// sites again. It is called at most once, with the sites whose failure would cause a write.
func (b *Board) Publish(ctx context.Context, sweep report.Sweep, listed int, recheck func(ctx context.Context, names []string) []report.Site) error {
	run := &run{api: b.api, dry: b.dry, id: rand.Text(), sweep: sweep}
	open, err := run.ourIssues(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the issues of %s: %w", b.api.repo, err)
	}
	drifts := findDrifts(sweep, open)
	run.readHistories(ctx, drifts)
	if names := toConfirm(drifts); len(names) > 0 {
		confirm(drifts, recheck(ctx, names))
	}
	run.writeDrifts(ctx, drifts)
	if err := run.postReport(ctx, open[reportKey()], drifts, listed); err != nil {
		return fmt.Errorf("cannot post the report to %s: %w", b.api.repo, err)
	}
	return nil
}

// run is the state of one Publish.
type run struct {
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
