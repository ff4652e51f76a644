package catalog

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/internal/fix/javascript"
	"botscent/projectscan"
)

// createApp() returns with its routes in place, so a use() after it would never run for a page.
const honoXAdvice Manual = "in app/server.ts, give createApp the option `init: (app) => { app.use(botscent()) }`, with { botscent } from botscent/hono"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: "HonoX", NPM: []string{"honox"}, Serves: true, Survey: surveyHonoX},
	Layer:     FullStack,
	Server:    honoXAdvice,
})

// surveyHonoX gives the renderer the tag, since the client entry is only loaded by pages that have islands.
func surveyHonoX(f *projectscan.Folder) projectscan.Layout {
	_, config := viteCommand(f)
	layout := projectscan.Layout{Server: []Step{honoXAdvice}}
	layout.Static, layout.StaticPath = served(f.Graph.Config(config).Get("publicDir"), f.Dir, "public", projectscan.Setting{})
	if renderer := f.Source(f.Path("app/routes/_renderer")); renderer != "" && layout.Static != "" {
		layout.Page = tagPages(f, layout, renderer)
	}
	server := f.Source(f.Path("app/server"))
	change := func(s *javascript.Source) ([]byte, error) {
		return s.UseAdapterInOption("createApp", "init", javascript.Export{Name: "botscent", Entry: honoEntry})
	}
	isBare := func(call *js.CallExpr) bool { return script.IsName(call.X, "createApp") && len(call.Args.List) == 0 }
	if module, err := f.Graph.Load(server); err == nil && slices.ContainsFunc(module.Calls, isBare) {
		layout.Server, layout.Sample = []Step{editScript(server, change, "%s", honoXAdvice)}, server
	}
	return layout
}
