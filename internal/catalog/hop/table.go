package hop

import "strings"

// A header's name is in Go's canonical form.
var table = []*Hop{
	{
		Name: "Fastly", Marks: []Mark{{"X-Fastly-Request-Id", ""}, {"X-Served-By", "cache-"}}, BuiltOn: "Varnish",
		Unsigned: func(value string) bool { return !strings.Contains(value, "_") },
		Advice: Advice{
			Honour:     "In Fastly, pass responses that have no-store (return(pass) in vcl_fetch), and send no Surrogate-Control on HTML",
			Purge:      "curl -X PURGE with its URL",
			PassTiming: "In Fastly, remove the header rule or VCL that unsets Server-Timing",
		},
	},
	{
		Name: "Varnish", Marks: []Mark{{"X-Varnish", ""}},
		// A hit names this request and the one that filled the cache.
		Statuses: []Status{{"X-Varnish", func(ids string) bool { return len(strings.Fields(ids)) == 2 && strings.Trim(ids, "0123456789 ") == "" }}},
		Advice: Advice{
			Honour:      "In Varnish, let the built-in vcl_backend_response run: no return (deliver) with a forced beresp.ttl, and no Surrogate-Control on HTML",
			Purge:       "varnishadm ban",
			PassTiming:  "In Varnish, remove the line that unsets Server-Timing",
			KeepNoStore: "In Varnish, remove the line that sets or unsets Cache-Control on HTML",
			PassRequest: "In Varnish, remove the line that sets or unsets them in vcl_recv or vcl_backend_fetch",
		},
	},
	{
		Name: "CloudFront", Marks: []Mark{{"X-Amz-Cf-Id", ""}, {"X-Cache", "cloudfront"}}, HidesAgents: true,
		Advice: Advice{
			Honour:      "In CloudFront, set the cache policy's minimum TTL to 0",
			Purge:       "an invalidation of its path",
			PassTiming:  "In CloudFront, turn off Server-Timing in the response headers policy, and take it off the list of removed headers",
			KeepNoStore: "In CloudFront, stop overriding Cache-Control in the response headers policy",
			PassRequest: "In CloudFront, give the behavior an origin request policy that lists them, such as AllViewerExceptHostHeader",
		},
	},
	{
		Name: "Cloudflare", Marks: []Mark{{"Cf-Ray", ""}, {"Cf-Cache-Status", ""}}, Statuses: []Status{{"Cf-Cache-Status", IsStored}},
		Advice: Advice{
			Honour:      "In Cloudflare, set the cache rule's Edge TTL to use the origin's Cache-Control, and send no CDN-Cache-Control or Cloudflare-CDN-Cache-Control on HTML",
			Purge:       "Custom Purge, under Caching",
			PassTiming:  "In Cloudflare, remove the response header rule or Worker code that drops Server-Timing",
			KeepNoStore: "In Cloudflare, set Browser Cache TTL to respect existing headers, and check the response header rules",
		},
	},
	{
		Name: "Vercel", Marks: []Mark{{"X-Vercel-Id", ""}, {"X-Vercel-Cache", ""}}, BehindMiddleware: true,
		// Its REVALIDATED means that the page was made anew.
		Statuses: []Status{{"X-Vercel-Cache", func(status string) bool { return oneOf(status, "HIT", "STALE", "PRERENDER") }}},
		Advice: Advice{
			Honour: "On Vercel, send no Vercel-CDN-Cache-Control or CDN-Cache-Control on HTML, or run the adapter as the proxy, in front of the cache",
			Purge:  "a new deploy",
		},
	},
	{
		Name: "Netlify", Marks: []Mark{{"X-Nf-Request-Id", ""}, {"Cache-Status", "netlify"}},
		Advice: Advice{
			Honour: "On Netlify, send no Netlify-CDN-Cache-Control or CDN-Cache-Control on HTML, or run the adapter as an Edge Function, in front of the cache",
			Purge:  "a new deploy",
		},
	},
	{
		Name: "Akamai", Marks: []Mark{{"Akamai-Cache-Status", ""}, {"X-Cache", "akamai"}, {"Server-Timing", "cdn-cache;"}},
		Statuses: []Status{{"Akamai-Cache-Status", StartsWithHit}},
		Advice:   Advice{Honour: "In Akamai, set the Caching behavior to honor the origin's Cache-Control, and send no Edge-Control: !no-store on HTML"},
	},
	{
		Name: "Google Cloud", Marks: []Mark{{"Via", "1.1 google"}},
		Advice: Advice{Honour: "In Google Cloud CDN, use a cache mode other than FORCE_CACHE_ALL"},
	},
	{
		// No setting makes it store an answer with no-store.
		Name: "Azure Front Door", Marks: []Mark{{"X-Azure-Ref", ""}},
		Unsigned: func(value string) bool { return strings.Contains(value, "_") },
	},
	{
		Name: "Bunny", Marks: []Mark{{"Cdn-Cache", ""}}, Statuses: []Status{{"Cdn-Cache", IsStored}},
		Advice: Advice{Honour: "In Bunny, set the pull zone's cache expiration to respect the origin's Cache-Control"},
	},
	{
		Name: "LiteSpeed", Marks: []Mark{{"X-Litespeed-Cache", ""}}, Statuses: []Status{{"X-Litespeed-Cache", StartsWithHit}},
		Advice: Advice{Honour: "In LiteSpeed, exclude HTML from the public cache, or send X-LiteSpeed-Cache-Control: no-cache with the entry"},
	},
	{
		Name: "Squid", Marks: []Mark{{"Via", "squid"}, {"Server", "squid"}}, NeedsReload: true,
		Unsigned: func(value string) bool { return strings.Contains(value, " from ") },
		Advice: Advice{
			Honour:         "In Squid, take ignore-no-store off the refresh_pattern that covers HTML",
			Purge:          "squidclient -m PURGE",
			PassTiming:     "In Squid, remove the reply_header_access rule that denies Server-Timing",
			PassRequest:    "In Squid, remove the request_header_access rule that denies them",
			NoRevalidation: "In Squid, add `request_header_access If-Modified-Since deny all`, and the same for If-None-Match",
		},
	},
	{
		Name: "Traffic Server", Marks: []Mark{{"Server", "ats/"}, {"Via", "apachetrafficserver"}},
		Advice: Advice{Honour: "In Traffic Server, take ttl-in-cache off the rule in cache.config that covers HTML"},
	},
	{
		// It leaves these marks only where it was set up to.
		Name: "HAProxy", Marks: []Mark{{"Via", "haproxy"}, {"Server", "haproxy"}}, Age: OnlyAge,
		Advice: Advice{
			Honour:      "In HAProxy, remove the http-response rule that replaces Cache-Control before cache-store",
			Purge:       "a reload of HAProxy",
			PassTiming:  "In HAProxy, remove http-response del-header Server-Timing",
			KeepNoStore: "In HAProxy, remove the http-response rule that sets or deletes Cache-Control on HTML",
			PassRequest: "In HAProxy, remove the http-request rule that sets or deletes them",
		},
	},
	{
		Name: "nginx", Marks: []Mark{{"Server", "nginx"}, {"Server", "openresty"}}, Age: NoAge,
		// Both names are common for $upstream_cache_status. By default it shows no hit at all.
		Statuses: []Status{{"X-Cache-Status", IsStored}, {"X-Proxy-Cache", IsStored}},
		Advice: Advice{
			Honour:      "In nginx, take Cache-Control out of proxy_ignore_headers, and send no X-Accel-Expires on HTML",
			Purge:       "emptying the folder of proxy_cache_path",
			PassTiming:  "In nginx, remove proxy_hide_header Server-Timing",
			KeepNoStore: "In nginx, remove the expires or proxy_hide_header Cache-Control directive for HTML",
			PassRequest: "In nginx, remove the proxy_set_header line that replaces or empties them",
		},
	},
	{
		// As a proxy it passes the origin's Server on, if there is one.
		Name: "Apache", Marks: []Mark{{"Server", "apache"}}, Age: OnlyAge, NeedsReload: true,
		Advice: Advice{
			Honour:      "In Apache, turn CacheStoreNoStore off",
			Purge:       "htcacheclean with its URL",
			PassTiming:  "In Apache, remove Header unset Server-Timing",
			KeepNoStore: "In Apache, remove the Header or Expires directive that sets Cache-Control on HTML",
			PassRequest: "In Apache, remove the RequestHeader line that sets or unsets them",
		},
	},
	{Name: "Fly.io", Marks: []Mark{{"Fly-Request-Id", ""}}},
	{Name: "Render", Marks: []Mark{{"X-Render-Origin-Server", ""}}},
	{Name: "Railway", Marks: []Mark{{"X-Railway-Request-Id", ""}}},
	{Name: "GitHub Pages", Marks: []Mark{{"X-Github-Request-Id", ""}}},
	{Name: "Deno Deploy", Marks: []Mark{{"Server", "deno"}}},
}

// StoringHeaders take the place of Cache-Control at a CDN, with the same directives.
func StoringHeaders() []string {
	return []string{"CDN-Cache-Control", "Vercel-CDN-Cache-Control", "Cloudflare-CDN-Cache-Control", "Netlify-CDN-Cache-Control"}
}
