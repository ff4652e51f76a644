package catalog

import "botscent/projectscan"

var fastAPIClasses = []string{"fastapi.FastAPI", "fastapi.applications.FastAPI", "fastapi_offline.FastAPIOffline"}

// A FastAPI application is a Starlette application, and takes both halves in the same way.
var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "FastAPI", Python: []string{"fastapi", "fastapi-slim"}, BuiltOn: []string{starlette}, Serves: true, Survey: surveyASGI,
	},
	Layer: Server, Page: asgiPage, Server: asgiServer, Entries: asgiEntries,
})
