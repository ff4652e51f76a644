package catalog

import "testing"

func TestSvelteKitInstall(t *testing.T) {
	kit := depending("@sveltejs/kit", "svelte", "vite")
	options := func(kitOptions string) files {
		return kit.with(files{"svelte.config.js": "export default { kit: " + kitOptions + " }"})
	}
	plugin := func(argument string) files {
		return files{"vite.config.ts": "import { sveltekit } from '@sveltejs/kit/vite'\nexport default defineConfig({ plugins: [sveltekit(" + argument + ")] })"}
	}
	installs{
		"a new hook":           {kit, "src/hooks.client.js", "botscent/server"},
		"one that is there":    {kit.with(files{"src/hooks.client/index.ts": ""}), "src/hooks.client/index.ts", ""},
		"another source":       {options("{ files: { src: 'web' } }").with(plugin("")), "web/hooks.client.js", ""},
		"a named hook":         {options("{ files: { hooks: { client: 'src/boot.ts' } } }").with(files{"src/boot.ts": ""}), "src/boot.ts", ""},
		"the plugin's options": {options("{ files: { src: 'web' } }").with(plugin("{ files: { hooks: { client: 'src/boot' } } }")), "src/boot.ts", ""},
		"computed options":     {kit.with(plugin("await load()")), "!vite.config.ts", ""},
		"a computed hook":      {options("{ files: { hooks: { client: process.env.HOOK } } }"), "!svelte.config.js", ""},
		"no scripts in pages": {
			options("{ paths: { base: '/docs' } }").with(files{"src/routes/+layout.ts": "export const csr = false", "src/app.html": "<head></head>"}),
			"src/app.html static/botscent.js", `src="/docs/botscent.js"`,
		},
	}.run(t)
}
