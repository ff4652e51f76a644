package proxy

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/modules"
	"botscent/projectscan/internal/script"
)

// nextConfig is what next.config says about where a proxy is and which paths it sees.
type nextConfig struct {
	present        bool
	pageExtensions []string
	basePath       string
	localized      bool
	// uncertain means that the base path is only known when the file runs.
	uncertain bool
}

// readNextConfig takes the settings from anywhere in the file, since plugins
// and functions stand between them and the export.
func readNextConfig(graph *modules.Graph, dir string, entries []files.Entry) (config nextConfig) {
	i := slices.IndexFunc(entries, func(entry files.Entry) bool {
		return script.IsSource(entry.Name) && strings.TrimSuffix(entry.Name, path.Ext(entry.Name)) == "next.config"
	})
	if i < 0 {
		return config
	}
	config.present = true
	module, err := graph.Load(path.Join(dir, entries[i].Name))
	if err != nil {
		config.uncertain = true
		return config
	}
	module.Inspect(func(node js.INode) {
		name, expr := script.Setting(node)
		if name != "basePath" && name != "i18n" && name != "pageExtensions" {
			return
		}
		value, _ := graph.Resolve(module, expr)
		switch name {
		case "basePath":
			// Rewrites and redirects have a basePath too, which is false.
			if literal, _ := script.Literal(value.Expr); literal.TokenType == js.FalseToken {
				return
			}
			text, ok := script.String(value.Expr)
			config.uncertain = config.uncertain || !ok || config.basePath != "" && config.basePath != text
			config.basePath = text
		case "i18n":
			config.localized = true
		default:
			for _, element := range elementsOf(value.Expr) {
				if extension, ok := script.String(element); ok {
					config.pageExtensions = append(config.pageExtensions, extension)
				}
			}
		}
	})
	return config
}

// elementsOf treats anything but an array as a list of one. A spread or a hole is nil.
func elementsOf(expr js.IExpr) []js.IExpr {
	array, ok := script.Ungroup(expr).(*js.ArrayExpr)
	if !ok {
		return []js.IExpr{expr}
	}
	elements := make([]js.IExpr, len(array.List))
	for i, element := range array.List {
		if !element.Spread {
			elements[i] = element.Value
		}
	}
	return elements
}

// readMatcher accepts literals only. The frameworks read the matcher without
// running the file, so they do not follow a name either.
func readMatcher(module *modules.Module, next nextConfig) Matcher {
	config, ok := script.Ungroup(module.ExportedConst("config")).(*js.ObjectExpr)
	if !ok || next.uncertain {
		return Matcher{}
	}
	list, sure := script.Property(config, "matcher")
	if list == nil || !sure {
		return Matcher{}
	}
	found := Matcher{BasePath: next.basePath, Localized: next.localized}
	for _, element := range elementsOf(list) {
		// "has" and "missing" only narrow a source, so a path that it skips stays skipped.
		if object, ok := element.(*js.ObjectExpr); ok {
			element, sure = script.Property(object, "source")
			if locale, _ := script.Property(object, "locale"); !sure || locale != nil && next.localized {
				return Matcher{}
			}
		}
		source, ok := script.String(element)
		if !ok {
			return Matcher{}
		}
		found.Sources = append(found.Sources, source)
	}
	return found
}
