package catalog

import "botscent/projectscan"

const workers = "Cloudflare Workers"

var _ = register(Framework{
	Framework: projectscan.Framework{
		Name: workers, NPM: []string{"wrangler"}, Files: []string{"wrangler.toml", "wrangler.json", "wrangler.jsonc"}, Serves: true, Generated: []string{".wrangler"},
	},
	Layer:  Platform,
	Server: "wrap the Worker's handler with withBotscent from botscent/workers",
	Entries: []Entry{{
		Name: "botscent/workers", TurnOn: passTransport, AlwaysOn: true, BeforeCache: true, Use: "export withBotscent(handler) in the handler's place",
	}},
})
