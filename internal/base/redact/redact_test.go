package redact

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestClean(t *testing.T) {
	var secrets Secrets
	page, _ := url.Parse("https://ci:hunter2pass@shop.example/?key=a%20query%20value&short=1")
	secrets.AddURL(page)
	secrets.AddHeaders(http.Header{"Authorization": {"Bearer abcdefgh1234"}, "Cookie": {"a=1; sid=cookie-value"}})
	secrets.Add("1234wxyz")
	for text, want := range map[string]string{
		"a\x1b[2J\u202eb\r\nc\u0085d\u200b\xff":      "a[2Jb  c d\ufffd",
		"::error:: ##[x] a :::b std::io [::1]":       ": :error:: ## [x] a : : :b std::io [::1]",
		"#\x00#[x]":                                  "## [x]",
		`Get "https://u:p@a.example/b?c=d&e": EOF`:   `Get "https://a.example/b": EOF`,
		"fetch /api?token=1 failed. Why? a ?? b?.c":  "fetch /api failed. Why? a ?? b?.c",
		"hunter2pass, Y2k6aHVudGVyMnBhc3M=":          "(redacted), (redacted)",
		"a query value a+query+value cookie-value 1": "(redacted) (redacted) (redacted) 1",
		"abcd\u200befgh1234wxyz":                     "(redacted)",
		"cut short: abcdefgh12…":                     "cut short: (redacted)…",
		strings.Repeat(":", 250_000):                 strings.Repeat(": ", 49) + ":…",
		strings.Repeat("é", 101):                     strings.Repeat("é", 99) + "…",
	} {
		if got := secrets.Clean(text, 100); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPartsOfASecretThatAPageCanQuote(t *testing.T) {
	var secrets Secrets
	page, _ := url.Parse("https://shop.example/?t=plus+and%2Fslash#/settings/route-token-1?code=route-query")
	secrets.AddURL(page)
	secrets.AddHeaders(http.Header{"Authorization": {"basic Y2k6aHVudGVyMnBhc3M="}, "Cookie": {`sid="quoted-value"`}})
	const text = "plus+and/slash route-token-1 route-query hunter2pass ci:hunter2pass quoted-value settings"
	if got, want := secrets.Clean(text, 100), strings.Repeat(Placeholder+" ", 6)+"settings"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestRelativeAddressesLoseQueryAndFragment(t *testing.T) {
	const innocent = "div#main, error #418, /src/C#/app, /((?!api).*) and /a/:b?"
	for text, want := range map[string]string{
		"failed /api/me#token=abc, twice": "failed /api/me, twice",
		"bad #access_token=abc&b=c":       "bad ",
		"at cb#/done?code=abc":            "at cb#/done",
		"GET '/reset#abc' ./a?abc.":       "GET '/reset' ./a.",
		"api?raw&token=abc":               "api",
		innocent:                          innocent,
	} {
		if got := Clean(text, 100); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAnonymous(t *testing.T) {
	for text, want := range map[string]string{
		"at http://10.0.0.1:8080/a/b, http://[fe80::1%eth0]:9/ and ::1.": "at http://(address):8080/a/b, http://(address):9/ and (address).",
		`in /home/dev/shop and "C:\Users\dev" and file:///srv/a`:         `in (path) and "(path)" and file://(path)`,
		"Chrome/156.0.8078.73 at 12:00:03 loads /botscent.js from src/a": "Chrome/156.0.8078.73 at 12:00:03 loads /botscent.js from src/a",
	} {
		if got := Anonymous(text); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestShortPasswords(t *testing.T) {
	var secrets Secrets
	for _, address := range []string{"https://ann:hunter2@shop.example/?a=short", "http://bob:a%20bc@proxy/", "http://eve:xyz@proxy/"} {
		u, _ := url.Parse(address)
		secrets.AddURL(u)
	}
	secrets.AddHeaders(http.Header{"Authorization": {"Basic Y2k6czNjcg=="}, "X-Site-Password": {"opens"}, "X-Tier": {"gold"}})
	if got, want := secrets.Clean("hunter2 a%20bc s3cr opens ann short xyz gold", 100), strings.Repeat(Placeholder+" ", 4)+"ann short xyz gold"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestSessionInAPathNeedsNoCookie(t *testing.T) {
	for text, want := range map[string]string{
		"at /home;jsessionid=5E1A0C7B.node1/a.": "at /home;jsessionid=(redacted)/a.",
		"/(S(lit3py55t21z5v55vlm25s55))/a.aspx": "/(S((redacted)))/a.aspx",
		"/home;jsessionid=(redacted)":           "/home;jsessionid=(redacted)",
		"/(shop)/a;id=7":                        "/(shop)/a;id=7",
	} {
		if got := Clean(text, 100); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
