package catalog

import "botscent/projectscan"

const (
	starlette         = "Starlette"
	asgiAdvice Manual = "call app.add_middleware(BotscentMiddleware), with the class from botscent.asgi"
)

var asgiEntries = []Entry{{Name: "botscent.asgi", TurnOn: "pass transport=True to the adapter"}}

var _ = register(Framework{
	Framework: projectscan.Framework{Name: starlette, Python: []string{"starlette"}, Serves: true},
	Layer:     Server, Server: asgiAdvice, Entries: asgiEntries,
})
