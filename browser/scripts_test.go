package browser

import (
	"testing"

	"github.com/chromedp/cdproto/network"
)

func TestADroppedPreloadGivesWayToTheRequestThatFollows(t *testing.T) {
	const own, foreign = "https://shop.test/botscent.js", "https://cdn.test/botscent.js"
	page := site{detour: newDetour(nil)}.newDocument("page", "https://shop.test/")
	page.answered(&network.Response{URL: "https://shop.test/", Status: 200})
	ask := func(id network.RequestID, address string) {
		page.requested(&network.EventRequestWillBeSent{RequestID: id, Type: network.ResourceTypeScript, Request: &network.Request{URL: address}})
	}
	ask("preload", own)
	page.ended("preload", &network.EventLoadingFailed{ErrorText: errAborted})
	ask("tag", own)
	ask("tag", foreign)
	page.ended("tag", &network.EventLoadingFailed{BlockedReason: network.BlockedReasonCsp})
	if got := page.seen.Scripts; len(got) != 1 || got[0].URL.String() != foreign || got[0].State != ScriptBlockedByPolicy {
		t.Errorf("got %+v, want only the blocked script of the other origin", got)
	}
}
