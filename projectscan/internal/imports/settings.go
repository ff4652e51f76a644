package imports

import (
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tidwall/pretty"
	"go.yaml.in/yaml/v4"
)

// maxSettingsBrackets bounds the depth to which the TOML parser recurses.
const maxSettingsBrackets = 10_000

// settings reads the values of a configuration file. One that is malformed loads nothing, so it is no error.
func (f *finder) settings(text string) {
	switch extension := path.Ext(f.file); {
	case extension == ".toml":
		f.toml(text)
	case extension == ".json" || extension == ".jsonc" || strings.HasPrefix(strings.TrimSpace(text), "{"):
		// Without comments and tabs, JSON is YAML, whose parser keeps lines.
		f.yaml(strings.ReplaceAll(string(pretty.Spec([]byte(text))), "\t", " "))
	case strings.HasPrefix(path.Base(f.file), ".nuxtrc"):
		f.assignments(text)
	default:
		f.yaml(text)
	}
}

// assignments reads lines of the form key=value.
func (f *finder) assignments(text string) {
	for i, line := range strings.Split(text, "\n") {
		if key, value, _ := strings.Cut(line, "="); !strings.Contains(key, "#") {
			f.add(configuredEntry(strings.Trim(value, ` "'`)), i+1)
		}
	}
}

func (f *finder) yaml(text string) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) == nil {
		f.yamlValues(&document)
	}
}

func (f *finder) yamlValues(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		f.add(configuredEntry(node.Value), node.Line)
	}
	for i, child := range node.Content {
		if isKey := node.Kind == yaml.MappingNode && i%2 == 0; !isKey {
			f.yamlValues(child)
		}
	}
}

func (f *finder) toml(text string) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxSettingsBrackets {
		return
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		f.tomlValues(&parser, parser.Expression())
	}
}

func (f *finder) tomlValues(parser *unstable.Parser, node *unstable.Node) {
	if entry := configuredEntry(string(node.Data)); node.Kind == unstable.String && entry != "" {
		f.add(entry, parser.Shape(node.Raw).Start.Line)
	}
	for children := node.Children(); children.Next(); {
		f.tomlValues(parser, children.Node())
	}
}
