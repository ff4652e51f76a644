package github

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"strings"

	"botscent/report"
)

// Issues that earlier releases filed must still be recognised, so version 1 never changes.
const (
	markerStart = "<!-- botscent:v1 "
	markerEnd   = " -->"
)

type markerKind string

const (
	driftIssue     markerKind = "drift"
	reportIssue    markerKind = "report"
	changedComment markerKind = "changed"
	closingComment markerKind = "closing"
	reportComment  markerKind = "sweep"
)

// siteID stands for a site's name, so that no site text is in a marker.
type siteID string

func idOf(name string) siteID {
	sum := sha256.Sum256([]byte(name))
	return siteID(hex.EncodeToString(sum[:16]))
}

// key is what an issue is about. One issue is open for each.
type key struct {
	kind  markerKind
	site  siteID
	check report.ID
}

func driftKey(name string, check report.ID) key {
	return key{kind: driftIssue, site: idOf(name), check: check}
}

func reportKey() key { return key{kind: reportIssue} }

// marker is the hidden first line of everything that a sweep writes.
type marker struct {
	key
	code report.Code
	run  string
}

func (m marker) String() string {
	words := []string{string(m.kind)}
	for _, pair := range [][2]string{{"site", string(m.site)}, {"check", string(m.check)}, {"code", string(m.code)}, {"run", m.run}} {
		if pair[1] != "" {
			words = append(words, pair[0]+"="+url.QueryEscape(pair[1]))
		}
	}
	return markerStart + strings.Join(words, " ") + markerEnd
}

// findMarker reads the first line that is a marker; all site text comes after that one. A quoted
// or indented marker is none. leads is false when a person has written something above it.
func findMarker(body string) (found marker, leads, ok bool) {
	leads = true
	for line := range strings.Lines(body) {
		line = strings.TrimRight(line, " \t\r\n")
		inner, starts := strings.CutPrefix(line, markerStart)
		if inner, ends := strings.CutSuffix(inner, markerEnd); starts && ends {
			kind, pairs, _ := strings.Cut(inner, " ")
			values, err := url.ParseQuery(strings.ReplaceAll(pairs, " ", "&"))
			about := key{kind: markerKind(kind), site: siteID(values.Get("site")), check: report.ID(values.Get("check"))}
			return marker{key: about, code: report.Code(values.Get("code")), run: values.Get("run")}, leads, err == nil
		}
		leads = leads && line == ""
	}
	return marker{}, false, false
}
