package cli

import (
	"bufio"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"botscent/internal/fix"
	"botscent/internal/fix/ledger"
	"botscent/internal/run"
	"botscent/report"
	"botscent/report/text"
)

const writesOff = "BOTSCENT_FIX=0 turns every write to the project off"

// fixFlags are those of --fix.
type fixFlags struct{ on, dry, yes bool }

func (f *fixFlags) define(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.on, "fix", false, "apply the safe remedies to the project, then check again")
	cmd.Flags().BoolVar(&f.dry, "dry", false, "with --fix, show the diffs and write nothing")
	cmd.Flags().BoolVar(&f.yes, "yes", false, "with --fix, also apply the remedies that replace or remove something")
}

func (f *fixFlags) validate(job run.Job) error {
	switch {
	case !f.on && (f.dry || f.yes):
		return errors.New("--dry and --yes say how --fix works: add --fix, or leave them out")
	case f.on && job.Opened == nil:
		return errors.New("--fix has no project to edit: run it in the project's folder, or name that with --project")
	default:
		return nil
	}
}

func ledgerOf(system System, job run.Job) *ledger.Ledger {
	project := resolved(".")
	if job.Opened != nil {
		project = job.Opened.Root()
	}
	return ledger.Open(storeOf(system, job), project)
}

func newRepair(system System, job run.Job) *fix.Run {
	return &fix.Run{Project: job.Opened, Ledger: ledgerOf(system, job), Version: Version, Dry: system.Getenv("BOTSCENT_FIX") == "0"}
}

// start returns the run, which in text shows each remedy as it comes, and on a terminal asks about a destructive one.
func (f *fixFlags) start(ctx context.Context, system System, job run.Job, asJSON bool, clean func(report.Repair) report.Repair) *fix.Run {
	run := newRepair(system, job)
	if run.Dry {
		system.say("%s, so --fix only shows its diffs", writesOff)
	}
	run.Dry = run.Dry || f.dry
	answers := bufio.NewReader(system.Stdin)
	run.Approve = func(remedy report.Repair) bool {
		approved := f.yes || !remedy.Destructive
		if asJSON {
			return approved
		}
		shown := clean(remedy)
		shown.Diff = remedy.Diff
		_ = system.print(text.Card(shown, system.style())) // printing the result tells of a failure
		if !approved && !run.Dry && system.isTerminal() {
			_ = system.print("Apply it? [y/N] ")
			answer, _ := interruptibly(ctx, func() (string, error) { return answers.ReadString('\n') })
			approved = slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
		}
		_ = system.print("\n")
		return approved
	}
	return run
}
