package catalog

import "botscent/projectscan"

const vercel = "Vercel"

var _ = register(Framework{
	Framework: projectscan.Framework{Name: vercel, NPM: []string{"@vercel/functions", "@vercel/edge"}, Files: []string{"vercel.json"}, Generated: []string{".vercel"}},
	Layer:     Platform,
	Server:    "add `export { default } from 'botscent/vercel'` as middleware.ts, or wrap the one that is there with withBotscent",
	Entries:   []Entry{{Name: "botscent/vercel", TurnOn: passTransport, AlwaysOn: true, BeforeCache: true}},
})
