package catalog

import "botscent/projectscan"

const svelte = "Svelte"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: svelte, NPM: []string{"svelte"}, Component: ".svelte"},
	Layer:     View,
	Entries:   []Entry{{Name: "botscent/svelte", Starts: WhenCalled}},
})
