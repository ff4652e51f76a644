package manifest

import (
	"path"
	"strings"
	"unicode"

	"botscent/internal/base/pycode"
)

// IsPython reports whether the file lists a Python project's dependencies.
func IsPython(file string) bool {
	name := strings.ToLower(path.Base(file))
	if extension := path.Ext(name); extension == ".txt" || extension == ".in" {
		return strings.Contains(name, "requirements") || path.Base(path.Dir(file)) == "requirements"
	}
	// Below the top, setup.py is more often an application's own module.
	return name == "pyproject.toml" || name == "pipfile" || file == "setup.py" || file == "setup.cfg"
}

// pythonDependencies returns the normalised names, each without a range.
func pythonDependencies(file, text string) (names map[string]string, err error) {
	var requirements []string
	switch path.Ext(file) {
	case ".txt", ".in":
		requirements = strings.Split(text, "\n")
	case ".py":
		requirements = inSetupScript(text)
	case ".cfg":
		requirements = inSetupConfig(text)
	default:
		requirements, err = inPyproject(text)
	}
	names = map[string]string{}
	for _, requirement := range requirements {
		if name := packageOf(requirement); name != "" {
			names[name] = ""
		}
	}
	return names, err
}

// inSetupScript takes the strings in the lists that have "require" in their name.
func inSetupScript(text string) (requirements []string) {
	module, _ := pycode.Parse(text)
	for statement := range pycode.Walk(module) {
		isRequirements := false
		for i, token := range statement.Tokens {
			if token.Text == "=" && i > 0 {
				isRequirements = strings.Contains(strings.ToLower(statement.Tokens[i-1].Text), "require")
			} else if content, _ := token.Content(); isRequirements {
				requirements = append(requirements, content)
			}
		}
	}
	return requirements
}

// inSetupConfig takes install_requires, whose value goes on over the indented lines.
func inSetupConfig(text string) (requirements []string) {
	isRequirements := false
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, "="); !unicode.IsSpace(rune(line[0])) && line[0] != '#' {
			isRequirements, line = strings.TrimSpace(key) == "install_requires", value
		}
		if isRequirements {
			requirements = append(requirements, line)
		}
	}
	return requirements
}

// packageOf reads one requirement, such as "Django[argon2]>=5", a wheel's path or a URL with #egg=.
func packageOf(line string) string {
	line, _, _ = strings.Cut(strings.TrimSpace(line), " #")
	if _, egg, ok := strings.Cut(line, "#egg="); ok && line[0] != '#' {
		line = egg
	} else if strings.HasSuffix(line, ".whl") && !strings.ContainsAny(line, "@#") {
		line, _, _ = strings.Cut(path.Base(line), "-")
	}
	if strings.HasPrefix(line, "-") { // an option
		return ""
	}
	end := strings.IndexFunc(line+" ", func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	})
	return strings.ToLower(strings.NewReplacer("_", "-", ".", "-").Replace(line[:end]))
}

// Where each tool keeps dependencies: as a list of requirements, or as a table by name. "*" is any key.
var dependencyTables = []string{
	"project dependencies", "project optional-dependencies *", "dependency-groups *",
	"tool poetry dependencies", "tool poetry dev-dependencies", "tool poetry group * dependencies",
	"tool uv dev-dependencies", "tool pdm dev-dependencies *", "tool hatch envs * dependencies",
	"packages", "dev-packages", // Pipfile
}

func inPyproject(text string) (requirements []string, err error) {
	document, err := parseTOML(text)
	for _, keys := range dependencyTables {
		requirements = append(requirements, requirementsAt(document, strings.Fields(keys))...)
	}
	return requirements, err
}

// requirementsAt takes any value, since a file that others wrote may hold any shape.
func requirementsAt(value any, keys []string) (requirements []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if len(keys) == 0 {
				requirements = append(requirements, key)
			} else if keys[0] == key || keys[0] == "*" {
				requirements = append(requirements, requirementsAt(inner, keys[1:])...)
			}
		}
	case []any:
		for _, item := range value {
			if requirement, ok := item.(string); ok && len(keys) == 0 {
				requirements = append(requirements, requirement)
			}
		}
	}
	return requirements
}
