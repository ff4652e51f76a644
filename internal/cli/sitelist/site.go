// Package sitelist reads the list of sites that a sweep checks. load.go tells the three formats
// apart: plain.go reads one URL a line, sheet*.go a spreadsheet's export, and yaml*.go YAML. Each
// hands its sites to builder.go, which names them. Every error names its line (mistake.go).
package sitelist

import "botscent/internal/cli/options"

// List is a whole file.
type List struct {
	// Title is cleaned text, and empty when the list has none.
	Title string
	Sites []Site
	// Warnings name the addresses in the file that may not be checked as meant. Each starts with "file:line:".
	Warnings []string
}

// Site is one entry of the list, with the list's defaults applied.
type Site struct {
	// Name is cleaned text, unique in its list.
	Name string
	// Line is where the entry starts.
	Line   int
	Paused bool
	// AlertAfter and ResolveAfter are the runs in a row that an alert takes to open and to end; 0 is as 1.
	AlertAfter, ResolveAfter int
	// SharesURL says that another site of the list has the same URL, queries apart.
	SharesURL bool
	// The options' Project is resolved against the list's own folder.
	options.Site

	typedURL string
}
