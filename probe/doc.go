// Package probe makes the HTTP requests of a check as a browser would, and reads their answers. It returns
// facts, never outcomes.
//
// A [Client] turns a [Navigation] into a [Visit]: visit.go follows redirects, client.go makes each request, and
// failure.go names what went wrong. target.go, reference.go and query.go read URLs as the URL standard does.
//
// The rest are questions to a [Response]. timing.go and entry.go read Server-Timing, and cachesigns.go and
// caching.go what the headers say of caches. markup.go and nesting.go read the HTML once, into a list of elements
// that links.go, scripttags.go, policy.go, signin.go, shape.go and walls.go look through.
package probe
