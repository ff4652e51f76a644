package report

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// Plural counts a noun that takes an s.
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(count) + " " + noun + "s"
}

// OutcomeWords is the outcome, and whether it was accepted.
func (f Finding) OutcomeWords() string {
	if f.Accepted {
		return string(f.Outcome) + " (accepted)"
	}
	return string(f.Outcome)
}

// Conclusion is the last line of a result: the verdict, and how far each half was tested.
func (r Result) Conclusion() string {
	var accepted string
	if r.Summary.Accepted > 0 {
		accepted = ", with " + Plural(r.Summary.Accepted, "accepted problem")
	}
	if r.Scope() == ChosenChecks {
		return fmt.Sprintf("%d of %s passed%s%s. This is no verdict on the install.", r.Count(Pass), Plural(len(r.Checks), "chosen check"), r.endedAt(), accepted)
	}
	verdict := strings.ToUpper(string(r.Verdict[:1])) + string(r.Verdict[1:]) + r.endedAt()
	if r.Verdict == Broken {
		verdict += ": " + Plural(r.Failures(), "check") + " failed"
	}
	return fmt.Sprintf("%s%s. Server half %s; page half %s.", verdict, accepted, r.Half(ServerHalf), r.Half(PageScript))
}

// endedAt names the page that was judged, when it is not the one that was asked for.
func (r Result) endedAt() string {
	if final := pathOf(r.FinalURL); r.FinalURL != "" && final != pathOf(r.URL) {
		return " at " + final
	}
	return ""
}

func pathOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.EscapedPath()
	}
	return address
}

// Confirmation is how far one half of the install was shown to work.
type Confirmation string

// The confirmations, worded to follow "server half".
const (
	Confirmed    Confirmation = "confirmed"
	NotConfirmed Confirmation = "not confirmed"
	NotTested    Confirmation = "not tested"
)

// Half takes ServerHalf or PageScript. A stale entry shows that a server half ran once, not that one runs now.
func (r Result) Half(id ID) Confirmation {
	switch check := r.Check(id); {
	case id == ServerHalf && r.Check(Entry).Code == EntryStale:
		return NotConfirmed
	case check.Outcome == Pass:
		return Confirmed
	case check.Outcome == "" || check.Outcome == Skipped || check.Code == RequiredNotTested:
		return NotTested
	default:
		return NotConfirmed
	}
}

// Halves names the halves that were confirmed.
func (r Result) Halves() string {
	var halves []string
	if r.Half(ServerHalf) == Confirmed {
		halves = append(halves, "server")
	}
	if r.Half(PageScript) == Confirmed {
		halves = append(halves, "page")
	}
	return strings.Join(halves, ", ")
}

// VisitNames names each visit, and numbers the check's repeated ones at an unused URL.
func VisitNames(visits []EvidenceVisit) []string {
	names, repeats := make([]string, len(visits)), 0
	for i, visit := range visits {
		switch {
		case visit.Target == AtOrigin:
			names[i] = "origin"
		case visit.Target == AtPage:
			names[i] = string(visit.Visitor)
		case visit.Visitor == AsOwn:
			repeats++
			names[i] = fmt.Sprintf("deep own %d", repeats)
		default:
			names[i] = "deep " + string(visit.Visitor)
		}
	}
	return names
}

// StatusWords is the status, with the redirects before it.
func (v Answer) StatusWords() string {
	switch {
	case v.Status == 0:
		return "no answer"
	case v.Redirects > 0:
		return fmt.Sprintf("%d after %s", v.Status, Plural(v.Redirects, "redirect"))
	default:
		return strconv.Itoa(v.Status)
	}
}

// EntryWords lists the entries.
func (v Answer) EntryWords() string {
	var words []string
	for _, entry := range v.Entries {
		words = append(words, cmp.Or(entry.Value, "one that "+entry.Flaw))
	}
	return cmp.Or(strings.Join(words, " and "), "none")
}

// CacheWords lists the signs of a cache.
func (v Answer) CacheWords() string {
	var words []string
	for _, sign := range v.CacheSigns {
		words = append(words, sign.Header+": "+sign.Value)
	}
	if v.Override != "" {
		words = append(words, v.Override+" is set")
	}
	return cmp.Or(strings.Join(words, ", "), "none")
}

func (e Evidence) browserWords() string {
	if e.VirtualClock {
		return e.Browser + ", virtual clock"
	}
	return e.Browser
}

// Words puts the diagnostics on one line, which is empty for nil.
func (d *Diagnostics) Words() string {
	switch {
	case d == nil:
		return ""
	case d.Instance == InstanceAbsent:
		return "no instance"
	case d.Instance == InstanceUnreadable:
		return "unreadable"
	}
	states := make([]string, len(d.Probes))
	for i, probe := range d.Probes {
		states[i] = probe.Name + " " + probe.State
	}
	started := "not started"
	if d.Instance == InstanceStarted {
		started = fmt.Sprintf("started at %d ms", d.StartedAt)
	}
	return fmt.Sprintf("version %s; %s; transport %s; probes: %s", d.Version, started, d.Transport, cmp.Or(strings.Join(states, ", "), "none"))
}
