package devserver

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"botscent/probe"
)

const (
	// shortDoubt is how long a better port has to appear, when one is only printed or only has a page.
	shortDoubt = 600 * time.Millisecond
	// longDoubt is that time for a port that is not printed and has no page.
	longDoubt = 3 * time.Second
)

// answer is what a port made of a person's request.
type answer int

const (
	// awaited is a request without an answer so far, as during a first compile.
	awaited answer = iota
	notHTTP
	// notReady is a gateway's error or a loading screen, or the refusal of a socket for HMR or a debugger.
	notReady
	// otherAnswer is an error, or content that is not HTML.
	otherAnswer
	htmlPage
)

func answerOf(visit probe.Visit) answer {
	if visit.Response == nil {
		unanswered := []probe.FailureKind{probe.NetworkError, probe.NoSuchHost, probe.Refused, probe.Reset, probe.Timeout, probe.ProxyFailed, probe.NotHTTP}
		if len(visit.Failure.Redirects) == 0 && slices.Contains(unanswered, visit.Failure.Kind) {
			return notHTTP
		}
		return otherAnswer // the check says what is wrong with the certificate or the redirect
	}
	switch status := visit.Response.Status; {
	case status == http.StatusBadGateway, status == http.StatusServiceUnavailable, status == http.StatusGatewayTimeout, status == http.StatusUpgradeRequired:
		return notReady
	case visit.GotPage() && visit.Response.Content() == probe.HTML:
		return htmlPage
	default:
		return otherAnswer
	}
}

// candidate is a port on which the server listens.
type candidate struct {
	port uint16
	mention
	// age is how long it has been listening.
	age    time.Duration
	answer answer
}

// contenders returns the ports that are printed most prominently, the first printed first.
func contenders(all []candidate) []candidate {
	// A mentioned port may be a database's. An announced one may only be slow to speak HTTP.
	top := unmentioned
	for _, c := range all {
		if c.prominence == announced || c.answer != notHTTP {
			top = max(top, c.prominence)
		}
	}
	all = slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.prominence < top })
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(b.age, a.age), cmp.Compare(a.port, b.port))
	})
	return all
}

// worthAsking spares a port that listens for a moment, or that is about to be printed under another name.
func (c candidate) worthAsking() bool { return c.prominence > unmentioned || c.age >= shortDoubt }

// choose returns the site among the contenders, if that can be told yet.
func choose(contenders []candidate) (candidate, bool) {
	for _, c := range contenders {
		if c.answer == htmlPage && (c.prominence == announced || c.age >= shortDoubt) {
			return c, true
		}
		if c.answer == htmlPage || (c.answer == awaited && c.prominence == announced) {
			return candidate{}, false
		}
	}
	for _, c := range contenders {
		if c.answer == otherAnswer && !c.otherProtocol && (c.age >= longDoubt || (c.age >= shortDoubt && c.prominence == announced)) {
			return c, true
		}
	}
	return candidate{}, false
}
