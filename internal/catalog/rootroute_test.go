package catalog

import "testing"

func TestRootRouteInstall(t *testing.T) {
	const document, outlet = "export const Layout = () => <body><Scripts /></body>", "export default () => <Outlet />"
	router, remix, start := depending("@react-router/dev", "vite", "react"), depending("@remix-run/react=2.16.0"), depending("@tanstack/react-start", "vite")
	installs{
		"a body":             {router.with(files{"app/root.tsx": document}), "app/root.tsx", "inside its <body>"},
		"no body":            {router.with(files{"app/root.jsx": outlet}), "app/root.jsx", "beside all"},
		"neither":            {router.with(files{"app/root.ts": "export * from './shell'", "app/entry.client.tsx": ""}), "app/entry.client.tsx", "botscent/auto"},
		"no scripts":         {router.with(files{"app/root.tsx": "export default () => <body></body>"}), "app/root.tsx", "<Scripts />"},
		"another folder":     {router.with(files{"react-router.config.ts": "export default { appDirectory: 'src' }", "src/root.tsx": document, "app/root.tsx": document}), "src/root.tsx", ""},
		"an unknown folder":  {router.with(files{"react-router.config.ts": "export default { appDirectory: process.env.APP }", "app/root.tsx": document}), "!react-router.config.ts", ""},
		"Remix's plugin":     {remix.with(files{"vite.config.ts": "import { vitePlugin as r } from '@remix-run/dev'\nexport default { plugins: [r({ appDirectory: 'src' })] }", "src/root.tsx": document}), "src/root.tsx", ""},
		"Remix as CommonJS":  {remix.with(files{"remix.config.js": "module.exports = { serverModuleFormat: 'cjs' }", "app/root.tsx": document, "app/entry.client.tsx": ""}), "app/entry.client.tsx", ""},
		"TanStack Start":     {start.with(files{"src/routes/__root.tsx": document}), "src/routes/__root.tsx", ""},
		"its earlier layout": {start.with(files{"app/routes/__root.tsx": document}), "app/routes/__root.tsx", ""},
		"its plugin": {
			start.with(files{"vite.config.ts": "import { tanstackStart } from 't'\nexport default { plugins: [tanstackStart({ srcDirectory: 'web', router: { routesDirectory: 'pages' } })] }", "web/pages/__root.tsx": document, "src/routes/__root.tsx": document}),
			"web/pages/__root.tsx", "",
		},
	}.run(t)
}
