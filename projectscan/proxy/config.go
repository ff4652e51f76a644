package proxy

import (
	"path"
	"slices"

	"botscent/projectscan/internal/modules"
)

// Framework is the one whose proxy this package judges, and Dependency both its npm package and its program.
const (
	Framework  = "Next.js"
	Dependency = "next"
)

// Switches returns the program's flags that take no value.
func Switches() []string {
	return []string{"--turbo", "--turbopack", "--webpack", "--experimental-https", "--inspect", "--debug", "--profile", "--no-lint"}
}

// ConfigFiles returns the names of its configuration, in the order in which it looks for them.
func ConfigFiles() []string {
	return []string{"next.config.js", "next.config.mjs", "next.config.ts", "next.config.mts"}
}

// Routing is what next.config adds to the paths of an application.
type Routing struct {
	BasePath string
	// Localized means i18n. Locales is nil if they are only known when the file runs.
	Localized     bool
	Locales       []string
	TrailingSlash bool
}

// nextConfig is what next.config says about where a proxy is and which paths it sees.
type nextConfig struct {
	Routing
	// file is "" if there is none.
	file           string
	exported       bool
	pageExtensions []string
	// uncertain means that the base path is only known when the file runs, and extensionsUncertain the same of those.
	uncertain, extensionsUncertain bool
}

func readNextConfig(graph *modules.Graph, dir string) (config nextConfig) {
	for _, name := range slices.Backward(ConfigFiles()) {
		if file := path.Join(dir, name); graph.Has(file, false) {
			config.file = file
		}
	}
	settings := graph.Config(config.file)
	basePath, pathKnown := settings.Get("basePath").Text("")
	extensions, extensionsKnown := settings.Get("pageExtensions").Texts("tsx", "ts", "jsx", "js")
	config.BasePath, config.uncertain = basePath, !pathKnown
	config.pageExtensions, config.extensionsUncertain = extensions, !extensionsKnown
	output, _ := settings.Get("output").Text("")
	slash, _ := settings.Get("trailingSlash").Text("false")
	config.exported, config.TrailingSlash = output == "export", slash != "false"
	config.Localized = settings.Get("i18n").IsSet() && !settings.Get("i18n").MayBe("false")
	if locales, known := settings.Get("i18n", "locales").Texts(); known {
		config.Locales = locales
	}
	return config
}
