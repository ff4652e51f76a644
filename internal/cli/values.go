package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"botscent/report"
)

// valueError is a flag's own account of a bad value. It is safe to show.
type valueError struct{ error }

// parsed registers a flag whose value read takes in.
func parsed(flags *pflag.FlagSet, name, usage string, read func(string) error) {
	flags.Func(name, usage, func(value string) error {
		// pflag takes the next flag as the value of one that has none.
		if next, isFlag := strings.CutPrefix(value, "--"); isFlag && flags.Lookup(next) != nil {
			return valueError{fmt.Errorf("its value is missing: put it before %s", value)}
		}
		if err := read(value); err != nil {
			return valueError{err}
		}
		return nil
	})
}

// text refuses an empty value, which is what an unset shell variable leaves; ignoring the flag
// would let a gate pass untested.
func text(into *string) func(string) error {
	return func(value string) error {
		if strings.TrimSpace(value) == "" {
			return errors.New("the value is empty: give one, or leave the flag out")
		}
		*into = value
		return nil
	}
}

func duration(into *time.Duration, least time.Duration) func(string) error {
	return func(value string) error {
		length, err := time.ParseDuration(strings.TrimSpace(value))
		if _, numberErr := strconv.ParseFloat(value, 64); err != nil && numberErr == nil {
			return fmt.Errorf("%s has no unit: did you mean %ss?", value, value)
		}
		if err != nil || length < least {
			return errors.New("give a length of time above zero, such as 30s or 2m")
		}
		*into = length
		return nil
	}
}

func checkIDs(into *[]report.ID) func(string) error {
	return func(value string) error {
		names := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
		if len(names) == 0 {
			return errors.New("the list is empty: give check ids, such as server-half,page-script")
		}
		for _, name := range names {
			id, err := report.ParseID(name)
			if err != nil {
				return err
			}
			*into = append(*into, id)
		}
		return nil
	}
}
