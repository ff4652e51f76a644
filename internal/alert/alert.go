// Package alert decides what a sweep has to tell, so that each real change is told once.
//
// Events, in events.go, is a pure function from the earlier State and a Run to events. It asks
// broken.go about each check, unconfirmed.go about each site, and outage.go about the whole list.
// store.go keeps a State between runs. Each package beneath this one has a Destination.
package alert

import (
	"context"

	"botscent/report"
)

// Destination tells one place of a sweep. Its error says what was not told, and the next step.
//
// It is no interface, since the linker would then keep every method of go-github, which slows each start.
type Destination func(context.Context, Run) error

// Run is a sweep, with what alerts need beside its results.
type Run struct {
	Sweep report.Sweep
	// Listed has every site of the list by name. With --site, the sweep has only some of them.
	Listed map[string]Rules
	// Recheck runs the named sites again.
	Recheck func(ctx context.Context, names []string) []report.Site
	// Store is where a destination keeps its state.
	Store Store
	// Dry asks a destination to print what it would do, and to change nothing.
	Dry bool
}

// Rules is what the list says about a site's alerts.
type Rules struct {
	// AlertAfter and ResolveAfter count runs in a row. 0 is as 1.
	AlertAfter, ResolveAfter int
	Paused                   bool
}

// Kind is what an event says.
type Kind string

// The kinds. The first three open an alert or change it, and the other two end one.
const (
	Broken      Kind = "broken"
	Unconfirmed Kind = "unconfirmed"
	Outage      Kind = "outage"
	Recovered   Kind = "recovered"
	// Paused ends an alert without news of the site, which is no longer checked.
	Paused Kind = "paused"
)

// Event is one change to tell.
type Event struct {
	Kind  Kind
	Topic Topic
	// Alert is the one that is now open, or that has ended.
	Alert Alert
	// Finding is the problem, for an event that opens or changes an alert.
	Finding report.Finding
	// Sites are those that the event rests on: the topic's, or those that are down in an outage.
	Sites []*report.Site
}

// Ends reports whether the event ends its alert.
func (e Event) Ends() bool { return e.Kind == Recovered || e.Kind == Paused }
