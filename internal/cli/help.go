package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"botscent/report/text"
)

// The columns of the help.
const (
	helpWidth     = 96
	helpNameWidth = 28
)

func helpCommand(system System) *cobra.Command {
	return &cobra.Command{
		Use: "help [command]", Short: "print a command's flags", ValidArgs: commandNames(), DisableFlagParsing: true,
		RunE: func(help *cobra.Command, names []string) error {
			root := help.Root()
			chosen, _, _ := root.Find(names[:min(len(names), 1)])
			if len(names) > 0 && chosen == root {
				return unknownCommand(names[0])
			}
			if chosen == help {
				chosen = root
			}
			return system.print(helpText(chosen))
		},
	}
}

func helpText(cmd *cobra.Command) string {
	if !cmd.HasParent() {
		return overview(cmd)
	}
	return "Usage: botscent " + cmd.Use + " [flags]\n\n" + cmd.Long + "\n\nFlags:\n" + flagHelp(cmd.Flags()) + "\nExamples:\n" + cmd.Example + "\n"
}

func overview(root *cobra.Command) string {
	page := text.Page{Style: text.Style{Width: helpWidth}}
	row := func(usage, job string) {
		page.Row(job, text.Plain, text.Cell{Width: 2}, text.Cell{Text: "botscent " + usage + "  ", Width: helpNameWidth + 2})
	}
	for _, name := range commandNames() {
		cmd, _, _ := root.Find([]string{name})
		row(cmd.Use, cmd.Short)
	}
	row("--version", "print the version")
	return "botscent verifies a Botscent install from outside.\n\nUsage:\n" + page.String() + `
Examples:
  botscent check --dev --fix --install
  botscent check https://shop.example/ --report
  botscent demo leaking-cache

Run botscent <command> --help for a command's flags.
`
}

// flagHelp is our own, since pflag's follows every switch with [=true|false].
func flagHelp(flags *pflag.FlagSet) string {
	page := text.Page{Style: text.Style{Width: helpWidth}}
	flags.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		if flag.NoOptDefVal != "" {
			value = ""
		}
		name := "--" + flag.Name
		if flag.Shorthand != "" && flag.Name != "help" {
			name += ", -" + flag.Shorthand
		}
		page.Row(usage, text.Plain, text.Cell{Width: 2}, text.Cell{Text: strings.TrimSpace(name+" "+value) + " ", Width: helpNameWidth})
	})
	return page.String()
}
