package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"botscent/internal/base/redact"
	"botscent/internal/cli/options"
	"botscent/internal/fix/install"
	"botscent/internal/fix/ledger"
	"botscent/report"
)

type undoCommand struct{ site options.Site }

func (c *undoCommand) define(cmd *cobra.Command) {
	cmd.Short = "take the last --fix back"
	cmd.Long = `Gives back every byte that the last --fix changed in this project, and removes the files that it
made. Run again, it takes back the run before. If one of those files has changed since, or there
is nothing to undo, it changes nothing and exits 1.`
	cmd.Example = `  botscent undo
  botscent undo --project apps/web`
	cmd.Args = atMost(0, "undo takes no URL or file: it takes back the last --fix of the project, which --project names")
	parsed(cmd, "project", "undo in the project in this `folder` (default: the current one)", into(&c.site.Project))
}

func (c *undoCommand) run(ctx context.Context, system System, _ []string) (report.ExitCode, error) {
	job, err := newJob(ctx, system, c.site)
	if err != nil {
		return 0, err
	}
	if system.Getenv("BOTSCENT_FIX") == "0" {
		system.say("%s: unset it to undo", writesOff)
		return report.ExitFailed, nil
	}
	changes, err := ledgerOf(system, job).Undo(ctx)
	if err != nil {
		for line := range strings.Lines(err.Error()) {
			system.say("%s", line)
		}
		return report.ExitFailed, nil
	}
	var text strings.Builder
	for _, change := range changes {
		did := "restored"
		if change.After.Content == nil {
			did = "removed "
		}
		text.WriteString("  " + did + "  " + redact.Clean(change.Path, maxMessage) + "\n")
	}
	text.WriteString("The project is as it was before the last --fix.\n")
	if slices.ContainsFunc(changes, func(change ledger.Change) bool { return install.IsManifest(change.Path) }) {
		text.WriteString("What its package manager unpacked stays until that next cleans up.\n")
	}
	return report.ExitOK, system.print(text.String())
}
