package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"botscent/internal/base/suggest"
	"botscent/probe"
)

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
	return errors.New(suggest.Unknown("command", typed, commandNames()))
}

// flagError rewords pflag's errors, which repeat whole arguments and name no next step.
func flagError(cmd *cobra.Command, err error) error {
	flags := cmd.Flags()
	seeHelp := fmt.Sprintf("see botscent %s --help", cmd.Name())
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
