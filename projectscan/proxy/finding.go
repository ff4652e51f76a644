// Package proxy finds the Next.js proxy or Vercel middleware that a package runs,
// and tells what became of the one that it ran at the base revision.
//
// site.go has the places where Next.js looks, and handler.go reads what one file runs. judge.go makes a
// Finding of those, with compare.go for the base's code, old.go for what a repair has to bring back, and
// matcher.go for the paths. hook.go reads a client hook, which an install can overwrite in the same way.
package proxy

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

	WrapUnimported State = "wrap unimported" // withBotscent is called, and not imported
	WrapUncalled   State = "wrap uncalled"   // withBotscent itself is exported as the handler

	Composed      State = "composed"       // Botscent is combined with other code by hand
	WrapsOther    State = "wraps other"    // withBotscent is around something else than the old handler
	OtherEntry    State = "other entry"    // the code changed as it began to use an entry that provides no proxy
	Removed       State = "removed"        // the base used Botscent here, and this does not
	NotExported   State = "not exported"   // Botscent is in the file, but not in the export that runs
	WrapsNothing  State = "wraps nothing"  // withBotscent is around a name that is not defined; Reason is that name
	CommonJS      State = "CommonJS"       // this Next.js refuses the file's module system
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

	Entry string // "botscent/next" or "botscent/vercel"; "" if the file uses neither
	// Shape is that of the export that runs.
	Shape
	// Options is what withBotscent is given beside a handler, as far as a report may show it.
	Options string
	// Alone says that nothing but Botscent's code runs.
	Alone bool
	// Belongs is the one right name for a file that is NotLoaded, if there is one.
	Belongs string
	Old     Old
	Matcher Matcher
	// Lost and Gained are examples of the paths on which the install stopped and started the old code.
	Lost, Gained []string
	// Reads are the files that the proxy's code was followed into.
	Reads []string
	// Install is the commit that a replacement was traced to.
	Install string
}
