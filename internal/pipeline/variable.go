package pipeline

import (
	"strings"

	"botscent/probe"
)

// HeaderValue reads a header's value from a variable, less the line end that a secret often keeps
// from its file. unusable says what is wrong with the variable, worded to follow its name.
func HeaderValue(getenv func(string) string, variable string) (value, unusable string) {
	switch value = strings.TrimSpace(getenv(variable)); {
	case value == "":
		return "", "is unset or empty"
	case !probe.ValidHeaderValue(value):
		return "", "holds a line break or a control character"
	default:
		return value, ""
	}
}
