package manifest

import (
	"errors"
	"path"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"botscent/internal/base/pycode"
)

// maxBrackets bounds the depth to which the TOML parser recurses.
const maxBrackets = 10_000

// IsPython reports whether the file lists a Python project's dependencies.
func IsPython(file string) bool {
	name := strings.ToLower(path.Base(file))
	if extension := path.Ext(name); extension == ".txt" || extension == ".in" {
		return strings.Contains(name, "requirements") || path.Base(path.Dir(file)) == "requirements"
	}
	// Below the top, setup.py is more often an application's own module.
	return name == "pyproject.toml" || name == "pipfile" || file == "setup.py" || file == "setup.cfg"
}

func parsePython(name, text string) (Manifest, error) {
	switch path.Ext(name) {
	case ".txt", ".in":
		return parseRequirements(text), nil
	case ".py":
		return parseSetupScript(text), nil
	case ".cfg":
		return parseSetupConfig(text), nil
	}
	return parsePyproject(text)
}

// parseSetupScript takes the strings in the lists that have "require" in their name.
func parseSetupScript(text string) Manifest {
	found := Manifest{Dependencies: map[string]string{}}
	module, _ := pycode.Parse(text)
	for statement := range pycode.Walk(module) {
		isRequirements := false
		for i, token := range statement.Tokens {
			if token.Text == "=" && i > 0 {
				isRequirements = strings.Contains(strings.ToLower(statement.Tokens[i-1].Text), "require")
			} else if content, _ := token.Content(); isRequirements {
				found.require(content)
			}
		}
	}
	return found
}

// parseSetupConfig takes install_requires, whose value goes on over the indented lines.
func parseSetupConfig(text string) Manifest {
	found, isRequirements := Manifest{Dependencies: map[string]string{}}, false
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, "="); !unicode.IsSpace(rune(line[0])) && line[0] != '#' {
			isRequirements, line = strings.TrimSpace(key) == "install_requires", value
		}
		if isRequirements {
			found.require(line)
		}
	}
	return found
}

func parseRequirements(text string) Manifest {
	found := Manifest{Dependencies: map[string]string{}}
	for line := range strings.Lines(text) {
		found.require(line)
	}
	return found
}

// require adds the package of one requirement, such as "Django[argon2]>=5", a wheel's path or a URL with #egg=.
func (m Manifest) require(line string) {
	line, _, _ = strings.Cut(strings.TrimSpace(line), " #")
	if _, egg, ok := strings.Cut(line, "#egg="); ok && line[0] != '#' {
		line = egg
	} else if strings.HasSuffix(line, ".whl") && !strings.ContainsAny(line, "@#") {
		line, _, _ = strings.Cut(path.Base(line), "-")
	}
	end := strings.IndexFunc(line+" ", func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	})
	if name := line[:end]; name != "" && name[0] != '-' {
		m.Dependencies[strings.ToLower(strings.NewReplacer("_", "-", ".", "-").Replace(name))] = ""
	}
}

// Where each tool keeps dependencies: as a list of requirements, or as a table by name. "*" is any key.
var dependencyTables = []string{
	"project dependencies", "project optional-dependencies *", "dependency-groups *",
	"tool poetry dependencies", "tool poetry dev-dependencies", "tool poetry group * dependencies",
	"tool uv dev-dependencies", "tool pdm dev-dependencies *", "tool hatch envs * dependencies",
	"packages", "dev-packages", // Pipfile
}

func parsePyproject(text string) (Manifest, error) {
	found := Manifest{Dependencies: map[string]string{}}
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return found, &SyntaxError{Message: "it has more than the 10,000 brackets that the scan parses"}
	}
	var document map[string]any
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		broken := &SyntaxError{Message: strings.TrimPrefix(err.Error(), "toml: ")}
		if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
			broken.Line, broken.Column = decode.Position()
		}
		return found, broken
	}
	for _, keys := range dependencyTables {
		found.requireAt(document, strings.Fields(keys))
	}
	return found, nil
}

// requireAt takes any value, since a file that others wrote may hold any shape.
func (m Manifest) requireAt(value any, keys []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if len(keys) == 0 {
				m.require(key)
			} else if keys[0] == key || keys[0] == "*" {
				m.requireAt(inner, keys[1:])
			}
		}
	case []any:
		for _, item := range value {
			if requirement, ok := item.(string); ok && len(keys) == 0 {
				m.require(requirement)
			}
		}
	}
}
