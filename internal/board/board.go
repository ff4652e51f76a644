// Package board keeps a repository's GitHub issues in line with a sweep.
package board

import (
	"context"
	"errors"
	"io"

	"botscent/report"
)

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
	// Log gets a line for each write, and with Dry its body too.
	Log io.Writer
}

// Board is the issues of one repository.
type Board struct{}

// New checks the options without making a request.
func New(Options) (*Board, error) { return nil, errors.ErrUnsupported }

// Publish brings the issues in line with the sweep.
func (b *Board) Publish(ctx context.Context, sweep report.Sweep, listed []string, recheck func(ctx context.Context, names []string) []report.Site) error {
	return errors.ErrUnsupported
}
