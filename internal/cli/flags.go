package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"botscent/internal/cli/options"
)

// valueError is a flag's own account of a bad value. It is safe to show.
type valueError struct{ error }

// parsed registers a flag whose value read takes in. It refuses an empty value, which is what an
// unset shell variable leaves; ignoring the flag would let a gate pass untested.
func parsed(cmd *cobra.Command, name, usage string, read func(string) error) {
	flags := cmd.Flags()
	flags.Var(repeatable(func(value string) error {
		// pflag takes the next flag as the value of one that has none.
		next, _, _ := strings.Cut(value, "=")
		if name, isFlag := strings.CutPrefix(next, "--"); isFlag && flags.Lookup(name) != nil {
			return valueError{fmt.Errorf("its value is missing: put it before %s", next)}
		}
		if strings.TrimSpace(value) == "" {
			return valueError{errors.New("the value is empty: give one, or leave the flag out")}
		}
		if err := read(value); err != nil {
			return valueError{err}
		}
		return nil
	}), name, usage)
}

// repeatable is a flag's value. Its type's name makes Cobra complete the flag again after a first use.
type repeatable func(string) error

func (r repeatable) Set(value string) error { return r(value) }
func (repeatable) String() string           { return "" }
func (repeatable) Type() string             { return "stringArray" }

func into(target *string) func(string) error {
	return func(value string) error {
		*target = value
		return nil
	}
}

func intoCount(target *int, most int) func(string) error {
	return func(typed string) (err error) {
		*target, err = options.ParseCount(typed, most)
		return err
	}
}

// atMost refuses more operands with the command's own advice, since Cobra's error would name no next step.
func atMost(operands int, advice string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, given []string) error {
		if onlyVersion, _ := cmd.Flags().GetBool("version"); len(given) > operands && !onlyVersion {
			return errors.New(advice)
		}
		return nil
	}
}

func completes(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(flag, complete) // it fails only for a flag that does not exist
}

// siteFlags are the per-site options that were typed, to be given to one site or to each of a list.
type siteFlags struct {
	typed []typedOption
}

type typedOption struct {
	option options.Option
	value  string
}

func (f *siteFlags) define(cmd *cobra.Command, in options.Commands) {
	for _, option := range options.All() {
		if option.In&in == 0 {
			continue
		}
		add := func(value string) error { return f.add(option, value) }
		switch option.Shape {
		case options.Switch:
			cmd.Flags().BoolFunc(option.Flag, option.Usage, add)
		case options.Words, options.Acceptances:
			parsed(cmd, option.Flag, option.Usage, func(value string) error { return f.addWords(option, value) })
			completes(cmd, option.Flag, completeWords(option.Choices))
		case options.Folder:
			parsed(cmd, option.Flag, option.Usage, add)
			_ = cmd.MarkFlagDirname(option.Flag)
		default:
			parsed(cmd, option.Flag, option.Usage, add)
			completes(cmd, option.Flag, cobra.NoFileCompletions)
		}
	}
}

// add tries the value at once, so that its mistake is told with its flag.
func (f *siteFlags) add(option options.Option, value string) error {
	f.typed = append(f.typed, typedOption{option, value})
	return option.Apply(&options.Site{}, value)
}

func (f *siteFlags) addWords(option options.Option, value string) error {
	words := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
	if len(words) == 0 {
		return fmt.Errorf("the list is empty: name a %s, or leave the flag out", option.Noun)
	}
	for _, word := range words {
		if err := f.add(option, word); err != nil {
			return err
		}
	}
	return nil
}

// fill gives a site the options that were typed, over those that it has.
func (f *siteFlags) fill(site *options.Site) error {
	var alone options.Site
	for _, typed := range f.typed {
		before := alone.Depth
		if err := errors.Join(typed.option.Apply(site, typed.value), typed.option.Apply(&alone, typed.value)); err != nil {
			return err
		}
		if before != options.DeepIfNeeded && alone.Depth != options.DeepIfNeeded && alone.Depth != before {
			return errors.New("--deep and --no-deep contradict each other: leave one out")
		}
	}
	return site.Validate()
}

// completeWords completes the last of several words with commas between them.
func completeWords(choices func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
		done := typed[:strings.LastIndex(typed, ",")+1]
		for _, choice := range choices() {
			if strings.HasPrefix(done+choice, typed) && !strings.Contains(","+done, ","+choice+",") {
				offers = append(offers, done+choice)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}
