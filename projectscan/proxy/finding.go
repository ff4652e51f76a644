// Package proxy finds the Next.js proxy or Vercel middleware that a package runs,
// and tells what became of the one that it ran at the base revision.
package proxy

import (
	"net/url"
	"strings"

	"botscent/projectscan/internal/matcher"
)

// State is what became of a proxy.
type State string

// The states. Only the first five show that nothing was lost.
const (
	New         State = "new"          // the base had no proxy
	Unchanged   State = "unchanged"    // it runs the same code as at the base
	Wrapped     State = "wrapped"      // withBotscent is around the handler that ran at the base
	StillWraps  State = "still wraps"  // wrapped at the base too; the handler inside has been edited since
	NotCompared State = "not compared" // there is no repository, or no commit

	Replaced State = "replaced" // the base ran code of its own, and now only Botscent's runs

	Composed      State = "composed"       // Botscent is combined with other code by hand
	WrapsOther    State = "wraps other"    // withBotscent is around something else than the old handler
	OtherEntry    State = "other entry"    // the code changed as it began to use an entry that provides no proxy
	Removed       State = "removed"        // the base used Botscent here, and this does not
	NotExported   State = "not exported"   // Botscent is in the file, but not in the export that runs
	NotLoaded     State = "not loaded"     // the framework does not load this file; Reason says why
	Ambiguous     State = "ambiguous"      // several files could be the proxy; Reason names another
	Deleted       State = "deleted"        // the base had a proxy, and there is none
	Unreadable    State = "unreadable"     // File, which is the proxy or leads to its handler, cannot be parsed
	HistoryUnread State = "history unread" // the base's version cannot be read
	BaseUnparsed  State = "base unparsed"  // the base's version has a syntax error or is too large
)

// Finding is one package's proxy. Paths are slash paths relative to the project.
type Finding struct {
	State  State
	File   string
	Line   int    // of the export that runs, or of a syntax error; 0 if there is none
	Reason string // completes the states that can have several causes

	Entry    string // "botscent/next" or "botscent/vercel"; "" if the file uses neither
	Export   string // the export that the framework runs: "proxy", "middleware" or "default"
	Handler  string // with NotExported, the name of the handler that runs instead, if it has one
	CommonJS bool
	Old      Old
	Matcher  Matcher
}

// Matcher is a config.matcher that could be evaluated. The zero value skips nothing.
type Matcher struct {
	Sources   []string
	BasePath  string // Next.js puts it before every source
	Localized bool   // and, with i18n, a locale
}

// Skips reports whether the proxy provably does not run for urlPath.
func (m Matcher) Skips(urlPath string) bool {
	inApp, ok := strings.CutPrefix(urlPath, m.BasePath)
	if !ok || inApp != "" && inApp[0] != '/' || len(m.Sources) == 0 {
		return false
	}
	paths := []string{"/" + strings.TrimPrefix(inApp, "/")}
	if m.Localized {
		_, afterLocale, _ := strings.Cut(paths[0][1:], "/")
		paths = append(paths, "/"+afterLocale)
	}
	// Next.js tries the path as it was sent, and decoded.
	for _, path := range paths {
		if decoded, err := url.PathUnescape(path); err == nil && decoded != path {
			paths = append(paths, decoded)
		}
		if encoded := (&url.URL{Path: path}).EscapedPath(); encoded != path {
			paths = append(paths, encoded)
		}
	}
	for _, source := range m.Sources {
		if !matcher.Skips(source, paths) {
			return false
		}
	}
	return true
}
