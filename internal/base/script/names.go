package script

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// FreeName returns the first of the wishes that is not taken, or else the first with a number.
func FreeName(taken []string, wishes ...string) string {
	for _, wish := range wishes {
		if !slices.Contains(taken, wish) {
			return wish
		}
	}
	for number := 2; ; number++ {
		if name := wishes[0] + strconv.Itoa(number); !slices.Contains(taken, name) {
			return name
		}
	}
}

// HandlerNames returns names that read well for the project's own "proxy" or "middleware", beside a wrap that takes that word.
func HandlerNames(role string) []string {
	title := strings.ToUpper(role[:1]) + role[1:]
	return []string{"app" + title, "site" + title, "handleRequest"}
}

// Stem returns a file's name up to its first dot, which is how frameworks tell its role: "proxy" for src/proxy.page.ts.
func Stem(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}
