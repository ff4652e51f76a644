package sitelist

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"botscent/internal/base/suggest"
)

const (
	// maxSteps bounds the work that aliases can multiply. The largest honest list takes under half.
	maxSteps = 2_000_000
	// maxMergeDepth also ends a mapping that merges itself.
	maxMergeDepth = 32
)

// field is a key of a mapping with its value, aliases followed.
type field struct {
	key   string
	line  int
	value *yaml.Node
}

// nodeReader reads a document's nodes by their expected shape.
type nodeReader struct{ steps int }

// follow resolves an alias, and counts the visit.
func (n *nodeReader) follow(node *yaml.Node) (*yaml.Node, error) {
	if n.steps++; n.steps > maxSteps {
		return nil, mistakef(node.Line, "the aliases expand too far; write the shared keys under defaults instead")
	}
	if node.Kind == yaml.AliasNode {
		return node.Alias, nil
	}
	return node, nil
}

// fields returns a mapping's own fields, then those that it merges and does not set itself.
func (n *nodeReader) fields(mapping *yaml.Node, depth int) ([]field, error) {
	var own, merged []field
	lineOfKey := map[string]int{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		next, err := n.field(mapping.Content[i], mapping.Content[i+1])
		if err != nil {
			return nil, err
		}
		if first, taken := lineOfKey[next.key]; taken {
			return nil, mistakef(next.line, "duplicate %s, first set on line %d; remove one, or start a new site with -", suggest.Quoted("key", next.key), first)
		}
		lineOfKey[next.key] = next.line
		if next.key != "<<" {
			own = append(own, next)
		} else if merged, err = n.merge(next, depth+1); err != nil {
			return nil, err
		}
	}
	for _, next := range merged {
		if _, taken := lineOfKey[next.key]; !taken {
			lineOfKey[next.key] = next.line
			own = append(own, next)
		}
	}
	return own, nil
}

func (n *nodeReader) field(key, value *yaml.Node) (field, error) {
	line := key.Line
	key, err := n.follow(key)
	if err != nil {
		return field{}, err
	}
	if key.Kind != yaml.ScalarNode {
		return field{}, mistakef(line, "a key here is not a word; write key: value")
	}
	if err := checkText(line, key.Value); err != nil {
		return field{}, err
	}
	value, err = n.follow(value)
	return field{key: strings.TrimFunc(key.Value, isBlank), line: line, value: value}, err
}

func (n *nodeReader) merge(merge field, depth int) ([]field, error) {
	if depth > maxMergeDepth {
		return nil, mistakef(merge.line, "merges nest more than %d deep or form a loop; write the shared keys under defaults instead", maxMergeDepth)
	}
	sources := []*yaml.Node{merge.value}
	if merge.value.Kind == yaml.SequenceNode {
		sources = merge.value.Content
	}
	var all []field
	for _, source := range sources {
		source, err := n.follow(source)
		if err != nil {
			return nil, err
		}
		if source.Kind != yaml.MappingNode {
			return nil, mistakef(merge.line, "<< merges only mappings; write <<: *name")
		}
		fields, err := n.fields(source, depth)
		if err != nil {
			return nil, err
		}
		all = append(all, fields...)
	}
	return all, nil
}

// mapping takes a key without a value as an empty mapping. Its example shows the expected shape.
func (n *nodeReader) mapping(f field, example string) ([]field, error) {
	if f.value.Kind != yaml.MappingNode && !isEmpty(f.value) {
		return nil, mistakef(f.line, "%s must hold keys and values; write it as in %s", f.key, example)
	}
	return n.fields(f.value, 0)
}

// sequence returns the items, each as a field under the sequence's key.
func (n *nodeReader) sequence(f field, example string) ([]field, error) {
	if f.value.Kind != yaml.SequenceNode && !isEmpty(f.value) {
		return nil, mistakef(f.line, "%s must be a list; write it as in %s", f.key, example)
	}
	items := make([]field, len(f.value.Content))
	for i, item := range f.value.Content {
		value, err := n.follow(item)
		if err != nil {
			return nil, err
		}
		items[i] = field{key: f.key, line: item.Line, value: value}
	}
	return items, nil
}

// text returns a scalar as it was typed, so that the name 007 is not the number 7.
func (f field) text() (string, error) {
	switch {
	case f.value.Kind != yaml.ScalarNode:
		return "", mistakef(f.line, "%s must be one piece of text here; remove the brackets, or quote the value", f.key)
	case isEmpty(f.value):
		return "", nil
	default:
		return strings.TrimFunc(f.value.Value, isBlank), checkText(f.line, f.value.Value)
	}
}

func (f field) flag() (bool, error) {
	if f.value.Kind == yaml.ScalarNode && len(f.value.Value) <= len("false") {
		switch strings.ToLower(f.value.Value) {
		case "true", "yes", "on":
			return true, nil
		case "false", "no", "off":
			return false, nil
		}
	}
	return false, mistakef(f.line, "%s must be true or false; write one of them", f.key)
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}
