package devserver

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"botscent/probe"
)

func readAll(text string) *output {
	read := newOutput()
	read.drain(strings.NewReader(text))
	return read
}

func TestWhatTheOutputSaysOfAPort(t *testing.T) {
	for text, want := range map[string]mention{
		"  Local: \x1b[36mhttp://localhost:\x1b[1m3000\x1b[22m/\x1b[39m\r\n":            {prominence: announced, host: "localhost"},
		"web:dev: ready on https://Shop.localhost:3000.":                                {prominence: announced, host: "shop.localhost", https: true},
		"Running on http://[::1]:3000 (Press CTRL+C to quit)":                           {prominence: announced, host: "::1"},
		"Network: http://192.168.1.5:3000\nLocal: http://127.0.0.1:3000":                {prominence: announced, host: "127.0.0.1"},
		"http://localhost:3000\nhttp://127.0.0.1:3000":                                  {prominence: announced, host: "localhost"},
		"Starting development server at http://shop.test:3000/":                         {prominence: announced, host: "shop.test"},
		"FastAPI serves http://localhost:3000 and its API":                              {prominence: announced, host: "localhost"},
		"http://localhost:4000\nhttp://localhost:3000":                                  {prominence: announced, host: "localhost", order: 1},
		"ws://localhost:3000/live\nhttp://localhost:3000":                               {prominence: announced, host: "localhost", order: 1},
		"Listening on port 3000":                                                        {prominence: mentioned},
		"listening on localhost:3000":                                                   {prominence: mentioned, host: "localhost"},
		"proxying /api to http://127.0.0.1:3000":                                        {prominence: mentioned, host: "127.0.0.1"},
		"Debugger listening on ws://127.0.0.1:3000/5d1c":                                {otherProtocol: true},
		"compiled 3000 modules, see http://localhost:30000":                             {},
		`[botscent] GET localhost:3000/ user-agent "Mozilla/5.0 (+http://a.test:3000)"`: {},
	} {
		if got := readAll(text).printed[3000]; got != want {
			t.Errorf("%q: want %+v, got %+v", text, want, got)
		}
	}
}

func TestChoose(t *testing.T) {
	const young, doubted, old = time.Duration(0), shortDoubt, longDoubt
	type ports = []candidate
	first, second, named, silent := mention{prominence: announced}, mention{prominence: announced, order: 1}, mention{prominence: mentioned}, mention{}
	for name, test := range map[string]struct {
		ports ports
		want  uint16 // 0 while it cannot be told
	}{
		"a printed page at once":                 {ports{{1, first, young, htmlPage}}, 1},
		"a silent page is doubted":               {ports{{1, silent, young, htmlPage}}, 0},
		"and then taken":                         {ports{{1, silent, doubted, htmlPage}}, 1},
		"a printed error is doubted":             {ports{{1, first, young, otherAnswer}}, 0},
		"and taken soon":                         {ports{{1, first, doubted, otherAnswer}}, 1},
		"a silent error is doubted for longer":   {ports{{1, silent, doubted, otherAnswer}}, 0},
		"and taken in the end":                   {ports{{1, silent, old, otherAnswer}}, 1},
		"a loading screen":                       {ports{{1, first, old, notReady}}, 0},
		"a debugger":                             {ports{{1, mention{otherProtocol: true}, old, otherAnswer}}, 0},
		"printed before silent":                  {ports{{1, silent, old, htmlPage}, {2, first, doubted, otherAnswer}}, 2},
		"announced before mentioned":             {ports{{1, named, old, htmlPage}, {2, second, young, htmlPage}}, 2},
		"the first printed":                      {ports{{1, second, old, htmlPage}, {2, first, young, htmlPage}}, 2},
		"a page before JSON":                     {ports{{1, first, old, otherAnswer}, {2, second, young, htmlPage}}, 2},
		"a first compile is waited for":          {ports{{1, first, old, otherAnswer}, {2, second, old, awaited}}, 0},
		"also beside a page":                     {ports{{1, first, old, awaited}, {2, second, old, htmlPage}}, 0},
		"a silent port that hangs is not":        {ports{{1, silent, old, awaited}, {2, silent, doubted, htmlPage}}, 2},
		"a database gives way":                   {ports{{1, named, old, notHTTP}, {2, silent, old, htmlPage}}, 2},
		"an announced port that resets does not": {ports{{1, first, old, notHTTP}, {2, silent, old, htmlPage}}, 0},
	} {
		if got, found := choose(contenders(test.ports)); got.port != test.want || found != (test.want != 0) {
			t.Errorf("%s: want %d, got %d", name, test.want, got.port)
		}
	}
}

func TestWhatCountsAsAnAnswer(t *testing.T) {
	response := func(status int, contentType string) probe.Visit {
		response := &probe.Response{Status: status, Header: http.Header{"Content-Type": {contentType}}}
		response.Settle()
		return probe.Visit{Response: response}
	}
	for i, test := range []struct {
		visit probe.Visit
		want  answer
	}{
		{response(200, "text/html"), htmlPage},
		{response(200, "application/json"), otherAnswer},
		{response(500, "text/html"), otherAnswer},
		{response(503, "text/html"), notReady},
		{response(426, "text/plain"), notReady},
		{probe.Visit{Failure: &probe.Failure{Kind: probe.Refused}}, notHTTP},
		{probe.Visit{Failure: &probe.Failure{Kind: probe.Refused, Redirects: []*probe.Response{{Status: 302}}}}, otherAnswer},
		{probe.Visit{Failure: &probe.Failure{Kind: probe.SelfSigned}}, otherAnswer},
	} {
		if got := answerOf(test.visit); got != test.want {
			t.Errorf("case %d: want %d, got %d", i, test.want, got)
		}
	}
}

func TestHostFor(t *testing.T) {
	addresses := func(list string) (parsed []netip.Addr) {
		for address := range strings.FieldsSeq(list) {
			parsed = append(parsed, netip.MustParseAddr(address))
		}
		return parsed
	}
	for _, test := range []struct{ printed, resolved, bound, taken, want string }{
		{"localhost", "127.0.0.1 ::1", "::", "", "localhost"},
		{"localhost", "127.0.0.1 ::1", "::1", "", "localhost"},
		{"localhost", "127.0.0.1 ::1", "::1", "127.0.0.1", "::1"},
		{"localhost", "127.0.0.1 ::1", "127.0.0.2", "", "127.0.0.2"},
		{"127.0.0.1", "127.0.0.1", "::", "", "127.0.0.1"},
		{"127.0.0.1", "127.0.0.1", "::1", "", "::1"},
		{"::1", "::1", "0.0.0.0", "", "127.0.0.1"},
		{"0.0.0.0", "0.0.0.0", "0.0.0.0", "", "127.0.0.1"},
		{"shop.test", "127.0.0.1", "0.0.0.0", "", "shop.test"},
		{"shop.test", "127.0.0.1 192.0.2.1", "0.0.0.0", "", "127.0.0.1"},
		{"", "", "::", "", "localhost"},
	} {
		isTaken := func(address netip.Addr) bool { return slices.Contains(addresses(test.taken), address) }
		if got := hostFor(test.printed, addresses(test.resolved), addresses(test.bound), isTaken); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
