// Package cli reads the command line and runs a subcommand.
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

// commands makes each subcommand, by its name.
var commands = map[string]func() command{
	"check":      func() command { return &checkCommand{} },
	"undo":       func() command { return &undoCommand{} },
	"explain":    func() command { return explainCommand{} },
	"crawl":      func() command { return &crawlCommand{} },
	"sweep":      func() command { return &sweepCommand{} },
	"status":     func() command { return &statusCommand{} },
	"doctor":     func() command { return &doctorCommand{} },
	"demo":       func() command { return &demoCommand{} },
	"completion": func() command { return &completionCommand{} },
}

// helpOrder is the order in which a new user needs the commands.
var helpOrder = []string{"check", "explain", "undo", "crawl", "sweep", "status", "doctor", "demo", "completion"}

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
	needsAll := commands[called] == nil || called == "completion"
	for name, newCommand := range commands {
		if needsAll || name == called {
			root.AddCommand(subcommand(name, newCommand(), system, exit))
		}
	}
	return root
}

func subcommand(name string, chosen command, system System, exit *report.ExitCode) *cobra.Command {
	cmd := &cobra.Command{Use: name, Args: cobra.ArbitraryArgs, ValidArgsFunction: cobra.NoFileCompletions}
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

func commandNames() []string {
	return slices.DeleteFunc(slices.Clone(helpOrder), func(name string) bool { return commands[name] == nil })
}

// operand returns the only operand, or else the default.
func operand(operands []string, otherwise string) string {
	return append(operands, otherwise)[0]
}
