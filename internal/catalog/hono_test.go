package catalog

import "testing"

func TestHonoInstall(t *testing.T) {
	const (
		load    = "import { Hono } from 'hono'\n"
		tasks   = "import { router } from './make'\nconst app = router()\napp.get('/', f)\nexport default app"
		passing = load + "export function router() {\n  const made = new Hono()\n  return made\n}\n"
	)
	hono := depending("hono")
	worker := depending("hono", "wrangler").with(files{"wrangler.toml": `main = "src/index.ts"`, "src/api.ts": load + "export const api = new Hono()"})
	const fetching = "import { api } from './api'\nexport default { async fetch(request, env) {\n"
	installs{
		"beside a Worker's own answers": {
			worker.with(files{"src/index.ts": fetching + "if (isApi(request)) return api.fetch(request)\nreturn env.ASSETS.fetch(request) } }"}), "src/index.ts", "withBotscent",
		},
		"on Workers Sites": {
			worker.with(files{
				"wrangler.toml": "main = 'src/app.tsx'\n[site]\nbucket = './assets'", "assets/static/a.css": "",
				"src/app.tsx": load + "const app = new Hono()\napp.get('/static/*', serveStatic({ root: './' }))\nconst page = <head></head>\nexport default app",
			}),
			"assets/static/botscent.js src/app.tsx", `src="/static/botscent.js"`,
		},
		"on a Worker without assets": {
			worker.with(files{"src/index.tsx": load + "const app = new Hono()\nconst page = <head></head>\nexport default app"}), "src/index.tsx", "assets.directory",
		},
		"inside a Durable Object": {worker.with(files{"src/index.ts": fetching + "return env.ROOM.get(id).fetch(request) } }"}), "src/index.ts", "withBotscent"},
		"only a router of another package's server": {
			hono.with(files{
				"app/api.ts":    load + "export const api = new Hono()",
				"app/server.ts": "import { api } from './api'\nexport default createServer({ configure(server) { server.route('/api', api) } })",
			}),
			"", "before the routes",
		},
		"behind a Worker that only hands on": {worker.with(files{"src/index.ts": fetching + "return await api.fetch(request) } }"}), "src/api.ts", "api.use("},
		"a chain":                            {hono.with(files{"src/index.ts": load + "export const app = new Hono<E>().get('/', f)"}), "src/index.ts", "app.use(botscent())"},
		"one factory for it and its routers": {
			hono.with(files{
				"src/make.ts": load + "export function router() {\n  const made = new Hono()\n  made.use(log)\n  return made\n}", "src/tasks.ts": tasks,
				"src/index.ts": "import { router } from './make'\nimport tasks from './tasks'\nconst app = router()\napp.route('/tasks', tasks)\nexport default app",
			}),
			"src/index.ts", "",
		},
		"routers that are mounted in a loop": {
			hono.with(files{
				"src/make.ts": passing + "export function create() {\n  const web = router()\n  web.use(favicon)\n  return web\n}", "src/tasks.ts": tasks,
				"src/app.ts":   "import { create } from './make'\nimport tasks from './tasks'\nconst app = create()\nfor (const r of [tasks]) app.route('/', r)\nexport default app",
				"src/index.ts": "import app from './app'\nserve({ fetch: app.fetch })",
			}),
			"src/make.ts", "web.use(botscent())",
		},
		"exported without a name, over a named router": {
			hono.with(files{
				"src/index.ts": load + "import tasks from './tasks'\nexport default new Hono().route('/tasks', tasks)",
				"src/tasks.ts": load + "const app = new Hono()\nexport default app",
			}),
			"src/index.ts", "directly onto Hono()",
		},
		"routes before any name": {hono.with(files{"src/index.ts": load + "const make = () => new Hono().get('/', f)\nconst app = make()"}), "", "before the routes"},
		"hono/factory": {
			hono.with(files{"src/index.ts": "import { createFactory } from 'hono/factory'\nconst factory = createFactory()\nconst app = factory.createApp()\napp.get('/', f)"}),
			"src/index.ts", "app.use(",
		},
		"a layout in JSX": {
			hono.with(files{
				"src/index.tsx": load + "import './layout'\nconst app = new Hono()\napp.use('/static/*', serveStatic({ root: './' }))", "static/a.css": "",
				"src/layout.tsx": "export const Layout = () => <html><head></head></html>",
			}),
			"src/index.tsx src/layout.tsx static/botscent.js", `src="/static/botscent.js"`,
		},
		"under Deno": {
			files{"deno.jsonc": `{"imports": {"hono": "jsr:@hono/hono@^4"}}`, "main.ts": load + "const app = new Hono()\nDeno.serve(app.fetch)"},
			"main.ts", "deno add npm:botscent",
		},
	}.run(t)
}
