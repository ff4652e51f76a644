package catalog

import (
	"botscent/internal/catalog/hop"
	"botscent/projectscan"
)

const pythonPage Manual = packedScript + `; then put it among the site's static files, and add <script defer src="/static/botscent.js"></script>, with their URL, to the head of the base template`

// Python's servers name themselves in a header, which is often all that shows of the framework.
var (
	_ = register(pythonServer("Uvicorn", "uvicorn", starlette))
	// It runs any of them.
	_ = register(Framework{
		Framework: projectscan.Framework{Name: "Gunicorn"}, Layer: Runner, Headers: []hop.Mark{{Header: "Server", Contains: "gunicorn"}}, Page: pythonPage,
		Entries: []Entry{{TurnOn: "pass transport=True to the adapter (Django: BOTSCENT_TRANSPORT)"}},
	})
	_ = register(pythonServer("Werkzeug", "werkzeug", flask))
	_ = register(pythonServer("WSGIServer", "wsgiserver", django))
)

func pythonServer(name, mark, hosts string) Framework {
	return Framework{Framework: projectscan.Framework{Name: name}, Layer: Runner, Headers: []hop.Mark{{Header: "Server", Contains: mark}}, Hosts: hosts, Page: pythonPage}
}
