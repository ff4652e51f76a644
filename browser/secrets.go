package browser

import (
	"context"
	_ "embed"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/tidwall/gjson"
)

//go:embed cookies.js
var watchCookiesScript string

// maxAddressBytes bounds the addresses that a page can make us remember.
const maxAddressBytes = 1 << 20

// addresses are those with a query or a fragment that any frame of a tab has been at.
type addresses struct {
	seen  map[string]struct{}
	bytes int
}

func (a *addresses) add(address string) {
	if _, known := a.seen[address]; known || !strings.ContainsAny(address, "?#") || !strings.HasPrefix(address, "http") {
		return
	}
	if a.bytes += len(address); a.bytes <= maxAddressBytes {
		a.seen[address] = struct{}{}
	}
}

// visited returns false when some address was not kept.
func (t *tracker) visited() ([]*url.URL, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var all []*url.URL
	for address := range t.addresses.seen {
		// Only these parts are wanted, and they must not be lost to a host or path that Go cannot read.
		rest, fragment, _ := strings.Cut(address, "#")
		_, query, _ := strings.Cut(rest, "?")
		all = append(all, &url.URL{RawQuery: query, Fragment: fragment})
	}
	return all, t.addresses.bytes <= maxAddressBytes
}

// gatherSecrets adds what the page's messages could quote, and drops them if it cannot learn all of that.
func (t *tab) gatherSecrets(ctx context.Context, seen *Page, frames []runtime.ExecutionContextID) {
	jar, err := cdp.Call(ctx, t.chrome.browser, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: t.profile})
	for _, cookie := range jar.Cookies {
		seen.Cookies = append(seen.Cookies, cookie.Value)
	}
	if len(seen.Errors.Messages) == 0 {
		return
	}
	used, allUsed := t.readUsedCookies(ctx, frames)
	visited, allVisited := t.tracker.visited()
	seen.Cookies, seen.Addresses = append(seen.Cookies, used...), visited
	if err != nil || !allUsed || !allVisited {
		seen.Errors.Messages = nil
	}
}

// readUsedCookies returns the values that cookies.js kept, in each frame whose messages were read.
func (t *tab) readUsedCookies(ctx context.Context, frames []runtime.ExecutionContextID) ([]string, bool) {
	var values []string
	for _, world := range append([]runtime.ExecutionContextID{0}, frames...) {
		lines, err := evaluate(ctx, t.target, runtime.EvaluateParams{Expression: "botscentCheckCookies()", ContextID: world})
		if err != nil && world != 0 && ctx.Err() == nil {
			continue // a frame that has gone, or that never had a document of its own
		}
		if lines.Type != gjson.String {
			return nil, false
		}
		for pair := range strings.Lines(lines.Str) {
			value := pair[strings.Index(pair, "=")+1:] // a cookie can be a value alone
			values = append(values, strings.Trim(value, "\" \n"))
		}
	}
	return values, true
}
