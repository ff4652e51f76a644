package cli

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"botscent/internal/headerenv"
	"botscent/probe"
)

// headerFlags are --header and --header-env as typed. No error repeats a value.
type headerFlags struct {
	literal, fromVariables []string
}

func (h headerFlags) resolve(system System) (http.Header, error) {
	header := http.Header{}
	for _, line := range h.literal {
		if err := addLiteral(header, line); err != nil {
			return nil, fmt.Errorf("--header: %w", err)
		}
	}
	for _, pair := range h.fromVariables {
		if err := addFromVariable(header, pair, system); err != nil {
			return nil, fmt.Errorf("--header-env: %w", err)
		}
	}
	return header, nil
}

func addLiteral(header http.Header, line string) error {
	name, value, found := strings.Cut(line, ":")
	if !found {
		return errors.New("write it as 'Name: value', in quotes")
	}
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if err := probe.CheckHeaderName(name); err != nil {
		return err
	}
	if value == "" {
		return fmt.Errorf("%s has no value: if it comes from a variable, check that it is set, or use --header-env", name)
	}
	if !probe.ValidHeaderValue(value) {
		return fmt.Errorf("the value of %s holds a line break or a control character: remove it", name)
	}
	header.Add(name, value)
	return nil
}

func addFromVariable(header http.Header, pair string, system System) error {
	name, variable, found := strings.Cut(pair, "=")
	name, variable = strings.TrimSpace(name), strings.TrimSpace(variable)
	if !found {
		return errors.New("write it as Name=VARIABLE")
	}
	if err := probe.CheckHeaderName(name); err != nil {
		return err
	}
	value, unusable := headerenv.Value(system.Getenv, variable)
	switch {
	case unusable == "":
		header.Add(name, value)
		return nil
	case !headerenv.IsName(variable) || isValueOfAnother(variable, system.Environ()):
		return fmt.Errorf("after %s= comes the name of a variable, not its value: write the name without $", name)
	default:
		return fmt.Errorf("the variable %s %s: export it with the value of %s", variable, unusable, name)
	}
}

// isValueOfAnother catches Name=$SECRET, which the shell has already expanded.
func isValueOfAnother(typed string, environ []string) bool {
	for _, pair := range environ {
		if _, value, _ := strings.Cut(pair, "="); value == typed && typed != strings.ToUpper(typed) {
			return true
		}
	}
	return false
}
