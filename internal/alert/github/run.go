package github

import (
	"context"

	"botscent/report"
)

// Settle publishes a sweep and returns the exit code of a run with a board. That code says whether
// the report was posted, not how the sites are: a broken site has its issue, and a red scheduled
// run means that nobody was told.
func (b *Board) Settle(ctx context.Context, sweep report.Sweep, listed int, again func(context.Context, []string) []report.Site) (report.ExitCode, error) {
	if err := b.Publish(ctx, sweep, listed, again); err != nil {
		return report.ExitFailed, err
	}
	return report.ExitOK, nil
}
