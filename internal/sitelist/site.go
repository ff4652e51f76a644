// Package sitelist reads the list of sites that a sweep checks.
package sitelist

import (
	"net/url"

	"botscent/report"
)

// Site is one entry of the list, with the list's defaults applied.
type Site struct {
	// Name is cleaned text, unique in its list.
	Name string
	// Line is where the entry starts.
	Line int
	URL  *url.URL
	// Origin is nil when the entry has none.
	Origin *url.URL
	// Project is a folder, resolved against the list's own, or "" for none.
	Project string
	// HeaderEnv is in the file's order.
	HeaderEnv []HeaderVariable
	Deep      bool
	Browser   bool
	Paused    bool
	Require   []report.ID
}

// HeaderVariable is a request header whose value is in an environment variable.
type HeaderVariable struct {
	Header   string
	Variable string
}
