package catalog

import (
	"cmp"
	"slices"
	"sync"

	"botscent/projectscan"
)

// Entry is a module of the library.
type Entry struct {
	Name string
	// Exports are all that it has; nil where that is not documented.
	Exports []string
	// Inspects says that it has inspect().
	Inspects bool
	Starts   Start
	// TurnOn says how to turn its transport on, and marks an adapter that can write the header.
	TurnOn string
	// TurnOnIn, if it is set, says that for the file as it is.
	TurnOnIn func(projectscan.Import) string
	// Its transport is on by default everywhere, or on the platform of this name only.
	AlwaysOn bool
	OnAt     string
	// BeforeCache says that it runs in front of its platform's cache.
	BeforeCache bool
	// Use says how to make an adapter run, where an import alone does not.
	Use string
	// Misuses finds those that are particular to it.
	Misuses func(*projectscan.Folder, projectscan.Import) []projectscan.Misuse
}

// Start is when an entry starts the page half.
type Start int

// The ways to start.
const (
	Never Start = iota
	// OnImport is an entry that has to be imported by a file which a browser runs.
	OnImport
	// WhenUsed is a component or a plugin.
	WhenUsed
	// WhenListed is named by a configuration or a tag.
	WhenListed
	// WhenCalled has start().
	WhenCalled
)

const passTransport = "pass { transport: 'always' } to the adapter"

var entries = sync.OnceValue(func() (all []Entry) {
	for _, f := range frameworks {
		all = append(all, f.Entries...)
	}
	return all
})

// EntryOf returns the entry that is imported, or the zero Entry.
func EntryOf(use projectscan.Import) Entry {
	if at := slices.IndexFunc(entries(), func(e Entry) bool { return e.Name == use.Entry }); at >= 0 {
		return entries()[at]
	}
	return Entry{}
}

// Adapter is an entry that can write the header, with the project's import of it.
type Adapter struct {
	Entry
	Import projectscan.Import
}

// Adapter returns the project's adapter, the framework's before the platform's.
func (s Site) Adapter() (Adapter, bool) {
	uses := s.Imports()
	for _, entry := range entries() {
		at := slices.IndexFunc(uses, func(use projectscan.Import) bool { return use.Entry == entry.Name })
		if at < 0 || entry.TurnOn == "" {
			continue
		}
		if entry.TurnOnIn != nil {
			entry.TurnOn = cmp.Or(entry.TurnOnIn(uses[at]), entry.TurnOn)
		}
		return Adapter{entry, uses[at]}, true
	}
	return Adapter{}, false
}

// TurnOn says how to turn the transport on, for a site whose adapter is not known.
func (s Site) TurnOn() string {
	names := s.Stack()
	names = append(names, first(names, func(f Framework) bool { return f.Hosts != "" }).Hosts)
	if inPython := first(names, func(f Framework) bool { return (f.Python != nil || f.Layer == Runner) && f.Entries != nil }); inPython.Name != "" {
		return inPython.Entries[0].TurnOn
	}
	return passTransport
}
