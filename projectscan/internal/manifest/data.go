package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
)

// IsDeno reports whether a file of this name is Deno's configuration.
func IsDeno(name string) bool { return name == "deno.json" || name == "deno.jsonc" }

// parseDeno takes a dependency's name from the import map, and its version from a specifier such as npm:hono@4.
func parseDeno(text string) Manifest {
	config := gjson.ParseBytes(pretty.Spec([]byte(text)))
	found := Manifest{Module: true, Dependencies: map[string]string{}, Scripts: map[string]string{}}
	for name, specifier := range config.Get("imports").Map() {
		found.Dependencies[strings.TrimSuffix(name, "/")] = specifier.Str[strings.LastIndex(specifier.Str, "@")+1:]
	}
	for name, task := range config.Get("tasks").Map() {
		found.Scripts[name] = cmp.Or(task.Str, task.Get("command").Str)
	}
	return found
}

// JSONOf converts a TOML document.
func JSONOf(text string) (string, error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return "", errors.New("it has more brackets than the scan parses")
	}
	var document map[string]any
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		return "", err
	}
	data, err := json.Marshal(document)
	return string(data), err
}
