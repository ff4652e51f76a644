// Package headerenv reads header values from environment variables.
package headerenv

import (
	"strings"

	"botscent/probe"
)

// IsName reports whether a shell can set a variable of this name.
func IsName(name string) bool {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"
	return name != "" && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789") == ""
}

// Value reads a header's value from a variable, less the line end that a secret often keeps
// from its file. unusable says what is wrong with the variable, worded to follow its name.
func Value(getenv func(string) string, variable string) (value, unusable string) {
	switch value = strings.TrimSpace(getenv(variable)); {
	case value == "":
		return "", "is unset or empty"
	case !probe.ValidHeaderValue(value):
		return "", "holds a line break or a control character"
	default:
		return value, ""
	}
}
