package catalog

import "testing"

func loading(module string) string { return `<script type="module" src="` + module + `"></script>` }

func viteWith(settings string) files {
	return depending("vite", "react").with(files{
		"vite.config.js": "import { resolve } from 'node:path'\nexport default defineConfig(({ mode }) => (" + settings + "))",
		"index.html":     loading("https://cdn.example/a.js") + loading("/src/main.jsx"), "src/main.jsx": "",
		"admin/index.html": loading("./main.js"), "admin/main.js": "", "plain.html": "<p>", "twin.html": loading("src/main.jsx"),
	})
}

func TestViteInstall(t *testing.T) {
	input := func(pages string) files {
		return viteWith("{ base: '/shop/', build: { rollupOptions: { input: " + pages + " } } }")
	}
	installs{
		"one page":             {viteWith("{}"), "src/main.jsx", ""},
		"several":              {input("{ a: resolve(__dirname, 'admin/index.html'), b: 'twin.html' }"), "admin/main.js src/main.jsx", ""},
		"one without a module": {input("['plain.html']"), "plain.html public/botscent.js src/main.jsx", `src="/shop/botscent.js"`},
		"pages from a search":  {input("globSync('**/*.html')"), "!vite.config.js", ""},
		"another root":         {viteWith("{ root: 'admin' }"), "admin/main.js", ""},
		"a computed root":      {viteWith("{ root: process.env.ROOT }"), "!vite.config.js", ""},
		"a root in the script": {viteWith("{}").running("vite admin --port 3000"), "admin/main.js", ""},
		"a mode is no root":    {viteWith("{}").running("vite --mode admin"), "src/main.jsx", ""},
		"--config":             {viteWith("{}").running("concurrently 'tsc -w' 'vite -c other.js'").with(files{"other.js": "export default { root: 'admin' }"}), "admin/main.js", ""},
		"a server's assets": {
			depending("vite", "express").with(files{
				"vite.config.js": "export default { build: { rollupOptions: { input: globSync('assets/*') } } }",
				"app.js":         "const app = require('express')()\napp.use(express.static('public'))", "views/base.ejs": "<html><head></head></html>",
			}),
			"app.js public/botscent.js views/base.ejs", "",
		},
		"another server's pages": {depending("vite").with(files{"vite.config.js": "export default { build: { rollupOptions: { input: 'a.js' } } }"}), "", "index.html"},
	}.run(t)
}

func TestVitePageBesideOneThatHasThePageHalf(t *testing.T) {
	project := viteWith("{ build: { rollupOptions: { input: 'admin/index.html' } } }")
	site := surveyed(t, project.with(files{"src/main.jsx": auto}))
	if !site.LacksPageHalf("/admin/") || site.LacksPageHalf("/") || surveyed(t, project).LacksPageHalf("/admin/") {
		t.Error("want only the admin page, and only beside the other's import")
	}
}
