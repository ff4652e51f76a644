package catalog

import (
	"botscent/internal/fix/javascript"
	"botscent/projectscan"
)

const react = "React"

var reactComponent = javascript.Export{Name: "Botscent", Entry: "botscent/react"}

var _ = register(Framework{
	Framework: projectscan.Framework{Name: react, NPM: []string{"react"}},
	Layer:     View,
	DevMarks:  []string{"react-refresh"},
	Page:      "render <Botscent /> from botscent/react, once, in the root component",
	Entries:   []Entry{{Name: reactComponent.Entry, Starts: WhenUsed}},
})

const renderClause = "add `import { Botscent } from 'botscent/react'` to %s, and render <Botscent /> %s"

func renderInBody(file string) Step {
	change := func(s *javascript.Source) ([]byte, error) { return s.RenderInBody(reactComponent) }
	return editScript(file, change, renderClause, file, "inside its <body>")
}

// renderBeside is for a component that returns the element tag, and no body.
func renderBeside(file, tag string) Step {
	change := func(s *javascript.Source) ([]byte, error) { return s.RenderBeside(reactComponent, tag) }
	return editScript(file, change, renderClause, file, "beside all that it returns, in a fragment")
}
