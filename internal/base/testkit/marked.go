package testkit

import "strings"

// BeforeAndAfter reads a text in which « and » surround what an edit adds.
func BeforeAndAfter(marked string) (before, after string) {
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		if after += part; i%2 == 0 {
			before += part
		}
	}
	return before, after
}
