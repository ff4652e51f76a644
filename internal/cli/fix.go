package cli

import (
	"bufio"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"botscent/internal/fix"
	"botscent/internal/fix/install"
	"botscent/internal/fix/ledger"
	"botscent/internal/run"
	"botscent/report"
	"botscent/report/text"
)

const writesOff = "BOTSCENT_FIX=0 turns every write to the project off"

// fixFlags are those of --fix.
type fixFlags struct{ on, dry, yes, install bool }

func (f *fixFlags) define(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.on, "fix", false, "apply the safe remedies to the project, then check again")
	cmd.Flags().BoolVar(&f.dry, "dry", false, "with --fix, show the diffs and write nothing")
	cmd.Flags().BoolVar(&f.yes, "yes", false, "with --fix, also apply the remedies that replace or remove something")
	cmd.Flags().BoolVar(&f.install, "install", false, "with --fix, add the library with the project's own package manager where it is missing")
}

func (f *fixFlags) validate(job run.Job) error {
	switch {
	case !f.on && (f.dry || f.yes):
		return errors.New("--dry and --yes say how --fix works: add --fix, or leave them out")
	case !f.on && f.install:
		return errors.New("--install is a step of --fix: add --fix, or leave it out")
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
	return ledger.Open(storeOf(system, job.Project), project)
}

func newRepair(system System, job run.Job) *fix.Run {
	return &fix.Run{Project: job.Opened, Ledger: ledgerOf(system, job), Version: Version, Dry: system.Getenv("BOTSCENT_FIX") == "0"}
}

// checkAndFix shows each remedy as it comes, unless the output is JSON. On a terminal it asks about a destructive one, and about an install.
func (s *session) checkAndFix(ctx context.Context, job run.Job) report.Result {
	began, system, repair := time.Now(), s.system, newRepair(s.system, job)
	if repair.Dry {
		system.say("%s, so --fix only shows its diffs", writesOff)
	}
	repair.Dry, repair.Install = repair.Dry || s.fix.dry, s.fix.install
	answers := bufio.NewReader(system.Stdin)
	ask := func(question string) bool {
		if s.output.json || repair.Dry || !system.isTerminal() {
			return false
		}
		_ = system.print(question + " [y/N] ")
		answer, _ := interruptibly(ctx, func() (string, error) { return answers.ReadString('\n') })
		return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
	}
	repair.MayRun = func(command string) bool {
		job.OnStage("")
		approved := s.fix.install || ask("The project does not have botscent. Run `"+command+"`?")
		if approved {
			system.say("running %s", command)
		}
		return approved
	}
	repair.OnFailure = func(failure *install.Failure) {
		job.OnStage("")
		s.sayLines(failure.LastLines())
	}
	repair.Approve = func(remedy report.Repair) bool {
		approved := s.fix.yes || !remedy.Destructive
		if s.output.json {
			return approved
		}
		job.OnStage("")
		shown := report.Clean(remedy, s.runner.Secrets(job, s.seen))
		shown.Diff = remedy.Diff
		_ = system.print(text.Card(shown, system.style())) // printing the result tells of a failure
		approved = approved || ask("Apply it?")
		_ = system.print("\n")
		return approved
	}
	if job.Server != nil {
		repair.InstallFirst(ctx, job.Selection(began))
		s.runner.ForgetScans()
	}
	s.observe(ctx, job)
	return repair.Concluded(s.runner, job, repair.Fix(ctx, s.runner, job, s.seen), began)
}
