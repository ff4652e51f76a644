package textfile

import "strings"

// LineEnd returns the end of the text's first line, which is LF if it has none.
func LineEnd(text string) string {
	if at := strings.IndexByte(text, '\n'); at > 0 && text[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// IndentAt returns the space at the start of the line that holds this offset.
func IndentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
