// Package markup edits pages and their templates by splicing their own bytes. Errors are worded to follow the file's name.
package markup

import (
	"errors"
	"slices"
	"strings"

	"botscent/internal/base/htmltemplate"
	"botscent/internal/base/textfile"
)

// AddScriptTag makes a page or a template load a deferred script: at the end of its head or, without
// one, before its content. src is a URL, or the template's own code for one.
func AddScriptTag(file string, content []byte, src string) ([]byte, error) {
	if slices.Contains(content, 0) {
		return nil, errors.New("is not UTF-8")
	}
	text := string(content)
	before := htmltemplate.Read(file, text)
	if before.Place == nil {
		return nil, errNoPlace
	}
	edited := insert(text, *before.Place, before.Tag(src))
	if loads(htmltemplate.Read(file, edited), src) != loads(before, src)+1 {
		return nil, errNoPlace
	}
	return []byte(edited), nil
}

var errNoPlace = errors.New("has no place where a browser would run the tag")

// insert gives the lines their own where the place starts or ends one, and otherwise keeps to the line that is there.
func insert(text string, place htmltemplate.Place, lines []string) string {
	at, lineEnd := place.Offset, textfile.LineEnd(text)
	added := place.Indent + strings.Join(lines, lineEnd+place.Indent)
	switch start := strings.LastIndexByte(text[:at], '\n') + 1; {
	case start > 0 && strings.Trim(text[start:at], " \t") == "":
		return text[:start] + added + lineEnd + text[start:]
	case at > 0 && (at == len(text) || text[at] == '\r' || text[at] == '\n'):
		return text[:at] + lineEnd + added + text[at:]
	default:
		return text[:at] + strings.Join(lines, "") + text[at:]
	}
}

func loads(t htmltemplate.Template, src string) (tags int) {
	for _, script := range t.Scripts {
		if strings.Contains(script, src) {
			tags++
		}
	}
	return tags
}
