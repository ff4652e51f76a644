package checks

import (
	"cmp"
	"fmt"

	"botscent/internal/tech"
	"botscent/probe"
)

// hopAdvice is what to change in one proxy or CDN, from its documentation. An empty field means
// that the general words serve.
type hopAdvice struct {
	technology tech.Name
	// honour makes it obey no-store; forward makes it pass Server-Timing; keep makes it leave Cache-Control alone.
	honour, forward, keep string
}

// hops has the caches first, and last the servers that are often there without caching. Azure Front
// Door is absent, since it never stores no-store.
var hops = []hopAdvice{
	{tech.Fastly,
		"In Fastly, pass responses that have no-store (return(pass) in vcl_fetch), and send no Surrogate-Control on HTML",
		"In Fastly, remove the header rule or VCL that unsets Server-Timing", ""},
	{tech.Varnish,
		"In Varnish, let the built-in vcl_backend_response run: no return (deliver) with a forced beresp.ttl, and no Surrogate-Control on HTML",
		"In Varnish, remove the line that unsets Server-Timing",
		"In Varnish, remove the line that sets or unsets Cache-Control on HTML"},
	{tech.CloudFront,
		"In CloudFront, set the cache policy's minimum TTL to 0",
		"In CloudFront, turn off Server-Timing in the response headers policy, and take it off the list of removed headers",
		"In CloudFront, stop overriding Cache-Control in the response headers policy"},
	{tech.Cloudflare,
		"In Cloudflare, set the cache rule's Edge TTL to use the origin's Cache-Control, and send no CDN-Cache-Control or Cloudflare-CDN-Cache-Control on HTML",
		"In Cloudflare, remove the response header rule or Worker code that drops Server-Timing",
		"In Cloudflare, set Browser Cache TTL to respect existing headers, and check the response header rules"},
	{technology: tech.Vercel, honour: "On Vercel, send no Vercel-CDN-Cache-Control or CDN-Cache-Control on HTML, or run the adapter as the proxy, in front of the cache"},
	{technology: tech.Netlify, honour: "On Netlify, send no Netlify-CDN-Cache-Control or CDN-Cache-Control on HTML, or run the adapter as an Edge Function, in front of the cache"},
	{technology: tech.Akamai, honour: "In Akamai, set the Caching behavior to honor the origin's Cache-Control, and send no Edge-Control: !no-store on HTML"},
	{technology: tech.GoogleCDN, honour: "In Google Cloud CDN, use a cache mode other than FORCE_CACHE_ALL"},
	{technology: tech.Bunny, honour: "In Bunny, set the pull zone's cache expiration to respect the origin's Cache-Control"},
	{technology: tech.LiteSpeed, honour: "In LiteSpeed, exclude HTML from the public cache, or send X-LiteSpeed-Cache-Control: no-cache with the entry"},
	{tech.Nginx,
		"In nginx, take Cache-Control out of proxy_ignore_headers, and send no X-Accel-Expires on HTML",
		"In nginx, remove proxy_hide_header Server-Timing",
		"In nginx, remove the expires or proxy_hide_header Cache-Control directive for HTML"},
}

// adviceFor returns the words for the first hop of these that has any.
func adviceFor(words func(hopAdvice) string, present func(tech.Name) bool) string {
	for _, hop := range hops {
		if present(hop.technology) && words(hop) != "" {
			return words(hop)
		}
	}
	return ""
}

// cacheFix names the setting of the cache that served a stored entry: the one that showed a hit,
// else one in the stack that showed no miss.
func (f facts) cacheFix(stored *probe.Response) string {
	const otherwise = " Then purge the page. If the cache cannot be changed, turn the adapter's transport off."
	if f.decorated != nil && !f.decorated.NoStore() {
		return f.noStoreFix() + otherwise
	}
	honour := func(hop hopAdvice) string { return hop.honour }
	showedHit := func(technology tech.Name) bool {
		for _, sign := range stored.CacheSigns() {
			// Fastly is built on Varnish and can send its header.
			if sign.Vendor == technology || (sign.Vendor == tech.Varnish && technology == tech.Fastly && f.uses(tech.Fastly)) {
				return true
			}
		}
		return false
	}
	mayHaveHit := func(technology tech.Name) bool { return f.uses(technology) && !stored.MissedBy(technology) }
	fix := cmp.Or(adviceFor(honour, showedHit), adviceFor(honour, mayHaveHit), "Make the cache in front of the site honour Cache-Control: no-store on HTML") + "."
	if header := f.overrideHeader(); header != "" {
		fix = fmt.Sprintf("Leave %s off responses that have an entry. %s", header, fix)
	}
	return fix + otherwise
}

func (f facts) stripFix() string {
	return cmp.Or(adviceFor(func(hop hopAdvice) string { return hop.forward }, f.uses), "Have the proxy or CDN in front of the site pass Server-Timing on") + "."
}

func (f facts) noStoreFix() string {
	if f.originDecorated() && !f.Origin.Response.NoStore() {
		return "The origin itself sends the entry without no-store: find the application's rule that sets Cache-Control on HTML, and let no-store through."
	}
	if hop := adviceFor(func(hop hopAdvice) string { return hop.keep }, f.uses); hop != "" {
		return "Let the adapter's no-store through. " + hop + "; also check the application's own header rules."
	}
	return noStoreMissing.fix
}

// wayThrough says how to get the check past a wall.
func (f facts) wayThrough(wall *probe.Wall) string {
	var way string
	switch wall.Vendor {
	case probe.VercelLogin:
		way = "--header-env x-vercel-protection-bypass=VARIABLE, with the project's Protection Bypass for Automation secret"
	case probe.CloudflareAccess:
		way = "--header-env CF-Access-Client-Id=VARIABLE and --header-env CF-Access-Client-Secret=VARIABLE, with a service token that the application's policy admits with the action Service Auth"
	case probe.NetlifyLogin:
		way = "--header-env Cookie=VARIABLE, with the cookie of a signed-in team member"
	case probe.CloudflareWall:
		way = "--header-env, with a secret header that a Cloudflare WAF custom rule skips the challenge for (no rule can skip Bot Fight Mode: turn that off)"
	case probe.VercelFirewall:
		way = "--header-env, with a secret header that a Vercel Firewall bypass rule matches"
	default:
		way = fmt.Sprintf("--header-env, with a secret header that a rule in %s lets through", wall.Vendor)
	}
	if f.Asked.CredentialsFor != "" {
		return "The headers that were sent did not open it. Check their names and values: it takes " + way + "."
	}
	if wall.Login {
		return "Use " + way + "."
	}
	return "Use " + way + "; or check a preview or the origin instead."
}
