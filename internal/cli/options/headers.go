package options

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"botscent/internal/base/redact"
	"botscent/probe"
)

// No error in this file repeats a value, nor what may be one: this is where secrets get pasted by mistake.

func addHeader(site *Site, line string) error {
	name, value, found := strings.Cut(line, ":")
	if !found {
		return errors.New("write it as 'Name: value', in quotes")
	}
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if err := probe.CheckHeaderName(name); err != nil {
		return err
	}
	if value == "" {
		return fmt.Errorf("%s has no value: if it comes from a variable, check that it is set, or use --header-env", shownHeader(name))
	}
	if !probe.ValidHeaderValue(value) {
		return fmt.Errorf("the value of %s holds a line break or a control character: remove it", shownHeader(name))
	}
	if site.Header == nil {
		site.Header = http.Header{}
	}
	site.Header.Add(name, value)
	return nil
}

func addHeaderVariable(site *Site, pair string) error {
	name, variable, found := strings.Cut(pair, "=")
	if !found {
		return errors.New("write it as Name=VARIABLE")
	}
	name, variable = strings.TrimSpace(name), strings.TrimSpace(variable)
	if err := probe.CheckHeaderName(name); err != nil {
		return err
	}
	site.HeaderEnv = append(site.HeaderEnv, HeaderVariable{name, variable})
	return nil
}

// IsVariableName reports whether a shell can set a variable of this name.
func IsVariableName(name string) bool {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"
	return name != "" && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+"0123456789") == ""
}

// maxMixedName is longer than most names in camel case, and shorter than a token.
const maxMixedName = 15

// mayBeSecret leans towards yes: a message does well enough without the name.
func (h HeaderVariable) mayBeSecret() bool {
	name := h.Variable
	mixed := name != strings.ToUpper(name) && (name != strings.ToLower(name) || strings.ContainsAny(name, "0123456789"))
	return !IsVariableName(name) || redact.LooksLikeToken(name) || (mixed && len(name) > maxMixedName)
}

// Shown returns the variable's name, or a description where the name may be a pasted secret.
func (h HeaderVariable) Shown() string {
	if h.mayBeSecret() {
		return "named for " + shownHeader(h.Header)
	}
	return h.Variable
}

func shownHeader(name string) string {
	if redact.LooksLikeToken(name) {
		return "the header"
	}
	return name
}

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

// VariableError is a header's variable that holds no usable value.
type VariableError struct {
	HeaderVariable
	// State follows the variable's name, as in "is unset or empty".
	State string
}

func (e *VariableError) Error() string { return "the variable " + e.Shown() + " " + e.State }

// ForFlag words the error for --header-env. It also catches Name=$SECRET, which the shell has
// already expanded, by finding the name among the values of environ.
func (e *VariableError) ForFlag(environ []string) error {
	expanded := e.Variable != strings.ToUpper(e.Variable) && slices.ContainsFunc(environ, func(pair string) bool {
		_, value, _ := strings.Cut(pair, "=")
		return value == e.Variable
	})
	if expanded || e.mayBeSecret() {
		return fmt.Errorf("--header-env: after %s= comes the name of a variable that is set, not its value: write the name without $", shownHeader(e.Header))
	}
	return fmt.Errorf("--header-env: %w: export it with the value of %s", e, shownHeader(e.Header))
}

// Headers returns the literal headers with those from variables. Its error is a *VariableError.
func (s Site) Headers(getenv func(string) string) (http.Header, error) {
	header := s.Header.Clone()
	if header == nil {
		header = http.Header{}
	}
	for _, source := range s.HeaderEnv {
		value, unusable := HeaderValue(getenv, source.Variable)
		if unusable != "" {
			return nil, &VariableError{source, unusable}
		}
		header.Add(source.Header, value)
	}
	return header, nil
}
