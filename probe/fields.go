package probe

import "strings"

// splitUnquoted cuts a header value at each separator that stands outside a quoted string.
func splitUnquoted(value string, separator byte) []string {
	var parts []string
	start, quoted := 0, false
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == separator && !quoted:
			parts = append(parts, trimSpace(value[start:i]))
			start = i + 1
		}
	}
	return append(parts, trimSpace(value[start:]))
}

// members returns the comma-separated members of a header that may come as several lines.
func members(lines []string) []string {
	var all []string
	for _, line := range lines {
		all = append(all, splitUnquoted(line, ',')...)
	}
	return all
}

// parameter reads name=value; the name comes back in lower case and the value without its quotes.
func parameter(text string) (name, value string) {
	name, value, _ = strings.Cut(text, "=")
	return strings.ToLower(trimSpace(name)), unquote(trimSpace(value))
}

func unquote(value string) string {
	if strings.HasPrefix(value, `"`) {
		value, _ = cutQuoted(value)
	}
	return value
}

// cutQuoted reads the quoted string that text starts with. As in browsers, an unclosed one is empty and takes all the rest.
func cutQuoted(text string) (value, rest string) {
	var out strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return out.String(), text[i+1:]
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		out.WriteByte(text[i])
	}
	return "", ""
}

func trimSpace(text string) string { return strings.Trim(text, " \t") }

// directives reads a header in the grammar of Cache-Control.
func directives(lines []string) map[string]string {
	found := map[string]string{}
	for _, member := range members(lines) {
		name, value := parameter(member)
		found[name] = value
	}
	return found
}
