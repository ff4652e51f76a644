package catalog

import "botscent/projectscan"

const vue = "Vue"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: vue, NPM: []string{"vue"}, Component: ".vue"},
	Layer:     View,
	Page:      "call app.use(Botscent) from botscent/vue",
	Entries:   []Entry{{Name: "botscent/vue", Starts: WhenUsed}},
})
