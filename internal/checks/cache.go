package checks

import "botscent/report"

var (
	cacheLeak = harm("cache-leak",
		"A shared cache stored an agent's response in spite of no-store, and serves it to people.",
		"Make the cache honour no-store, then purge the page.")
	cachePersonRefused = doubt("cache-person-refused",
		"Only a person's response can show a leak, and many firewalls refuse a request without a user agent.",
		"Run again with --deep, which also asks as an ordinary desktop browser.")
	cacheWarm = doubt("cache-warm",
		"The cache already held a copy without an entry, which hides what it would do with an agent's response.",
		"Run again with --deep, which asks for a URL that no cache has seen.")
	cacheIgnoresQueries = doubt("cache-ignores-queries",
		"The cache leaves the query out of its key, so --deep cannot get past its stored copy.",
		purgeAndRetry)
	cacheOverride = doubt("cache-override-header",
		"That header takes precedence over no-store at a CDN, which may then store the entry. No leak was seen yet.",
		"Leave the header off responses that have an entry. --deep tests whether a cache obeys it.")
)

// cache: the harm to guard against is a stored entry in a person's copy.
func cache(f facts) report.Check {
	if !f.reached {
		return notReached()
	}
	if leak := f.leak(); leak != nil {
		return f.leakCause().fixedBy("%s", f.cacheFix(leak)).seen("a person got %s%s", f.storedSign(leak), f.via(leak))
	}
	if f.fresh != nil && f.gotSamePage(f.Deep.Person) {
		return deepCache(f)
	}
	own := f.Own.Response
	switch {
	case !f.gotSamePage(f.Person):
		return f.unserved(cachePersonRefused)
	case !own.Decorated() && (own.Hit() || f.decorated != nil || (f.originDecorated() && !own.NoStore())):
		return f.afterDeep(cacheWarm).seen("a cache answered the check with no entry%s, so nothing was tested", hitWords(own))
	case !own.Decorated():
		return pass("no entry reached a person; the check's own response had none to store")
	case own.NoStoreOverride() != "":
		return f.afterDeep(cacheOverride).seen("the response with the entry also has %s", own.NoStoreOverride())
	default:
		return pass("the check's entry did not reach the next visitor")
	}
}

// deepCache judges by the URL that no cache had seen, where no leak showed.
func deepCache(f facts) report.Check {
	own := f.Own.Response
	silentHit := f.originDecorated() && !f.fresh.NoStore()
	switch {
	case f.decorated != nil:
		return pass("an entry was offered to the cache, and did not reach the next visitor (with --deep)")
	case f.fresh.Hit() || silentHit:
		return cacheIgnoresQueries.seen("even a new query got a stored copy%s: the cache ignores queries, so nothing was tested", hitWords(f.fresh))
	case own.Hit():
		return pass("no entry reached a person; past the cache there was none to store (with --deep)")
	default:
		return pass("no entry reached a person; the check's own responses had none to store")
	}
}

// afterDeep keeps a fix from advising --deep to someone whose --deep was refused.
func (f facts) afterDeep(p problem) problem {
	if !f.Deep.Person.Made() {
		return p
	}
	return p.fixedBy("The requests of --deep did not get the page. Let an unknown query parameter and a desktop browser through, then run it again.")
}

func (f facts) leakCause() problem {
	switch {
	case f.decorated == nil:
		return cacheLeak
	case !f.decorated.NoStore():
		return cacheLeak.because("The agent's response has lost its no-store, so a shared cache stored it and serves it to people.")
	case f.overrideHeader() != "":
		return cacheLeak.because("The %s header overrides no-store, so a shared cache stored an agent's response and serves it to people.", f.overrideHeader())
	default:
		return cacheLeak
	}
}

func (f facts) overrideHeader() string {
	if f.decorated != nil && f.decorated.NoStoreOverride() != "" {
		return f.decorated.NoStoreOverride()
	}
	if f.originDecorated() { // most caches consume the header, so only the origin shows it
		return f.Origin.Response.NoStoreOverride()
	}
	return ""
}
