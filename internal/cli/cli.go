// Package cli reads the command line and runs a subcommand.
//
// cli.go picks the command, and each has a file of its name. check, crawl and demo share session.go, to which
// fix.go, server.go and interactive.go add what their flags do. A result leaves through output.go, and a sweep's
// news through alerts.go. flags.go, usage.go and help.go fit Cobra to our rules, and system.go is the process.
package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"botscent/report"
)

// Version is the command's version, also in its user agent.
const Version = "0.3.0"

// command is a subcommand with the values of its flags.
type command interface {
	// define fills in the help and the flags.
	define(*cobra.Command)
	// run returns an error only before it has written to stdout, or when that writing failed.
	run(ctx context.Context, system System, operands []string) (report.ExitCode, error)
}

type namedCommand struct {
	name string
	command
}

// commands are in the order in which a new user needs them.
func commands() []namedCommand {
	return []namedCommand{
		{"check", &checkCommand{}},
		{"explain", explainCommand{}},
		{"undo", &undoCommand{}},
		{"crawl", &crawlCommand{}},
		{"sweep", &sweepCommand{}},
		{"status", &statusCommand{}},
		{"doctor", &doctorCommand{}},
		{"demo", &demoCommand{}},
		{"completion", &completionCommand{}},
	}
}

// Run runs the command line and returns its exit code, which means nothing once ctx has ended.
func Run(ctx context.Context, system System, args []string) report.ExitCode {
	system = system.givingWayTo(ctx)
	exit := report.ExitOK
	root := newRoot(system, operand(args, ""), &exit)
	root.SetArgs(append([]string{}, args...)) // for nil, Cobra reads the process's own
	if err := root.ExecuteContext(ctx); err != nil {
		if ctx.Err() == nil {
			system.say("%v", err)
		}
		return report.ExitUsage
	}
	return exit
}

// newRoot defines only the command that is called, where that needs no other: all their flags would slow every start.
func newRoot(system System, called string, exit *report.ExitCode) *cobra.Command {
	root := &cobra.Command{
		Use: "botscent", SilenceErrors: true, SilenceUsage: true, DisableFlagParsing: true, Args: cobra.ArbitraryArgs,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(root *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return errors.New("no command given: try botscent check <url>, or botscent --help")
			case args[0] == "--help" || args[0] == "-h":
				return system.print(helpText(root))
			case args[0] == "--version":
				return system.print(Version + "\n")
			default:
				return unknownCommand(args[0])
			}
		},
	}
	root.SetOut(system.Stdout)
	root.SetErr(system.Stderr)
	root.SetFlagErrorFunc(flagError)
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		if err := system.print(helpText(cmd)); err != nil {
			system.say("%v", err)
			*exit = report.ExitUsage
		}
	})
	root.SetHelpCommand(helpCommand(system))
	needsAll := !slices.Contains(commandNames(), called) || called == "completion"
	for _, next := range commands() {
		if needsAll || next.name == called {
			root.AddCommand(subcommand(next, system, exit))
		}
	}
	return root
}

func subcommand(chosen namedCommand, system System, exit *report.ExitCode) *cobra.Command {
	cmd := &cobra.Command{Use: chosen.name, Args: cobra.ArbitraryArgs, ValidArgsFunction: cobra.NoFileCompletions}
	flags := cmd.Flags()
	flags.SortFlags = false
	chosen.define(cmd)
	version := flags.Bool("version", false, "print the version")
	flags.BoolP("help", "h", false, "print this help")
	cmd.RunE = func(cmd *cobra.Command, operands []string) (err error) {
		if *version {
			return system.print(Version + "\n")
		}
		*exit, err = chosen.run(cmd.Context(), system, operands)
		return err
	}
	return cmd
}

func commandNames() (names []string) {
	for _, next := range commands() {
		names = append(names, next.name)
	}
	return names
}

// operand returns the only operand, or else the default.
func operand(operands []string, otherwise string) string {
	return append(operands, otherwise)[0]
}
