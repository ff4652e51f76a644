package catalog

import "testing"

func TestNuxtInstall(t *testing.T) {
	const config = "export default defineNuxtConfig({})"
	nuxt := depending("nuxt=4.1.0", "vue", "vite")
	installs{
		"a config":               {nuxt.with(files{"nuxt.config.ts": config}), "nuxt.config.ts", "to modules in nuxt.config.ts"},
		"the one that is loaded": {nuxt.with(files{"nuxt.config.ts": config, "nuxt.config.js": config}), "nuxt.config.js", ""},
		"none":                   {nuxt, "nuxt.config.js", "defineNuxtConfig"},
		"in .config":             {nuxt.with(files{".config/nuxt.ts": config}), ".config/nuxt.ts", ""},
		"as data":                {nuxt.with(files{".config/nuxt.yaml": "ssr: false"}), "!.config/nuxt.yaml", ""},
		"a folder in the script": {nuxt.running("nuxi dev --port 3000 site").with(files{"site/nuxt.config.ts": config}), "site/nuxt.config.ts", ""},
		"after cd":               {nuxt.running("cd site && nuxt dev").with(files{"site/nuxt.config.ts": config}), "site/nuxt.config.ts", ""},
		"a package of its own":   {nuxt.running("nuxt dev site").with(files{"site/nuxt.config.ts": config, "site/package.json": nuxt["package.json"]}), "site/nuxt.config.ts", ""},
		"a variable":             {nuxt.running("nuxt dev $SITE"), "!package.json", ""},
		"a variable in a flag":   {nuxt.running("nuxt dev --cwd $SITE"), "!package.json", ""},
		"Nuxt 2":                 {depending("nuxt=^2.17.0").with(files{"nuxt.config.js": "export default {}"}), "", "needs Nuxt 3"},
	}.run(t)
}
