package devserver

import (
	"context"
	"hash/maphash"
	"net/url"
	"slices"
	"strings"
	"time"

	"botscent/probe"
)

const (
	// logDelay is how long after an answer its lines may still be on their way through a task runner.
	logDelay = 700 * time.Millisecond
	// After maxSilences such waits in vain, a crawl's pages wait only shortLogDelay more than the log has been seen to lag.
	maxSilences   = 12
	shortLogDelay = 50 * time.Millisecond
	// logPoll is the pause between looks at the log meanwhile.
	logPoll = 5 * time.Millisecond
	// maxOpenRequests is more than a crawl and its Chrome have under way at once.
	maxOpenRequests = 1024
	// maxPaths is more than a crawl has pages.
	maxPaths = 200_000
)

// verdicts follows the library's log, which has these lines for a request, among others and after any prefix:
//
//	GET localhost:3000/pricing user-agent "botscent-check/1.0"
//	verdict agent botscent-check [ua.declared-agent-token]
type verdicts struct {
	// open are the requests that have no verdict yet, oldest first.
	open []loggedRequest
	// named has the time of the last verdict that named the check, for each path.
	named      map[pathHash]time.Time
	seed       maphash.Seed
	silences   int
	longestLag time.Duration
}

// pathHash stands for a path, whose length the server decides.
type pathHash uint64

type loggedRequest struct {
	path    pathHash
	byCheck bool
}

func newVerdicts() verdicts {
	return verdicts{named: map[pathHash]time.Time{}, seed: maphash.MakeSeed()}
}

// hash takes a path with or without percent-encoding, since servers differ in what they log.
func (v *verdicts) hash(path string) pathHash {
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	return pathHash(maphash.String(v.seed, path))
}

// read reports whether the line is the library's.
func (v *verdicts) read(line string, now time.Time) bool {
	if request, userAgent, found := strings.Cut(line, ` user-agent "`); found {
		v.readRequest(request, userAgent)
		return true
	}
	if strings.Contains(line, "verdict agent ") || strings.Contains(line, "verdict human ") {
		v.readVerdict(strings.Contains(line, "verdict agent "+probe.AgentName+" ["), now)
		return true
	}
	return strings.Contains(line, "[botscent] ")
}

func (v *verdicts) readRequest(request, userAgent string) {
	space := strings.LastIndexByte(request, ' ')
	method, target := request[:max(space, 0)], request[space+1:]
	var path string // the log may lack it, and then proves no page
	if slash := strings.IndexByte(target, '/'); slash >= 0 && strings.HasSuffix(method, "GET") {
		path = target[slash:]
	}
	logged := loggedRequest{v.hash(path), strings.Contains(userAgent, probe.AgentName+"/")}
	v.open = append(v.open[max(0, len(v.open)+1-maxOpenRequests):], logged)
}

// readVerdict finds the verdict's request, since the lines of concurrent requests mix. It takes the
// newest that fits, so that a request which never got a verdict does not take a later one's.
func (v *verdicts) readVerdict(namesCheck bool, now time.Time) {
	for i, request := range slices.Backward(v.open) {
		if request.byCheck != namesCheck {
			continue
		}
		if namesCheck && len(v.named) < maxPaths {
			v.named[request.path] = now
		}
		v.open = slices.Delete(v.open, i, i+1)
		return
	}
	if !namesCheck && len(v.open) > 0 {
		v.open = v.open[:len(v.open)-1] // the check was not recognised
	}
}

// NamedTheCheck reports whether the library logged the check's request for the answer's path, and
// a verdict that names the check. It waits a moment for lines that lag behind the answer.
func (s *Server) NamedTheCheck(ctx context.Context, answer *probe.Response) bool {
	for {
		s.output.mu.Lock()
		named, settled := s.output.verdicts.lookUp(answer, time.Now())
		s.output.mu.Unlock()
		if settled || ctx.Err() != nil {
			return named
		}
		time.Sleep(logPoll)
	}
}

// lookUp is not settled while the answer's lines may still come.
func (v *verdicts) lookUp(answer *probe.Response, now time.Time) (named, settled bool) {
	if at := v.named[v.hash(probe.SentPath(answer.URL))]; !at.Before(answer.SentAt) {
		v.longestLag = max(v.longestLag, at.Sub(answer.ReceivedAt))
		return true, true
	}
	delay := logDelay
	if v.silences >= maxSilences {
		delay = min(delay, v.longestLag+shortLogDelay)
	}
	if now.Sub(answer.ReceivedAt) <= delay {
		return false, false
	}
	v.silences++
	return false, true
}
