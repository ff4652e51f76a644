package projectscan

// Result holds the facts of one scan. Paths are slash paths relative to the project.
type Result struct {
	Head       string   // the project's commit id, "" if it has none
	Frameworks []string // display names, such as "Next.js"
	Imports    []Import
}

// Import is one use of a Botscent entry.
type Import struct {
	Entry string // such as "botscent/next", "botscent.django" or "botscent.js"
	File  string
	Line  int
}

// SkippingMatcher returns the proxy file whose config.matcher provably skips urlPath.
func (r Result) SkippingMatcher(urlPath string) (file string, skips bool) {
	return "", false
}
