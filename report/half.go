package report

import "strings"

// Confirmation is how far one half of the install was shown to work.
type Confirmation string

// The confirmations, worded to follow "server half".
const (
	Confirmed    Confirmation = "confirmed"
	NotConfirmed Confirmation = "not confirmed"
	NotTested    Confirmation = "not tested"
)

// HalfIDs returns the checks that confirm the two halves.
func HalfIDs() []ID { return []ID{ServerHalf, PageScript} }

// HalfName is "server" or "page" for the check that confirms that half.
func (id ID) HalfName() string { return map[ID]string{ServerHalf: "server", PageScript: "page"}[id] }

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
	for _, id := range HalfIDs() {
		if r.Half(id) == Confirmed {
			halves = append(halves, id.HalfName())
		}
	}
	return strings.Join(halves, ", ")
}

// EndedAt returns the path of the page that was judged, when it is not the one that was asked for.
func (r Result) EndedAt() string {
	if final := r.FinalPath(); final != PathOf(r.URL) {
		return final
	}
	return ""
}

// FinalPath returns the path at which the redirects ended, or "" if nothing answered.
func (r Result) FinalPath() string {
	if r.FinalURL == "" {
		return ""
	}
	return PathOf(r.FinalURL)
}
