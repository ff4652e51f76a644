package proxy

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/modules"
)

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
	present, exported bool
	pageExtensions    []string
	// uncertain means that the base path is only known when the file runs, and extensionsUncertain the same of those.
	uncertain, extensionsUncertain bool
}

// readNextConfig takes the settings from anywhere in the file, since plugins
// and functions stand between them and the export.
func readNextConfig(graph *modules.Graph, dir string, entries []files.Entry) (config nextConfig) {
	file := files.Source(dir, entries, "next.config")
	if config.present = file != ""; !config.present {
		return config
	}
	module, err := graph.Load(file)
	if err != nil {
		config.uncertain, config.extensionsUncertain = true, true
		return config
	}
	module.Inspect(func(node js.INode) {
		name, expr := script.Setting(node)
		if text, _ := script.String(expr); name == "output" && text == "export" {
			config.exported = true
		}
		if !slices.Contains([]string{"basePath", "i18n", "pageExtensions", "trailingSlash"}, name) {
			return
		}
		value, _ := graph.Resolve(module, expr)
		// Rewrites and redirects have a basePath too, which is false.
		if literal, _ := script.Literal(value.Expr); literal.TokenType != js.FalseToken && literal.TokenType != js.NullToken {
			config.take(graph, name, value)
		}
	})
	return config
}

func (c *nextConfig) take(graph *modules.Graph, name string, value modules.Value) {
	switch name {
	case "basePath":
		text, ok := script.String(value.Expr)
		c.uncertain = c.uncertain || !ok || c.BasePath != "" && c.BasePath != text
		c.BasePath = text
	case "trailingSlash":
		c.TrailingSlash = true
	case "i18n":
		c.Localized = true
		if object, ok := value.Expr.(*js.ObjectExpr); ok && value.Path == nil {
			if locales, _ := script.Property(object, "locales"); locales != nil {
				list, _ := graph.Resolve(value.Module, locales)
				if texts, all := textsOf(list.Expr); all {
					c.Locales = texts
				}
			}
		}
	default:
		texts, all := textsOf(value.Expr)
		c.pageExtensions, c.extensionsUncertain = append(c.pageExtensions, texts...), c.extensionsUncertain || !all
	}
}

func textsOf(list js.IExpr) (texts []string, all bool) {
	elements := script.Elements(list)
	for _, element := range elements {
		if text, ok := script.String(element); ok {
			texts = append(texts, text)
		}
	}
	return texts, len(texts) == len(elements)
}

// extensions returns those of the files that Next.js loads, without their dots.
func (c nextConfig) extensions() []string {
	if c.pageExtensions == nil {
		return []string{"tsx", "ts", "jsx", "js"}
	}
	return c.pageExtensions
}
