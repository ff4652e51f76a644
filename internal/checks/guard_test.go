package checks

import (
	"net/http"
	"testing"

	"botscent/probe"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
	"botscent/report"
)

func init() { moreCases = append(moreCases, guardCases) }

// shallow is a clone that lacks the install of a proxy or of a client hook.
func shallow(isHook bool) change {
	result := proxied(proxy.Unchanged)
	result.Untraced = []projectscan.UntracedFile{{File: "proxy.ts", IsHook: isHook, Reason: projectscan.ErrShallow}}
	return project(result)
}

func guardCases() []ruleCase {
	guarded := func(visit probe.Visit, more ...change) Observations {
		return healthy(append(more, func(o *scene) {
			guard := made(AsDesktop, AtGuard, visit)
			guard.Guarded, o.Asked.Guarded = "/account", []string{"/account"}
			o.Later = Visits{guard}
		})...)
	}
	page := func(html string) probe.Visit {
		visit := served()
		visit.Response.Body = []byte(html)
		return visit
	}
	sentAway := answer(http.StatusTemporaryRedirect)
	sentAway.Response.Unfollowed = address("https://shop.example/login?next=secret")
	beneath := page(`<input type=email>`)
	beneath.Response.URL = address("https://shop.example/account/sign-in")
	restored, skipping := proxied(proxy.Wrapped), proxied(proxy.Wrapped)
	restored.Proxies[0].Wrapped, skipping.Proxies[0].Wrapped = true, true
	skipping.Proxies[0].Matcher = proxy.NewMatcher(proxy.Routing{}, proxy.Source{Pattern: "/"})
	const id, password = report.Adapters, `<input type="password">`
	return []ruleCase{
		{"a redirect", id, guarded(sentAway), report.Pass, "", "leads to /login\n"},
		{"it settles a proxy in a shallow clone", id, guarded(sentAway, shallow(false)), report.Pass, "", "leads to /login"},
		{"but not a client hook", id, guarded(sentAway, shallow(true)), report.Unknown, "history-shallow", "too shallow"},
		{"a refusal", id, guarded(answer(http.StatusForbidden)), report.Pass, "", "403"},
		{"a refresh", id, guarded(page(`<meta http-equiv="Refresh" content="1; URL='/login'">`)), report.Pass, "", "/login"},
		{"a session's timeout is no guard", id, guarded(page(`<meta http-equiv="refresh" content="900;url=/logout">`)), report.Fail, "guard-open", "200"},
		{"a sign-in form", id, guarded(page(password)), report.Pass, "", "password"},
		{"a form to change it", id, guarded(page(password + password)), report.Unknown, "guard-untested", "new password"},
		{"a sign-up form", id, guarded(page(`<input type=password autocomplete=new-password>`)), report.Unknown, "guard-untested", "sign-up"},
		{"a closed dialog", id, guarded(page(`<h1>Orders</h1><dialog><form>` + password + `</form></dialog>`)), report.Unknown, "guard-untested", "hidden"},
		{"a hidden modal", id, guarded(page(`<div style="display: none"><div></div>` + password + `</div>`)), report.Unknown, "guard-untested", "hidden"},
		{"a stored key", id, guarded(page(`<input type=password value=sk>`)), report.Unknown, "guard-untested", "filled in"},
		{"a form after hidden things", id, guarded(page(`<input hidden><div hidden><div></div></div><dialog open>` + password)), report.Pass, "", "password"},
		{"a sign-in by mail beneath it", id, guarded(beneath), report.Unknown, "guard-untested", "/account/sign-in"},
		{"open", id, guarded(served()), report.Fail, "guard-open", "signed-out"},
		{"no such page", id, guarded(answer(http.StatusNotFound)), report.Unknown, "guard-untested", "404"},
		{"a wall", id, guarded(answer(http.StatusForbidden, "Cf-Mitigated: challenge")), report.Unknown, "guard-untested", "Cloudflare"},
		{"the whole site refuses", id, guarded(probe.Visit{}, own(answer(http.StatusUnauthorized))), report.Unknown, "guard-untested", "not tried"},
		{"it settles an edit", id, guarded(sentAway, project(proxied(proxy.WrapsOther))), report.Pass, "", "is guarded"},
		{"it is named beside a problem", id, guarded(sentAway, project(proxied(proxy.Ambiguous))), report.Unknown, "proxy-ambiguous", "/account is guarded"},
		{"open, though the project has it", id, guarded(served(), project(restored)), report.Fail, "guard-open", "rebuild or deploy"},
		{"open, and the matcher skips it", id, guarded(served(), project(skipping)), report.Fail, "guard-open", "config.matcher still lists"},
		{"but no replacement", id, guarded(sentAway, project(proxied(proxy.Replaced))), report.Fail, "proxy-replaced", "replaced"},
	}
}

func TestWhatMakesAnotherPage(t *testing.T) {
	for _, c := range []struct {
		guarded, next string
		same          bool
	}{
		{"/account", "https://www.shop.example/account/", true},
		{"/account", "https://shop.example/pt-BR/account/orders", true},
		{"/account", "https://shop.example/us/en/account", true},
		{"/en/account", "https://shop.example/account", true},
		{"/", "https://shop.example/home", true},
		{"/account", "https://shop.example/accounts", false},
		{"/account", "https://shop.example/", false},
		{"/me", "https://shop.example/login", false},
	} {
		if IsSamePage(c.guarded, address(c.next)) != c.same {
			t.Errorf("%s and %s: want %t", c.guarded, c.next, c.same)
		}
	}
}
