package words

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"botscent/report"
)

// Visit says who asked for which URL, and at which step.
func Visit(v report.Visit) string {
	name := string(v.As)
	switch {
	case v.Origin:
		name += " at the origin"
	case v.Unused:
		name += " at an unused URL"
	}
	return name + " (" + string(v.Step) + ")"
}

// Status is the status, with the redirects before it.
func Status(v report.Answer) string {
	switch {
	case v.Status == 0:
		return "no answer"
	case v.Redirects > 0:
		return fmt.Sprintf("%d after %s", v.Status, report.Plural(v.Redirects, "redirect"))
	default:
		return strconv.Itoa(v.Status)
	}
}

// Entries lists the entries.
func Entries(v report.Answer) string {
	var words []string
	for _, entry := range v.Entries {
		words = append(words, cmp.Or(entry.Value, "one that "+entry.Flaw))
	}
	return cmp.Or(strings.Join(words, " and "), "none")
}

// CacheSigns lists the signs of a cache.
func CacheSigns(v report.Answer) string {
	var words []string
	for _, sign := range v.CacheSigns {
		words = append(words, sign.Header+": "+sign.Value)
	}
	if v.Override != "" {
		words = append(words, v.Override+" is set")
	}
	return cmp.Or(strings.Join(words, ", "), "none")
}

// Answer is all that was seen in a visit, on one line.
func Answer(v report.Answer) string {
	return fmt.Sprintf("%s; entry: %s; no-store: %s; cache signs: %s", Status(v), Entries(v), YesOrNo(v.NoStore), CacheSigns(v))
}

// YesOrNo words a switch.
func YesOrNo(on bool) string { return map[bool]string{true: "yes", false: "no"}[on] }

// Browser names the browser and its clock.
func Browser(evidence report.Evidence) string {
	if evidence.VirtualClock {
		return evidence.Browser + ", virtual clock"
	}
	return evidence.Browser
}

// RealTime says why the two seconds after load could not be skipped, if anything kept them real.
func RealTime(evidence report.Evidence) string {
	if clock := evidence.Clock; clock != nil && len(clock.WaitedFor) > 0 {
		return "Chrome waited in real time for: " + strings.Join(clock.WaitedFor, ", ") + "."
	}
	return ""
}

// Diagnostics puts the diagnostics on one line, which is empty for nil.
func Diagnostics(d *report.Diagnostics) string {
	switch {
	case d == nil:
		return ""
	case d.Instance == report.InstanceAbsent:
		return "no instance"
	case d.Instance == report.InstanceUnreadable:
		return "unreadable"
	}
	states := make([]string, len(d.Probes))
	for i, probe := range d.Probes {
		states[i] = probe.Name + " " + probe.State
	}
	started := "not started"
	if d.Instance == report.InstanceStarted {
		started = fmt.Sprintf("started at %d ms", d.StartedAt)
	}
	return fmt.Sprintf("version %s; %s; transport %s; probes: %s", d.Version, started, d.Transport, cmp.Or(strings.Join(states, ", "), "none"))
}
