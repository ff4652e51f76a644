package catalog

import "testing"

func TestAstroInstall(t *testing.T) {
	const config = "export default defineConfig({})"
	astro := depending("astro")
	installs{
		"one line for both halves": {astro.with(files{"astro.config.ts": config}), "astro.config.ts", "its integrations."},
		"no config":                {astro, "astro.config.mjs", "integrations: [botscent()]"},
		"--config":                 {astro.running("astro dev --config=conf/site.mjs").with(files{"conf/site.mjs": config, "astro.config.mjs": config}), "conf/site.mjs", ""},
		"--root":                   {astro.running("astro dev --root web").with(files{"web/astro.config.mjs": config}), "web/astro.config.mjs", ""},
		"a config that is made":    {astro.running("astro dev --config $CONFIG"), "!package.json", ""},
	}.run(t)
}

func TestAstroPrerendersUnlessItsOutputIsAServer(t *testing.T) {
	for settings, want := range map[string]bool{
		"{}": true, "{ output: 'static' }": true, "{ vite: { build: { rollupOptions: { output: {} } } } }": true,
		"{ output: 'server' }": false, "{ output: process.env.OUTPUT }": false,
	} {
		site := surveyed(t, depending("astro").with(files{"astro.config.mjs": "export default defineConfig(" + settings + ")"}))
		if got := site.Project.Packages[0].Bypass != nil; got != want {
			t.Errorf("%s: got %t", settings, got)
		}
	}
}
