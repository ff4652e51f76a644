package catalog

import "botscent/projectscan"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: "FastAPI", Python: []string{"fastapi"}, BuiltOn: []string{starlette}, Serves: true},
	Layer:     Server, Server: asgiAdvice, Entries: asgiEntries,
})
