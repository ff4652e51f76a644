package sitelist

import (
	"fmt"

	"botscent/internal/cli/options"
)

// Keys describes each key of a site in a YAML list: first those that only a list has, then the options.
func Keys() []options.Option {
	runs := fmt.Sprintf(" this many runs in a row (default 1, at most %d)", maxRuns)
	keys := []options.Option{
		{Key: "name", Shape: options.Text, Usage: "the site's name, unique in the list; alerts are tied to it (default: the URL without its query)"},
		{Key: "url", Shape: options.Address, Usage: "the page to check; required"},
		{Key: "status", Shape: options.Text, Usage: "`active`, or `paused` to list the site and not request it"},
		{Key: "alert_after", Shape: options.Text, Usage: "tell of a problem after" + runs},
		{Key: "resolve_after", Shape: options.Text, Usage: "tell of a recovery after" + runs},
	}
	for _, option := range options.All() {
		if option.Key != "" {
			keys = append(keys, option)
		}
	}
	return keys
}

func keyNames() (names []string) {
	for _, key := range Keys() {
		names = append(names, key.Key)
	}
	return names
}
