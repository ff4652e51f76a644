package catalog

import "testing"

func TestHonoXInstall(t *testing.T) {
	const load = "import { createApp } from 'honox/server'\n"
	honox := depending("honox", "hono", "vite").with(files{
		"app/routes/_renderer.tsx": "export default jsxRenderer(() => <html><head></head></html>)",
		"app/routes/api.ts":        "import { Hono } from 'hono'\nconst app = new Hono()\nexport default app",
	})
	installs{
		"the starter":  {honox.with(files{"app/server.ts": load + "export default createApp()"}), "app/routes/_renderer.tsx app/server.ts public/botscent.js", "init:"},
		"with options": {honox.with(files{"app/server.ts": load + "export default createApp(options)"}), "app/routes/_renderer.tsx public/botscent.js", "init:"},
	}.run(t)
}
