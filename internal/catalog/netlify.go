package catalog

import "botscent/projectscan"

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: "Netlify", NPM: []string{"@netlify/edge-functions", "@netlify/functions"}, Files: []string{"netlify.toml"}, Generated: []string{".netlify"},
	},
	Layer:  Platform,
	Server: "wrap an Edge Function with withBotscent from botscent/workers",
})
