package devserver

import (
	"strconv"
	"strings"

	"botscent/internal/base/lazy"
	"botscent/probe"
)

// prominence is how clearly the output offers a port as the site.
type prominence int

const (
	unmentioned prominence = iota
	// mentioned is a port without a URL, or a URL that is said to be for something else.
	mentioned
	// announced is a port in a URL.
	announced
)

// mention is what the output has said of one port.
type mention struct {
	prominence prominence
	// order counts the ports that were named before it.
	order int
	https bool
	// host came with the port, or is "". Of several it is the first that is sure to mean this machine.
	host string
	// otherProtocol says that a URL such as a debugger's ws:// named it.
	otherProtocol bool
}

// printed has the mention of each port.
type printed map[uint16]mention

var (
	// The groups are the scheme, the host and the port.
	addressPattern = lazy.Regexp(`(?i)(?:([a-z]+)://)?(\[[0-9a-f:.]+\]|[a-z0-9.-]*)(?::|\bport\b[ :=]*)(\d{2,5})\b`)
	sideService    = lazy.Regexp(`(?i)\b(api|debugger|devtools|hmr|inspector|livereload|metrics|proxy|proxying)\b`)
)

// maxAnnouncement is the length, in bytes, past which a line is data that is not worth searching.
const maxAnnouncement = 500

func (p printed) read(line string) {
	if len(line) > maxAnnouncement || !strings.ContainsAny(line, "0123456789") {
		return
	}
	for _, at := range addressPattern().FindAllStringSubmatchIndex(line, -1) {
		group := func(n int) string { return strings.ToLower(line[max(at[2*n], 0):max(at[2*n+1], 0)]) }
		scheme, host := group(1), strings.Trim(group(2), "[]")
		port, err := strconv.ParseUint(group(3), 10, 16)
		if err != nil {
			continue
		}
		now := mention{prominence: mentioned, order: len(p), https: scheme == "https"}
		switch {
		case scheme != "" && scheme != "http" && scheme != "https":
			now.prominence, now.otherProtocol = unmentioned, true
		case scheme != "" && !sideService().MatchString(line[:at[0]]):
			now.prominence, now.host = announced, host
		case probe.IsLoopback(host):
			now.host = host
		}
		p.add(uint16(port), now)
	}
}

// add keeps the first of the most prominent mentions, with what only the other says.
func (p printed) add(port uint16, kept mention) {
	other, known := p[port]
	if known && other.prominence >= kept.prominence {
		kept, other = other, kept
	}
	if !probe.IsLoopback(kept.host) && probe.IsLoopback(other.host) {
		kept.host = other.host
	}
	kept.https = kept.https || other.https
	p[port] = kept
}
