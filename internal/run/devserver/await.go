package devserver

import (
	"context"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"time"

	"botscent/probe"
)

const (
	// poll is the pause between looks at the server's ports.
	poll = 50 * time.Millisecond
	// askAgain is the pause before a port that was not ready gets another request.
	askAgain = 200 * time.Millisecond
)

// Ask requests a page as a person, for as long as ctx lasts.
type Ask func(ctx context.Context, page *url.URL) probe.Visit

// Failure is a server that gave no answer.
type Failure struct {
	// Reason says why the command could not be run at all.
	Reason string
	// Ended says that the command ended by itself, with ExitCode.
	Ended    bool
	ExitCode int
	// Ports are those on which it listened at the end.
	Ports []uint16
}

// Answers reports whether anything answers at a page, as it must not before its server is started.
func Answers(ctx context.Context, page *url.URL, ask Ask) bool {
	visit := ask(ctx, page)
	// On this machine, only a port that is taken makes a request wait.
	return answerOf(visit) != notHTTP || (probe.IsLoopback(page.Hostname()) && slices.Contains(
		[]probe.FailureKind{probe.Timeout, probe.NotHTTP}, visit.Failure.Kind))
}

// Await returns the page's URL once the server answers for it, or when ctx ends and the server has
// at least said that it is not ready. A page without a host gets the address on which the server listens.
// tell hears what is being waited for.
func (s *Server) Await(ctx context.Context, page *url.URL, ask Ask, tell func(doing string)) (*url.URL, *Failure) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	search := &search{server: s, page: page, ask: ask, ports: map[uint16]*port{}, replies: make(chan reply)}
	for {
		contenders := search.look(ctx)
		if site, found := choose(contenders); found {
			return search.ports[site.port].url, nil
		}
		search.askEach(ctx, contenders)
		tell(search.waitsFor(contenders))
		select {
		case got := <-search.replies:
			got.port.answer, got.port.asking, got.port.answeredAt = got.answer, false, time.Now()
		case <-time.After(poll):
		case <-s.tree.ended:
			s.Stop() // so that the last lines are in
			return nil, &Failure{Ended: true, ExitCode: s.tree.exitCode}
		case <-ctx.Done():
			if i := slices.IndexFunc(contenders, func(c candidate) bool { return c.answer >= notReady }); i >= 0 {
				return search.ports[contenders[i].port].url, nil
			}
			return nil, &Failure{Ports: slices.Sorted(maps.Keys(findListeners(context.WithoutCancel(ctx), s.tree.pids())))}
		}
	}
}

// Outranked reports whether the site that Await found has since closed its port, or a port has been
// printed more prominently. It then was a step of the build, or a side service that came up first.
func (s *Server) Outranked(ctx context.Context, site *url.URL) bool {
	listening := findListeners(ctx, s.tree.pids())
	own, _ := strconv.ParseUint(site.Port(), 10, 16)
	for number := range listening {
		if s.mention(number).prominence == announced && s.mention(uint16(own)).prominence < announced {
			return true
		}
	}
	return listening[uint16(own)] == nil
}

func (s *Server) mention(port uint16) mention {
	s.output.mu.Lock()
	defer s.output.mu.Unlock()
	return s.output.printed[port]
}

// search is the state of one Await.
type search struct {
	server  *Server
	page    *url.URL
	ask     Ask
	ports   map[uint16]*port
	replies chan reply
}

// port is a candidate's requests.
type port struct {
	since time.Time
	// url is the page at this port, under the name that mention gave it.
	url        *url.URL
	mention    mention
	asking     bool
	answer     answer
	answeredAt time.Time
}

type reply struct {
	port   *port
	answer answer
}

// look returns the contenders of this moment. A page that has its host is the only one, and is in no doubt.
func (s *search) look(ctx context.Context) []candidate {
	if s.page.Host != "" {
		if s.ports[0] == nil {
			s.ports[0] = &port{url: s.page}
		}
		return []candidate{{mention: mention{prominence: announced}, age: longDoubt, answer: s.ports[0].answer}}
	}
	listening := findListeners(ctx, s.server.tree.pids())
	if ctx.Err() == nil { // else the list is cut short
		maps.DeleteFunc(s.ports, func(number uint16, _ *port) bool { return listening[number] == nil })
	}
	for number, bound := range listening {
		if known, now := s.ports[number], s.server.mention(number); known == nil || known.mention != now {
			s.ports[number] = &port{since: time.Now(), mention: now, url: s.pageAt(ctx, number, bound, now)}
			if known != nil {
				s.ports[number].since = known.since
			}
		}
	}
	var all []candidate
	for number, known := range s.ports {
		all = append(all, candidate{number, known.mention, time.Since(known.since), known.answer})
	}
	return contenders(all)
}

func (s *search) pageAt(ctx context.Context, number uint16, bound []netip.Addr, printed mention) *url.URL {
	isTaken := func(address netip.Addr) bool { return acceptsConnections(netip.AddrPortFrom(address, number)) }
	host := hostFor(printed.host, resolve(ctx, printed.host), bound, isTaken)
	page := *s.page
	page.Scheme, page.Host = "http", net.JoinHostPort(host, strconv.Itoa(int(number)))
	if printed.https {
		page.Scheme = "https"
	}
	return &page
}

func (s *search) waitsFor(contenders []candidate) string {
	if len(contenders) == 0 {
		return "waiting for the server to listen"
	}
	return "waiting for an answer from " + s.ports[contenders[0].port].url.Host
}

// askEach asks side by side, since a port that speaks no HTTP may never answer.
func (s *search) askEach(ctx context.Context, contenders []candidate) {
	for _, contender := range contenders {
		asked := s.ports[contender.port]
		if !contender.worthAsking() || asked.asking || asked.answer > notReady || time.Since(asked.answeredAt) < askAgain {
			continue
		}
		asked.asking = true
		go func() {
			if answer := answerOf(s.ask(ctx, asked.url)); ctx.Err() == nil {
				select {
				case s.replies <- reply{asked, answer}:
				case <-ctx.Done():
				}
			}
		}()
	}
}
