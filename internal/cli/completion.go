package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"botscent/internal/base/suggest"
	"botscent/report"
)

var shells = []string{"bash", "zsh", "fish", "powershell"}

type completionCommand struct{ cmd *cobra.Command }

func (c *completionCommand) define(cmd *cobra.Command) {
	c.cmd = cmd
	cmd.Use, cmd.Short = "completion <shell>", "print the script that completes commands and flags"
	cmd.Long = "Prints the completion script for bash, zsh, fish or powershell. It completes commands, flags,\ncheck ids, problem codes and the demo's faults."
	cmd.Example = `  botscent completion bash > ~/.local/share/bash-completion/completions/botscent
  botscent completion zsh > "${fpath[1]}/_botscent"
  botscent completion fish > ~/.config/fish/completions/botscent.fish
  botscent completion powershell >> $PROFILE`
	cmd.ValidArgsFunction = cobra.FixedCompletions(shells, cobra.ShellCompDirectiveNoFileComp)
}

func (c *completionCommand) run(_ context.Context, system System, operands []string) (report.ExitCode, error) {
	if len(operands) != 1 {
		return 0, errors.New("completion takes one shell: choose from " + suggest.Join(shells))
	}
	switch root := c.cmd.Root(); operands[0] {
	case "bash":
		return report.ExitOK, outputError(root.GenBashCompletionV2(system.Stdout, true))
	case "zsh":
		return report.ExitOK, outputError(root.GenZshCompletion(system.Stdout))
	case "fish":
		return report.ExitOK, outputError(root.GenFishCompletion(system.Stdout, true))
	case "powershell":
		return report.ExitOK, outputError(root.GenPowerShellCompletionWithDesc(system.Stdout))
	default:
		return 0, errors.New(suggest.Unknown("shell", operands[0], shells))
	}
}
