package install

import (
	"errors"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"botscent/internal/base/textfile"
)

// WithRequirement returns a requirements file, or a pyproject.toml, that lists the library. An error is worded to follow the file's name.
func WithRequirement(name string, content []byte) ([]byte, error) {
	text := string(content)
	switch lineEnd := textfile.LineEnd(text); {
	case strings.Contains(text, "\x00"):
		return nil, errors.New("is not UTF-8: save it so, or add " + library + " to it yourself")
	case path.Base(name) == pyproject:
		return withDependency(text)
	case text == "" || strings.HasSuffix(text, "\n"):
		return []byte(text + library + lineEnd), nil
	default:
		return []byte(text + lineEnd + library), nil
	}
}

// withDependency puts the library before the first of project.dependencies, in its quotes and on its own line if that has one.
func withDependency(text string) ([]byte, error) {
	var parser unstable.Parser
	body := strings.TrimPrefix(text, "\uFEFF")
	parser.Reset([]byte(body))
	for table := ""; parser.NextExpression(); {
		node, key := parser.Expression(), ""
		for parts := node.Key(); parts.Next(); {
			key += "." + string(parts.Node().Data)
		}
		if node.Kind != unstable.KeyValue {
			table = key
		} else if first := node.Value().Child(); table+key == ".project.dependencies" && first != nil && first.Kind == unstable.String {
			at, gap := len(text)-len(body)+int(first.Raw.Offset), " "
			if indent := textfile.IndentAt(text, at); strings.HasSuffix(text[:at], "\n"+indent) {
				gap = textfile.LineEnd(text) + indent
			}
			quote := text[at : at+1]
			return []byte(text[:at] + quote + library + quote + "," + gap + text[at:]), nil
		}
	}
	return nil, errors.New("does not write out its dependencies: add " + library + " to them yourself")
}
