package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tidwall/pretty"
	"go.yaml.in/yaml/v4"

	"botscent/projectscan/internal/manifest"
)

// settings reads the values of a configuration file. One that is malformed loads nothing, so it is no error.
func (f *finder) settings(text string) {
	switch extension := path.Ext(f.file); {
	case extension == ".toml":
		f.toml(text)
	case extension == ".json" || extension == ".jsonc" || strings.HasPrefix(strings.TrimSpace(text), "{"):
		// Without comments and tabs, JSON is YAML, whose parser keeps lines.
		f.yaml(strings.ReplaceAll(string(pretty.Spec([]byte(text))), "\t", " "))
	case slices.Contains(f.KeyValueFiles, path.Base(f.file)):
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
		f.yamlValues(&document, unkeyed)
	}
}

func (f *finder) yamlValues(node *yaml.Node, in section) {
	if node.Kind == yaml.ScalarNode && in.counts() {
		f.add(configuredEntry(node.Value), node.Line)
	}
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode {
			f.yamlValues(child, in)
		} else if i%2 == 1 {
			f.yamlValues(child, in.under(node.Content[i-1].Value))
		}
	}
}

func (f *finder) toml(text string) {
	if manifest.MayNestTooDeeply(text) {
		return
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := unkeyed; parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			f.tomlValues(&parser, expression, table)
		} else {
			table = underKeys(unkeyed, expression)
		}
	}
}

func underKeys(in section, node *unstable.Node) section {
	for keys := node.Key(); keys.Next(); {
		in = in.under(string(keys.Node().Data))
	}
	return in
}

func (f *finder) tomlValues(parser *unstable.Parser, node *unstable.Node, in section) {
	if node.Kind == unstable.KeyValue {
		in = underKeys(in, node)
	}
	if entry := configuredEntry(string(node.Data)); node.Kind == unstable.String && entry != "" && in.counts() {
		f.add(entry, parser.Shape(node.Raw).Start.Line)
	}
	for children := node.Children(); children.Next(); {
		f.tomlValues(parser, children.Node(), in)
	}
}
