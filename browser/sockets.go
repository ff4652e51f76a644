package browser

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"botscent/probe"
)

// maxSockets bounds what a page that reconnects for ever can make us remember.
const maxSockets = 32

// socket is a WebSocket that the page opened.
type socket struct {
	request  network.RequestID
	url      *url.URL
	accepted bool
}

func (d *document) socketOpened(event *network.EventWebSocketCreated) {
	// Its handshake is a request to the origin whose scheme is http for ws, and https for wss.
	address := parseURL("http" + strings.TrimPrefix(event.URL, "ws"))
	d.noteDevServer(address)
	if len(d.sockets) < maxSockets {
		d.sockets = append(d.sockets, socket{request: event.RequestID, url: address})
	}
}

func (d *document) socketAnswered(event *network.EventWebSocketHandshakeResponseReceived) {
	if i := slices.IndexFunc(d.sockets, func(s socket) bool { return s.request == event.RequestID }); i >= 0 {
		// Over HTTP/2 a socket is accepted with a 200.
		d.sockets[i].accepted = event.Response.Status == http.StatusSwitchingProtocols || event.Response.Status == http.StatusOK
	}
}

// refusedSockets leaves out an address at which another attempt got through.
func (d *document) refusedSockets() (refused []*url.URL) {
	for _, tried := range d.sockets {
		if !slices.ContainsFunc(d.sockets, func(s socket) bool { return s.accepted && s.url.Host == tried.url.Host && s.url.Path == tried.url.Path }) {
			refused = append(refused, tried.url)
		}
	}
	return refused
}

// lackedHeaders reports whether any of the sockets should have had supplied headers. Chrome can add
// them to every socket or to none, and they must not reach another origin.
func lackedHeaders(refused []*url.URL, credentials probe.Credentials) bool {
	return slices.ContainsFunc(refused, func(address *url.URL) bool { return len(credentials.For(address)) > 0 })
}
