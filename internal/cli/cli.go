// Package cli reads the command line and runs a subcommand.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"botscent/internal/redact"
	"botscent/internal/suggest"
	"botscent/probe"
	"botscent/report"
)

// Version is the command's version, also in its user agent.
const Version = "0.1.0"

// maxMessage is the length, in characters, to which a line on stderr is cut.
const maxMessage = 1000

// System is all that the command takes from its process.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Environ        func() []string
}

// say writes one cleaned line to stderr.
func (s System) say(format string, args ...any) {
	fmt.Fprintln(s.Stderr, "botscent: "+redact.Clean(fmt.Sprintf(format, args...), maxMessage))
}

// command is a subcommand with its flags.
type command interface {
	// define registers the flags and returns the text that --help prints before and after them.
	define(flags *pflag.FlagSet) (about, examples string)
	// run returns an error only before it has written to stdout, or when that writing failed.
	run(ctx context.Context, system System, operands []string) (report.ExitCode, error)
}

func newCommand(name string) command {
	switch name {
	case "check":
		return &checkCommand{}
	case "sweep":
		return &sweepCommand{}
	case "doctor":
		return &doctorCommand{}
	case "demo":
		return &demoCommand{}
	default:
		return nil
	}
}

const overview = `botscent verifies a Botscent install from outside.

Usage:
  botscent check <url>     test one page, and the project in this folder
  botscent sweep [file]    test every site in a list
  botscent doctor          say whether this machine can run a check
  botscent demo [fault]    check a built-in sample site
  botscent --version       print the version

Examples:
  botscent check http://localhost:3000/
  botscent check https://shop.example/ --deep --report
  botscent demo leaking-cache

Run botscent <command> --help for a command's flags.
`

// Run runs the command line and returns its exit code, which means nothing once ctx has ended.
func Run(ctx context.Context, system System, args []string) report.ExitCode {
	exit, err := dispatch(ctx, system, args)
	if err == nil {
		return exit
	}
	if ctx.Err() == nil {
		system.say("%v", err)
	}
	return report.ExitUsage
}

func dispatch(ctx context.Context, system System, args []string) (report.ExitCode, error) {
	if len(args) == 0 {
		return 0, errors.New("no command given: try botscent check <url>, or botscent --help")
	}
	name, rest := args[0], args[1:]
	switch {
	case name == "help" && len(rest) > 0:
		name, rest = rest[0], []string{"--help"}
	case name == "help" || name == "--help" || name == "-h":
		return report.ExitOK, system.print(overview)
	case name == "--version":
		return report.ExitOK, system.print(Version + "\n")
	}
	chosen := newCommand(name)
	if chosen == nil {
		return 0, unknownCommand(name)
	}
	flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	about, examples := chosen.define(flags)
	version := flags.Bool("version", false, "print the version")
	help := flags.BoolP("help", "h", false, "print this help")
	switch err := flags.Parse(rest); {
	case err != nil:
		return 0, flagError(flags, err)
	case *help:
		return report.ExitOK, system.print(about + "\n\nFlags:\n" + flagHelp(flags) + "\nExamples:\n" + examples + "\n")
	case *version:
		return report.ExitOK, system.print(Version + "\n")
	}
	return chosen.run(ctx, system, flags.Args())
}

// flagHelp is our own, since pflag's follows every switch with [=true|false].
func flagHelp(flags *pflag.FlagSet) string {
	const width, nameWidth = 96, 28
	page := report.Page{Style: report.Style{Width: width}}
	flags.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		if flag.Value.Type() == "bool" {
			value = ""
		}
		page.Row(usage, report.Plain, report.Cell{Width: 2}, report.Cell{Text: "--" + flag.Name + " " + value, Width: nameWidth})
	})
	return page.String()
}

func (s System) print(text string) error {
	_, err := io.WriteString(s.Stdout, text)
	return outputError(err)
}

func outputError(err error) error {
	if err != nil {
		return fmt.Errorf("cannot write the output: check where it is sent: %w", err)
	}
	return nil
}

// unknownCommand repeats only a plain word, since anything else could hold a secret.
func unknownCommand(typed string) error {
	if page, err := probe.ParseURL(typed); err == nil {
		return fmt.Errorf("no command given: did you mean botscent check %s", probe.Display(page))
	}
	if flag, isFlag := strings.CutPrefix(typed, "-"); isFlag {
		flag, _, _ = strings.Cut(strings.TrimPrefix(flag, "-"), "=")
		if nearest, ok := suggest.Nearest(flag, []string{"version", "help"}); ok {
			return fmt.Errorf("unknown flag: did you mean --%s?", nearest)
		}
		return errors.New("flags go after the command, as in botscent check <url> --json; see botscent --help")
	}
	if strings.ContainsAny(typed, ".:/?@=") {
		return errors.New("no command given: try botscent check <url>, with a URL that starts with http:// or https://")
	}
	return fmt.Errorf("unknown command %q: %s", typed, suggest.NextStep(typed, []string{"check", "sweep", "doctor", "demo"}))
}

// flagError rewords pflag's errors, which repeat whole arguments and name no next step.
func flagError(flags *pflag.FlagSet, err error) error {
	seeHelp := fmt.Sprintf("see botscent %s --help", flags.Name())
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		typed, shown := unknown.GetSpecifiedName(), "--"+unknown.GetSpecifiedName()
		if cluster := unknown.GetSpecifiedShortnames(); cluster != "" {
			typed, shown = cluster, "-"+unknown.GetSpecifiedName()
		}
		if nearest, ok := suggest.Nearest(typed, names); ok {
			return fmt.Errorf("unknown flag %s: did you mean --%s?", shown, nearest)
		}
		return fmt.Errorf("unknown flag %s: %s", shown, seeHelp)
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return fmt.Errorf("--%s needs a value: %s", missing.GetFlag().Name, seeHelp)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if own, isOwn := errors.AsType[valueError](err); isOwn {
			return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, own)
		}
		return fmt.Errorf("--%s does not take that value: %s", invalid.GetFlag().Name, seeHelp)
	}
	return fmt.Errorf("a flag cannot be read: %s", seeHelp)
}
