package manifest

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const maxBrackets = 10_000

// MayNestTooDeeply reports whether a TOML parser, which recurses without a limit, must not be given the text.
func MayNestTooDeeply(text string) bool {
	return strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets
}

func parseTOML(text string) (document map[string]any, err error) {
	if MayNestTooDeeply(text) {
		return nil, &SyntaxError{Message: "it has more than the 10,000 brackets that the scan parses"}
	}
	if err = toml.Unmarshal([]byte(text), &document); err == nil {
		return document, nil
	}
	broken := &SyntaxError{Message: strings.TrimPrefix(err.Error(), "toml: ")}
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		broken.Line, broken.Column = decode.Position()
	}
	return nil, broken
}

// JSONOf converts a TOML document.
func JSONOf(text string) (string, error) {
	document, err := parseTOML(text)
	if err != nil {
		return "", err
	}
	data, err := json.Marshal(document)
	return string(data), err
}
