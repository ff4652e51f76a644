package sitelist

import (
	"cmp"
	"iter"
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

// nodeReader reads a document's nodes by their expected shape. The library's decoder would lose the
// line and the order of each key.
//
// It keeps its first mistake in err. From then on every mapping and sequence ends at once.
type nodeReader struct {
	steps int
	err   error
}

func (n *nodeReader) note(err error) { n.err = cmp.Or(n.err, err) }

func (n *nodeReader) fail(line int, format string, args ...any) {
	n.note(mistakef(line, format, args...))
}

// follow resolves an alias, and counts the visit.
func (n *nodeReader) follow(node *yaml.Node) *yaml.Node {
	if n.steps++; n.steps > maxSteps {
		n.fail(node.Line, "the aliases expand too far; write the shared keys under defaults instead")
	}
	return cmp.Or(node.Alias, node)
}

// mapping takes a key without a value as an empty mapping. Its example shows the expected shape.
func (n *nodeReader) mapping(f field, example string) iter.Seq[field] {
	if f.value.Kind != yaml.MappingNode && !isEmpty(f.value) {
		n.fail(f.line, "%s must hold keys and values; write it as in %s", f.key, example)
	}
	return n.fields(f.value)
}

func (n *nodeReader) fields(mapping *yaml.Node) iter.Seq[field] {
	return func(yield func(field) bool) {
		for _, next := range n.merged(mapping, 0) {
			if n.err != nil || !yield(next) {
				return
			}
		}
	}
}

// merged returns a mapping's own fields, then those that it merges and does not set itself.
func (n *nodeReader) merged(mapping *yaml.Node, depth int) (all []field) {
	var inherited []field
	lineOfKey := map[string]int{}
	for i := 0; i+1 < len(mapping.Content) && n.err == nil; i += 2 {
		key, line := n.follow(mapping.Content[i]), mapping.Content[i].Line
		if key.Kind != yaml.ScalarNode {
			n.fail(line, "a key here is not a word; write key: value")
		}
		n.note(checkText(line, key.Value))
		next := field{key: strings.TrimFunc(key.Value, isBlank), line: line, value: n.follow(mapping.Content[i+1])}
		if first, taken := lineOfKey[next.key]; taken {
			n.fail(line, "duplicate %s, first set on line %d; remove one, or start a new site with -", suggest.Quoted("key", next.key), first)
		}
		lineOfKey[next.key] = line
		if next.key == "<<" {
			inherited = n.inherited(next, depth+1)
		} else {
			all = append(all, next)
		}
	}
	for _, next := range inherited {
		if _, taken := lineOfKey[next.key]; !taken {
			lineOfKey[next.key] = next.line
			all = append(all, next)
		}
	}
	return all
}

func (n *nodeReader) inherited(merge field, depth int) (all []field) {
	if depth > maxMergeDepth {
		n.fail(merge.line, "merges nest more than %d deep or form a loop; write the shared keys under defaults instead", maxMergeDepth)
	}
	if merge.value.Kind != yaml.SequenceNode {
		merge.value = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{merge.value}}
	}
	for source := range n.sequence(merge, "") {
		if source.value.Kind != yaml.MappingNode {
			n.fail(merge.line, "<< merges only mappings; write <<: *name")
		}
		all = append(all, n.merged(source.value, depth)...)
	}
	return all
}

// sequence yields the items, each as a field under the sequence's key.
func (n *nodeReader) sequence(f field, example string) iter.Seq[field] {
	if f.value.Kind != yaml.SequenceNode && !isEmpty(f.value) {
		n.fail(f.line, "%s must be a list; write it as in %s", f.key, example)
	}
	return func(yield func(field) bool) {
		for _, item := range f.value.Content {
			if n.err != nil || !yield(field{key: f.key, line: item.Line, value: n.follow(item)}) {
				return
			}
		}
	}
}

// text returns a scalar as it was typed, so that the name 007 is not the number 7.
func (n *nodeReader) text(f field) string {
	if f.value.Kind != yaml.ScalarNode {
		n.fail(f.line, "%s must be one piece of text here; remove the brackets, or quote the value", f.key)
	}
	if n.note(checkText(f.line, f.value.Value)); n.err != nil || isEmpty(f.value) {
		return ""
	}
	return strings.TrimFunc(f.value.Value, isBlank)
}

func (n *nodeReader) flag(f field) bool {
	switch strings.ToLower(f.value.Value) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		n.fail(f.line, "%s must be true or false; write one of them", f.key)
	}
	return false
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}
