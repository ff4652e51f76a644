package options

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"botscent/internal/base/suggest"
	"botscent/probe"
)

// Apply gives the site one value, after checking it against the option's choices.
func (o Option) Apply(site *Site, value string) error {
	if o.Choices != nil {
		if choices := o.Choices(); !slices.Contains(choices, value) {
			return errors.New(suggest.Unknown(o.Noun, value, choices))
		}
	}
	return o.Set(site, value)
}

// ParseDuration reads a length of time of at least least.
func ParseDuration(typed string, least time.Duration) (time.Duration, error) {
	typed = strings.TrimSpace(typed)
	length, err := time.ParseDuration(typed)
	if seconds, numberErr := strconv.ParseFloat(typed, 32); err != nil && numberErr == nil {
		return 0, fmt.Errorf("%g has no unit: did you mean %gs?", float32(seconds), float32(seconds))
	}
	if err != nil || length < least {
		return 0, errors.New("give a length of time above zero, such as 30s or 2m")
	}
	return length, nil
}

// ParseCount reads a number from 1 to most.
func ParseCount(typed string, most int) (int, error) {
	number, err := strconv.Atoi(strings.TrimSpace(typed))
	if err != nil || number < 1 || number > most {
		return 0, fmt.Errorf("give a number from 1 to %d", most)
	}
	return number, nil
}

// parsePath keeps a path from naming another origin, and drops nothing that was typed.
func parsePath(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if !strings.HasPrefix(typed, "/") || strings.HasPrefix(typed, "//") || strings.HasPrefix(typed, `/\`) {
		return "", errors.New("give a path of the checked site that starts with one slash, such as /account")
	}
	if strings.ContainsAny(typed, "?#") {
		return "", errors.New("give the path alone, without a query or fragment")
	}
	address, err := probe.ParseURL("http://localhost" + typed)
	if err != nil {
		return "", errors.New("the path cannot be read: percent-encode its special characters")
	}
	return address.EscapedPath(), nil
}
