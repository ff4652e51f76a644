package e2e

import (
	"io"
	"net/http"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

func TestErrorsQuoteNoSecretThatThePageMade(t *testing.T) {
	const (
		token   = "made-by-the-page"
		quote   = "throw Error('bad ' + value)"
		cookie  = "document.cookie = 'a=" + token + "';"
		consume = "const value = document.cookie; document.cookie = 'a=; max-age=0';" + quote
	)
	runs := func(code string) http.Handler { return installed(inline(code)) }
	then := func(first, second string) http.Handler { return route("/next", runs(second), runs(first)) }
	for name, site := range map[string]http.Handler{
		"fragment of the last document": then("location.replace('/next#token="+token+"')", "const value = location.hash.slice(7);"+quote),
		"fragment that is gone again":   runs("history.replaceState(0, '', '#" + token + "'); const value = location.hash; history.replaceState(0, '', '/');" + quote),
		"pushed query":                  runs("history.pushState(0, '', '?code=" + token + "'); const value = location.search.slice(6);" + quote),
		"relative address":              runs("console.error('bad /api/me#token=" + token + "')"),
		"deleted cookie":                runs(cookie + consume),
		"cookie of an earlier document": then(cookie+"location.replace('/next')", consume),
		"cookie of a frame":             route("/frame", samplesite.Page(inline(cookie+consume)), installed(`<iframe src="/frame"></iframe>`)),
		"cookie of the Cookie Store":    runs("(async () => { await cookieStore.set('a', '" + token + "'); const {value} = await cookieStore.get('a'); await cookieStore.delete('a');" + quote + "})()"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := testkit.Serve(t, site)
			check(t, url).want(1, "page-script=fail").shows("bad ").hides(token)
			check(t, url, "--real-time").want(1, "page-script=fail").shows("bad ").hides(token)
		})
	}
}

func TestErrorsAreNotQuotedAfterMoreCookiesThanAreKept(t *testing.T) {
	t.Parallel()
	site := installed(inline("for (let i = 0; i < 100; i++) document.cookie = 'a=' + i + 'x'.repeat(3000); throw Error('its words')"))
	check(t, testkit.Serve(t, site)).want(1, "page-script=page-half-page-error").hides("its words")
}

func TestBytesPastTheDeclaredLengthAreNotQuoted(t *testing.T) {
	t.Parallel()
	overlong := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		connection, _, _ := http.NewResponseController(w).Hijack()
		defer connection.Close()
		_, _ = io.WriteString(connection, "HTTP/1.1 302 Found\r\nLocation: /de\r\nContent-Length: 5\r\n\r\nMoved "+secret) // the check then fails
	})
	check(t, testkit.Serve(t, route("/de", samplesite.Healthy(), overlong)), "--no-browser").shows("/de").hides(secret)
}
