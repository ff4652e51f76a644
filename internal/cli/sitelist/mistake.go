package sitelist

import (
	"fmt"

	"botscent/internal/base/redact"
	"botscent/internal/base/suggest"
)

// mistakef says what is wrong on a line and what to do about it. Load adds the file's name.
func mistakef(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

func noSites(line int) error {
	return mistakef(line, "the list has no sites; add one URL a line, or entries under sites:")
}

func unknownWord[Word ~string](line int, kind, typed string, choices []Word) error {
	return mistakef(line, "%s", redact.Clean(suggest.Unknown(kind, typed, choices), maxShownPath))
}
