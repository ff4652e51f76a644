package checks

import "botscent/probe"

// OnlyChromeGotEntry reports whether a cache that shows no sign of it may have answered the check, and kept another copy for Chrome.
func (o Observations) OnlyChromeGotEntry() bool { return o.chromeGotEntry() && !o.GetsEntry() }

// ChromeMayHaveLeaked reports whether Chrome offered an entry to a cache after the last person's request. It is
// the page's third use, on which some caches first store.
func (o Observations) ChromeMayHaveLeaked() bool {
	if !o.chromeGotEntry() || IsUnused(o.Page.Document.URL) || o.Leaks() {
		return false
	}
	return !o.Own.Decorated() || len(o.Deep.Own) == 0 && o.Page.Document.MayPassCache()
}

func (o Observations) chromeGotEntry() bool {
	return o.Own.Response != nil && o.Page != nil && o.Page.Document != nil &&
		o.Page.Document.Decorated() && probe.OriginOf(o.Page.Document.URL) == probe.OriginOf(o.Own.Response.URL)
}
