package probe

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func mustParse(t *testing.T, address string) *url.URL {
	t.Helper()
	u, err := ParseURL(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// literal reads header lines and, after an empty line, a body.
func literal(status int, text string) *Response {
	lines, body, _ := strings.Cut(text, "\n\n")
	header := http.Header{}
	for line := range strings.SplitSeq(lines, "\n") {
		if name, value, ok := strings.Cut(line, ": "); ok {
			header.Add(name, value)
		}
	}
	return &Response{URL: &url.URL{Scheme: "https", Host: "shop.example", Path: "/en/"}, Status: status, Header: header, Body: []byte(body)}
}

func TestCacheSigns(t *testing.T) {
	for want, headers := range map[bool][]string{
		true: {
			"Age: 1", "Cache-Status: a; fwd=miss, b; hit", `Cache-Status: "Netlify Edge"; hit; fwd=stale`, "Cache-Status: a; fwd=uri-miss; collapsed",
			"Cf-Cache-Status: REVALIDATED", "X-Vercel-Cache: PRERENDER", "X-Cache: RefreshHit from cloudfront", "X-Cache: MISS, HIT", "X-Cache: TCP_MEM_HIT from a",
			"X-Varnish: 5\nX-Varnish: 32770 3", "X-Cache-Status: UPDATING", "Cdn-Cache: STALE", "Akamai-Cache-Status: Miss from child, Hit from parent", "X-Litespeed-Cache: hit",
		},
		false: {
			"Age: 0", "Age: soon", "Cache-Status: a; hit=?0", `Cache-Status: hit; fwd=miss; detail="; hit"`, "Cf-Cache-Status: EXPIRED", "X-Vercel-Cache: REVALIDATED",
			"X-Cache: Miss from whitehall", "X-Cache: TCP_MISS", "X-Cache: HIT-PASS", "X-Varnish: 5, 7", "X-Varnish: 5\nX-Varnish: 7", "X-Nextjs-Cache: HIT", "Akamai-Cache-Status: NotCacheable",
		},
	} {
		for _, header := range headers {
			if literal(200, header).Hit() != want {
				t.Errorf("%q: want hit = %t", header, want)
			}
		}
	}
}

func TestNoStoreOverride(t *testing.T) {
	for header, want := range map[string]string{
		`Surrogate-Control: content="ESI/1.0"`: "Surrogate-Control", "Surrogate-Control: no-store": "",
		"CDN-Cache-Control: max-age=60": "CDN-Cache-Control", "CDN-Cache-Control: public, max-age=0": "", "CDN-Cache-Control: private, max-age=9": "",
		"Netlify-CDN-Cache-Control: s-maxage=1": "Netlify-CDN-Cache-Control", "X-Accel-Expires: 60": "X-Accel-Expires", "X-Accel-Expires: 0": "",
	} {
		if got := literal(200, header).NoStoreOverride(); got != want {
			t.Errorf("%q: got %q", header, got)
		}
	}
}

func TestWalls(t *testing.T) {
	const article = "\n\n<title>About walls</title><p>Attention Required! error code: 1010, Incapsula incident ID, Pardon Our Interruption, " +
		`perimeterx.com/whywasiblocked &lt;script id="anubis_challenge"&gt;</p><!-- <script id="anubis_challenge"></script> -->`
	for _, c := range []struct {
		status int
		text   string
		want   string
	}{
		{200, "Cf-Mitigated: challenge", "Cloudflare"},
		{403, "\n\n<title>Attention Required! | Cloudflare</title>", "Cloudflare"},
		{403, "\n\nerror code: 1010", "Cloudflare"},
		{429, "\n\n<title>\n Vercel Security Checkpoint</title>", "Vercel Firewall"},
		{405, "X-Amzn-Waf-Action: captcha", "AWS WAF"},
		{403, "Server: AkamaiGHost", "Akamai"},
		{401, "X-Dd-B: 1", "DataDome"},
		{403, "\n\n<a href=https://www.perimeterx.com/whywasiblocked>", "HUMAN"},
		{200, "\n\n<title>a</title><iframe src=/_Incapsula_Resource>Request unsuccessful. Incapsula incident ID: 1</iframe>", "Imperva"},
		{200, "\n\n<html>Incapsula incident ID: 1", "Imperva"},
		{200, "\n\n<title>Pardon Our Interruption...</title>", "Imperva"},
		{403, "X-Sucuri-Block: BNP005", "Sucuri"},
		{200, "\n\n<script id=anubis_challenge>{}</script>", "Anubis"},
		{503, "Server: Captcha-Gate", "a challenge server"},
		{401, "Set-Cookie: _vercel_sso_nonce=1; Path=/", "Vercel Deployment Protection"},
		{302, "Location: https://team.cloudflareaccess.com/login", "Cloudflare Access"},

		{200, article, ""},
		{200, "\n\n<title>Attention Required! Read our new terms</title>", ""},
		{503, "Server: AkamaiGHost\nCf-Ray: 1\nX-Iinfo: 1\nX-Datadome: protected\nX-Vercel-Id: 1", ""},
		{302, "Location: https://notcloudflareaccess.com/sso-api-docs", ""},
		{307, "Location: /\nSet-Cookie: _vercel_sso_nonce=; Max-Age=0", ""},
	} {
		var got string
		if wall := literal(c.status, c.text).Wall(); wall != nil {
			got = wall.Vendor
		}
		if got != c.want {
			t.Errorf("%d %q: got %q, want %q", c.status, c.text, got, c.want)
		}
	}
}

func TestScriptTags(t *testing.T) {
	for markup, want := range map[string]string{
		`<SCRIPT SRC=" botscent.min.js?v=1 "></SCRIPT>`:                      "[https://shop.example/en/botscent.min.js?v=1]",
		`<base href="//cdn.example/"><script src=botscent.js></script>`:      "[https://cdn.example/botscent.js]",
		`<script></script><script type=module src=/botscent.js></script>`:    "[https://shop.example/botscent.js]",
		`<template><script src=/botscent.js></script></template>`:            "[]",
		`<noscript><script src=/botscent.js></script></noscript>`:            "[]",
		`<script type="text/plain" src=/botscent.js></script>`:               "[]",
		`<script src=/not-botscent.js></script><script src=/a?botscent.js>`:  "[]",
		`<script>"<script src=/botscent.js>"</script><a href=/botscent.js>a`: "[]",
	} {
		if got := fmt.Sprint(literal(200, "Content-Type: text/html\n\n"+markup).ScriptTags()); got != want {
			t.Errorf("%s: got %s", markup, got)
		}
	}
}

func TestContains(t *testing.T) {
	response := literal(200, "X-Build: c0ffee\n\n<p>v42</p>")
	for text, want := range map[string]bool{"c0ff": true, "x-build: c0ffee": true, "v42": true, "C0FFEE": false, "x-build: old": false} {
		if response.Contains(text) != want {
			t.Errorf("Contains(%q) is not %t", text, want)
		}
	}
}

func TestParseURL(t *testing.T) {
	for typed, want := range map[string]string{
		"\tHTTP://Shop.example?q=a b\n": "http://shop.example/?q=a%20b", "https://shop.example/100%?a=1%": "https://shop.example/100%?a=1%",
		`https://café.example:443\x/../a%2Fb/é|?q=é`: "https://xn--caf-dma.example/a%2Fb/%C3%A9%7C?q=%C3%A9",
	} {
		if got := Href(mustParse(t, typed)); got != want {
			t.Errorf("%q: got %s", typed, got)
		}
	}
	for typed, want := range map[string]string{
		"localhost:3000": "http://localhost:3000/", "ci:hunter2@shop.example/a?hunter2=http://b": "https://shop.example/a", "ftp://ci:hunter2@a/": `"ftp"`,
		"http://ci:hunter2@a:b/": "cannot be read", "http:///a": "no host", "http://a:99999/": "port", "http:/a": "must start with", "": "empty",
	} {
		if _, err := ParseURL(typed); err == nil || !strings.Contains(err.Error()+"/", want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q and no secret", typed, err, want)
		}
	}
	if OriginOf(mustParse(t, "https://BÜCHER.example")) != OriginOf(mustParse(t, "https://xn--bcher-kva.example:443/a")) {
		t.Error("two spellings of one origin differ")
	}
}
