package action

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/probe"
)

// when is for whom something is taken to act.
type when string

const (
	never    when = "never"
	signedIn when = "when signed in"
	always   when = "always"
)

func judged(acts func(Judge) bool) when {
	switch {
	case acts(Judge{}):
		return always
	case acts(Judge{SignedIn: true}):
		return signedIn
	default:
		return never
	}
}

func TestURLs(t *testing.T) {
	for want, addresses := range map[when]string{
		always: `/logout /user/log-out.php /users/sign_out /doLogout.do /dologout /j_spring_security_logout /Account/LogOff /logout-all-devices /logout;jsessionid=1
			/abmelden /d%C3%A9connexion /cerrar-sesion /connect/end_session /posts/7/delete /blog/delete/7 /deletePost /deleteuser.php /orders/2/cancel /unsubscribe/a1
			/remove-from-cart /cart/add/5 /clear-cart /delete-widget/3 /removeWidget?id=3 /requests/7/approve /blog/7/delete-comment /admin/blog/delete-post
			/?add-to-cart=5 /?logout /?action=logout /wp-admin/post.php?action=trash /?page=logout /?route=account/logout /?do=deleteWidget /?x=logout /a?_wpnonce=1
			/docs/7/delete /api/docs/notes/delete /admin/help/intro/delete /delete/docs/intro /docs/intro?action=delete`,
		signedIn: `/remove-widget /cancel-culture /cart/empty /vote /products/123/trash-can /docs/Map/delete /en/reference/cli/logout/ /docs/api/delete.html`,
		never: `/ /login /how-to-sign-out-of-it /blog/how-to-delete-your-account /blog/cancel-culture /2024/05/cancel-culture /help/delete-account /docs/components/toggle
			/cancellation-policy /cancel-policy /products/stain-remover /posts/remove-background-from-images /single-logout-explained /blog/logout-best-practices
			/catalogue-outlet /archive/7 /signs/outdoor /deleted-scenes /model/7 /search?q=delete /?page=2 /?action=view&id=3 /a?utm_campaign=cancel /playa-del-carmen`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			u, err := url.Parse(address)
			testkit.Must(t, err)
			if got := judged(func(j Judge) bool { return j.URLActs(u) }); got != want {
				t.Errorf("%s acts %s, want %s", address, got, want)
			}
		}
	}
}

func linkIn(markup string) probe.Link {
	page := probe.Response{URL: &url.URL{Scheme: "https", Host: "shop.example"}, Body: []byte("<meta charset=utf-8>" + markup)}
	return slices.Collect(page.Links())[0]
}

func TestLinks(t *testing.T) {
	for want, links := range map[when][]string{
		always: {
			`<a href=/a aria-label="Sign out"><svg></svg>`, `<a href=/a><img alt="Log out">`, `<a href=/a>Sign out (ann@example.invalid)`, `<a href=/a>Log out Ann Lee`,
			`<a href=/a><i>exit_to_app</i> <span>Log out</span>`, `<a href=/a>Not Ann? Sign out`, `<a href=/a>Sign out of all devices`, `<a href=/a>Se déconnecter`,
			`<a href=/a title=Delete>×`, `<a href=/blog/7/x>Delete`, `<a href=/a>Cancel my subscription`, `<a href=/a>Add to cart`, `<a href=/a class="btn logout-link">`,
			`<a href=/a onclick="return confirm('Sure?')">Go`, `<a href=/a data-turbo-confirm=Sure>Go`, `<a href=/a hx-confirm=Sure>Go`,
			`<a href=/docs/notes/x>Delete`, `<a href=/docs/notes/delete data-confirm=Sure>Delete`,
		},
		signedIn: {`<a href=/a>Remove Ann Lee`, `<a href=/a>Approve`, `<a href=/docs/Map/delete>delete()`, `<a href=/docs/sql-delete>DELETE`},
		never: {
			`<a href=/a>How to log out`, `<a href=/a>Why we delete old posts`, `<a href=/help/7>Delete your account`, `<a href=/logout-best-practices>Logout best practices`,
			`<a href=/blog/7>Cancel culture`, `<a href=/a>Cancellation policy`, `<a href=/a class="btn block close">Next`, `<a href=/a>Sign in`, `<a href=/a>Sold out`,
		},
	} {
		for _, markup := range links {
			if got := judged(func(j Judge) bool { return j.LinkActs(linkIn(markup)) }); got != want {
				t.Errorf("%s acts %s, want %s", markup, got, want)
			}
		}
	}
}

func TestButtons(t *testing.T) {
	for attributes, want := range map[string]bool{
		"data-method=delete": true, "data-turbo-method=post": true, "hx-delete=/a": true, "title=Cancel": true, `onclick="form.submit()"`: true,
		"data-method=get": false, "hx-get=/a": false, `onclick="track()"`: false,
	} {
		if IsButton(linkIn("<a href=/a "+attributes+">")) != want {
			t.Errorf("%s: want %t", attributes, want)
		}
	}
}

func TestSignInPages(t *testing.T) {
	for path, want := range map[string]bool{"/login": true, "/users/sign_in": true, "/Account/LogOn": true, "/wp-login.php": true, "/": false, "/authors": false, "/docs/auth": false, "/how-to-sign-in": false} {
		if IsSignIn(&url.URL{Path: path}) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}
