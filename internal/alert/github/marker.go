package github

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"reflect"
	"strings"

	"botscent/internal/alert"
	"botscent/report"
)

// Issues that earlier releases filed must still be recognised, so version 1 only ever gains kinds and fields.
const (
	markerStart = "<!-- botscent:v1 "
	markerEnd   = " -->"
)

type markerKind string

const (
	driftIssue       markerKind = "drift"
	unconfirmedIssue markerKind = "unconfirmed"
	outageIssue      markerKind = "outage"
	reportIssue      markerKind = "report"
	changedComment   markerKind = "changed"
	closingComment   markerKind = "closing"
	reportComment    markerKind = "sweep"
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

func keyOf(topic alert.Topic) key {
	switch topic.Kind {
	case alert.Outage:
		return key{kind: outageIssue}
	case alert.Unconfirmed:
		return key{kind: unconfirmedIssue, site: idOf(topic.Site)}
	default:
		return key{kind: driftIssue, site: idOf(topic.Site), check: topic.Check}
	}
}

var reportKey = key{kind: reportIssue}

// marker is the hidden first line of everything that a sweep writes.
type marker struct {
	key
	code report.Code
	// details is the alert as JSON, where its code does not say what a run must test to end it.
	details string
	run     string
}

func markerOf(kind markerKind) marker { return marker{key: key{kind: kind}} }

// maxDetails keeps a marker, in which a byte can take three, within the room that maxIssueText leaves.
const maxDetails = 5000

// telling returns the marker with an alert in it.
func (m marker) telling(told alert.Alert) marker {
	m.code, told.Code = told.Code, ""
	if len(told.Failures) == 1 && reflect.DeepEqual(told.Failures[0], alert.Failure{Code: m.code}) {
		return m
	}
	details, _ := json.Marshal(told) // it has only texts and numbers
	if len(details) > maxDetails {
		details, _ = json.Marshal(told.Briefly())
	}
	m.details = string(details)
	return m
}

// told returns the alert in the marker.
func (m marker) told() (told alert.Alert) {
	_ = json.Unmarshal([]byte(m.details), &told) // without details the code is all
	told.ID, told.Code = cmp.Or(m.check, told.ID), m.code
	return told
}

// above returns the text with the marker as its first line.
func (m marker) above(text string) string {
	words := []string{string(m.kind)}
	for _, pair := range [][2]string{{"site", string(m.site)}, {"check", string(m.check)}, {"code", string(m.code)}, {"details", m.details}, {"run", m.run}} {
		if pair[1] != "" {
			words = append(words, pair[0]+"="+url.QueryEscape(pair[1]))
		}
	}
	return markerStart + strings.Join(words, " ") + markerEnd + "\n\n" + text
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
			return marker{key: about, code: report.Code(values.Get("code")), details: values.Get("details"), run: values.Get("run")}, leads, err == nil
		}
		leads = leads && line == ""
	}
	return marker{}, false, false
}
