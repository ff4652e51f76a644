// Package catalog knows the frameworks and platforms: how each shows, and how Botscent goes into it.
//
// Each has one file, which registers a Framework (framework.go) with the library's entries for it
// (entries.go) and a survey. The scan runs that survey, which returns the steps (steps.go) for each
// half. site.go picks the package that serves a site and makes a Plan of its steps (plan.go), from
// which come both the printed fix and the edits of --fix. install.go adds what a step
// needs first, misuses.go finds the uses that cannot work, and repairs.go plans the undoing of a bad install.
package catalog

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"botscent/internal/catalog/hop"
	"botscent/projectscan"
)

// Framework is all that is known of a framework or a platform.
type Framework struct {
	projectscan.Framework
	Layer Layer
	// Headers show it in an answer, and Markup in a page's tags and inline scripts.
	Headers []hop.Mark
	Markup  []string
	// DevMarks show its development server, in the markup or in the path of a request.
	DevMarks []string
	// StreamMarks start an inline script that only streams the page's data.
	StreamMarks []string
	HostCheck   *HostCheck
	// Page and Server are the advice for each half where the project's files are not known.
	Page, Server Manual
	Entries      []Entry
	// Hosts names the framework that an application server usually runs.
	Hosts string
	// Cache is one of its own that can store an adapter's answer.
	Cache *hop.Hop
}

// Layer orders the frameworks of a site: the first that has a place for a half gets it.
type Layer int

// The layers.
const (
	FullStack Layer = iota
	View
	Bundler
	Server
	// Runner is an application server.
	Runner
	Platform
	anySite
)

// HostCheck is how a development server keeps a page from starting under a host name that it does not expect.
type HostCheck struct {
	// Refuses tells the path of the socket that it then turns down.
	Refuses            func(socketPath string) bool
	Server, Cause, Fix string
}

var frameworks []Framework

// All returns the frameworks, by layer and then by name.
func All() []Framework { return slices.Clone(frameworks) }

// register is called as a framework's file is loaded. Its result only lets that be a declaration.
func register(f Framework) bool { //nolint:unparam // see above
	at, _ := slices.BinarySearchFunc(frameworks, f, func(a, b Framework) int {
		return cmp.Or(cmp.Compare(a.Layer, b.Layer), strings.Compare(a.Name, b.Name))
	})
	frameworks = slices.Insert(frameworks, at, f)
	return true
}

// Scanner returns the reader of projects on these frameworks.
var Scanner = sync.OnceValue(func() *projectscan.Scanner {
	var known []projectscan.Framework
	for _, f := range frameworks {
		known = append(known, f.Framework)
	}
	return projectscan.NewScanner(known)
})

// first returns the first of the named frameworks that fits, or the zero Framework.
func first(names []string, fits func(Framework) bool) Framework {
	for _, f := range frameworks {
		if slices.Contains(names, f.Name) && fits(f) {
			return f
		}
	}
	return Framework{}
}

// SeenIn names the frameworks and the hops that an answer shows.
func SeenIn(header http.Header, markupHas func(mark string) bool) (names []string) {
	for _, f := range frameworks {
		inHeader := slices.ContainsFunc(f.Headers, func(mark hop.Mark) bool { return mark.IsIn(header) })
		if inHeader || slices.ContainsFunc(f.Markup, markupHas) {
			names = append(names, f.Name)
		}
	}
	for _, seen := range hop.Seen(header) {
		names = append(names, seen.Name)
	}
	return names
}

// ShowsDevServer reports whether a page, or the path of a request, has the mark of a development server.
func ShowsDevServer(has func(mark string) bool) bool {
	return slices.ContainsFunc(frameworks, func(f Framework) bool { return slices.ContainsFunc(f.DevMarks, has) })
}

// StreamMarks returns those of every framework.
func StreamMarks() (marks []string) {
	for _, f := range frameworks {
		marks = append(marks, f.StreamMarks...)
	}
	return marks
}

// HostCheckOf returns the check that a refused socket shows, or nil.
func HostCheckOf(socket *url.URL) *HostCheck {
	for _, f := range frameworks {
		if f.HostCheck != nil && f.HostCheck.Refuses(socket.Path) {
			return f.HostCheck
		}
	}
	return nil
}

// CacheOf returns the framework's cache that reports in a header of this canonical name, or nil.
func CacheOf(header string) *hop.Hop {
	for _, f := range frameworks {
		if f.Cache != nil && slices.ContainsFunc(f.Cache.Marks, func(mark hop.Mark) bool { return mark.Header == header }) {
			return f.Cache
		}
	}
	return nil
}

// HasWebFramework reports whether a package's JavaScript serves a site, and does not only build files for another server.
func HasWebFramework(p projectscan.Package) bool {
	return first(p.Frameworks, func(f Framework) bool { return f.NPM != nil && f.Serves && f.Layer != Bundler }).Name != ""
}
