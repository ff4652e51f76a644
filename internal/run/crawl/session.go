package crawl

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"botscent/internal/run"
	"botscent/internal/run/crawl/action"
	"botscent/probe"
)

const (
	// A sign that has other causes too shows a lost session only on so many URLs, and on one of every so many.
	minTurnedAway, turnedAwayOneIn = 3, 5

	signInAgain = "Sign in again and pass the new cookie, or leave out with --exclude what this account may not see."
)

// session counts the URLs that were asked for, and those that were turned away in each manner.
type session struct {
	mu         sync.Mutex
	asked      int
	turnedAway map[rebuff]int
	// listed are the pages of the sitemaps, which the site means for everyone, and refused those of them that it did not serve.
	listed, refused stringSet
}

// rebuff is a way to turn a visitor away, in words that follow "3 URLs". sure means that it asks them to sign in.
type rebuff struct {
	words string
	sure  bool
}

func isSignedIn(job run.Job) bool {
	header := job.Credentials().Header
	return header.Get("Cookie") != "" || header.Get("Authorization") != ""
}

// carriesCookie is narrower than isSignedIn: a preview's password says nothing of the site's own sign-in.
func (c *crawl) carriesCookie() bool { return c.job.Supplied.Get("Cookie") != "" }

func asksPassword(answer *probe.Response) bool {
	fields := answer.Passwords()
	return fields.Asked == 1 && fields.New == 0
}

// rebuffOf returns the zero value for an answer that is the page which was asked for.
func (c *crawl) rebuffOf(asked *url.URL, answer *probe.Response) rebuff {
	showsForm := !c.start.asksPassword && asksPassword(answer)
	switch end := cmp.Or(answer.Unfollowed, refreshOf(answer), answer.URL); {
	case action.IsSignIn(asked):
		return rebuff{}
	case !isSamePage(end, asked):
		return rebuff{"led to " + probe.Display(probe.WithoutSession(end)), showsForm || action.IsSignIn(end)}
	case answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden:
		return rebuff{fmt.Sprint("answered ", answer.Status), answer.Status == http.StatusUnauthorized}
	case showsForm:
		return rebuff{words: "asked for a password"}
	default:
		return rebuff{}
	}
}

// isRefusal is false for a page that is gone, and for a wall, which has a note of its own.
func isRefusal(answer *probe.Response) bool {
	return answer.Status/100 == 4 && answer.Status != http.StatusNotFound && answer.Status != http.StatusGone && !isWalled(answer)
}

// watchSession takes a nil answer for a visit that got none.
func (c *crawl) watchSession(asked *url.URL, answer *probe.Response) {
	if answer == nil {
		return
	}
	how, s := c.rebuffOf(asked, answer), &c.session
	if (how.sure || isRefusal(answer)) && s.listed.has(pathOf(asked)) {
		s.refused.add(pathOf(asked))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turnedAway == nil {
		s.turnedAway = map[rebuff]int{}
	}
	if s.asked++; how.words != "" {
		s.turnedAway[how]++
	}
}

// noteLostSession keeps a crawl from passing whose pages were left out only because it was turned away.
func (c *crawl) noteLostSession(ctx context.Context) {
	s := &c.session
	commonestFirst := slices.SortedFunc(maps.Keys(s.turnedAway), func(a, b rebuff) int {
		return cmp.Or(s.turnedAway[b]-s.turnedAway[a], cmp.Compare(a.words, b.words))
	})
	for _, how := range commonestFirst {
		if count := s.turnedAway[how]; c.carriesCookie() && (how.sure || count >= max(minTurnedAway, s.asked/turnedAwayOneIn)) {
			c.noteMissed("The session seems to be lost: %d of %d URLs %s. %s", count, s.asked, how.words, signInAgain)
			return
		}
	}
	if how := c.rebuffOfStart(ctx); how.words != "" && how != c.start.rebuff {
		c.noteMissed("In the end the start page too %s, so the crawl lost its access on the way. Renew any credentials, and crawl again.", how.words)
	} else if refused := len(s.refused.members); refused >= minTurnedAway && 2*refused > s.asked {
		c.noteMissed("Most pages were refused or need a sign-in, though a sitemap lists them: %s. Pass credentials with --header-env, let this machine through, or leave them out with --exclude.", s.refused.examples())
	}
}

// rebuffOfStart asks for the start page again if any URL was turned away. Any crawl can be shut out halfway,
// as when a bypass token expires or the site closes for maintenance.
func (c *crawl) rebuffOfStart(ctx context.Context) rebuff {
	if len(c.session.turnedAway) == 0 {
		return rebuff{}
	}
	again := c.askAsPerson(ctx, c.jobFor(probe.WithoutSession(c.job.URL))).PageVisit().Response
	if ctx.Err() != nil || again == nil {
		return rebuff{}
	}
	return c.rebuffOf(c.job.URL, again)
}
