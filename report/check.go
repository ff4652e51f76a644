// Package report holds the result of a run and writes it in each output format.
package report

import (
	"fmt"
	"slices"
	"strings"

	"botscent/internal/suggest"
)

// ID names one of the fourteen checks.
type ID string

// The ids are part of the command's stable interface.
const (
	Reachable   ID = "reachable"
	ServerHalf  ID = "server-half"
	Entry       ID = "entry"
	NoStore     ID = "no-store"
	Person      ID = "person"
	Cache       ID = "cache"
	PageScript  ID = "page-script"
	PageVerdict ID = "page-verdict"
	Transport   ID = "transport"
	Probes      ID = "probes"
	CSP         ID = "csp"
	Script      ID = "script"
	Stack       ID = "stack"
	Adapters    ID = "adapters"
)

// IDs returns every id, in the order in which the checks are printed.
func IDs() []ID {
	return []ID{Reachable, ServerHalf, Entry, NoStore, Person, Cache, PageScript, PageVerdict, Transport, Probes, CSP, Script, Stack, Adapters}
}

// ParseID reads an id that a person typed; its error suggests the nearest one.
func ParseID(typed string) (ID, error) {
	typed = strings.TrimSpace(typed)
	if !slices.Contains(IDs(), ID(typed)) {
		return "", fmt.Errorf("unknown check %q: %s", typed, suggest.NextStep(typed, IDs()))
	}
	return ID(typed), nil
}

// Outcome is what a check concluded.
type Outcome string

// The outcomes.
const (
	Pass    Outcome = "pass"
	Fail    Outcome = "fail"
	Unknown Outcome = "unknown"
	Skipped Outcome = "skipped"
)

// Code is the stable name of a problem. Every fail and unknown has one.
type Code string

// RequiredNotTested is the code of a skipped check that was required.
const RequiredNotTested Code = "required-not-tested"

// Check is one line of the result.
type Check struct {
	ID       ID
	Outcome  Outcome
	Code     Code
	Observed string
	// Detail is the only place for the page's own words. It is never published.
	Detail string
	Cause  string
	Fix    string
	// Snippet holds lines of code or commands that belong to Fix. They are never wrapped.
	Snippet []string
	// HarmsPeople marks a fault that visitors suffer from now; it is to be fixed first.
	HarmsPeople bool
	// Location is the place in the project that has the fault, if there is one.
	Location Location
}

// Location is a line of a file. File is relative to the project, with slashes; Line 0 is the whole file.
type Location struct {
	File string
	Line int
}

// IsProblem reports whether the check failed or could not tell.
func (c Check) IsProblem() bool { return c.Outcome == Fail || c.Outcome == Unknown }

// wholeFix is the fix with its snippet, for formats that have one field for both.
func (c Check) wholeFix() string {
	return strings.Join(append([]string{c.Fix}, c.Snippet...), "\n")
}

// explanation is everything that a check says, for formats that take a paragraph.
func (c Check) explanation() string {
	lines := []string{c.Observed}
	for _, part := range [][2]string{{"Detail", c.Detail}, {"Cause", c.Cause}, {"Fix", c.wholeFix()}} {
		if part[1] != "" {
			lines = append(lines, part[0]+": "+part[1])
		}
	}
	return strings.Join(lines, "\n")
}
