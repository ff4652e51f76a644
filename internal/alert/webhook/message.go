package webhook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"botscent/internal/alert"
	"botscent/report"
	"botscent/report/words"
)

const (
	// maxText counts bytes, which are never fewer than any service's characters.
	maxText = 3000
	// maxNames is the room for one problem's sites, so that a long list leaves some for the next problem.
	maxNames = 600
)

// message is the body of the POST.
type message struct {
	Text   string  `json:"text"`
	Events []event `json:"events"`
}

// event is an alert.Event as it is sent, and as it waits in the store.
type event struct {
	Kind     alert.Kind  `json:"event"`
	Site     string      `json:"site,omitempty"`
	URL      string      `json:"url,omitempty"`
	ID       report.ID   `json:"id"`
	Code     report.Code `json:"code"`
	Fix      string      `json:"fix"`
	Observed string      `json:"observed,omitempty"`
	// Down names the sites of an outage.
	Down        []string  `json:"down,omitempty"`
	HarmsPeople bool      `json:"harms_people,omitempty"`
	RanAt       time.Time `json:"ran_at"`
}

// eventsOf leaves out a pause, which is the owner's own doing and says nothing of the site.
func eventsOf(news []alert.Event, sweep report.Sweep) (events []event) {
	for _, e := range news {
		next := event{
			Kind: e.Kind, ID: e.Alert.ID, Code: e.Alert.Code, Fix: e.Finding.Fix.String(), Observed: e.Finding.Observed,
			HarmsPeople: e.Finding.HarmsPeople, RanAt: sweep.RanAt,
		}
		for _, site := range e.Sites {
			if e.Topic.Kind == alert.Outage {
				next.Down = append(next.Down, site.Name)
			} else {
				next.Site, next.URL = site.Name, site.URL
			}
		}
		if e.Kind != alert.Paused {
			events = append(events, next)
		}
	}
	return events
}

func messageOf(title string, events []event) message {
	const endingRoom = 100
	text, untold := "botscent sweep", 0
	if title != "" {
		text += ": " + plain(title)
	}
	for _, same := range byProblem(events) {
		if paragraph := "\n\n" + describe(same, same[0].RanAt.Before(events[len(events)-1].RanAt)); len(text)+len(paragraph) <= maxText-endingRoom {
			text += paragraph
		} else {
			untold += len(same)
		}
	}
	if untold > 0 {
		text += fmt.Sprintf("\n\n%s did not fit. The sweep's output has every problem.", report.Plural(untold, "more event"))
	}
	return message{text, events}
}

// byProblem groups the events of each run, earlier runs first, and within a run the most urgent.
func byProblem(events []event) [][]event {
	groups := report.Groups(events, func(e event) string {
		return fmt.Sprintln(e.Kind, e.ID, e.Code, e.RanAt.UnixNano(), e.Site == "")
	})
	slices.SortStableFunc(groups, func(a, b []event) int {
		return cmp.Or(a[0].RanAt.Compare(b[0].RanAt), a[0].urgency()-b[0].urgency())
	})
	return groups
}

func (e event) urgency() int {
	if e.HarmsPeople {
		return -1
	}
	return slices.Index([]alert.Kind{alert.Outage, alert.Broken, alert.Unconfirmed, alert.Recovered}, e.Kind)
}

// describe words the events of one problem. isLate marks those that an earlier run could not deliver.
func describe(same []event, isLate bool) string {
	first, names := same[0], slices.Clone(same[0].Down)
	for _, e := range same {
		if e.Site != "" {
			names = append(names, e.Site)
		}
	}
	heading := words.Capital(string(first.Kind))
	if first.HarmsPeople {
		heading += ", and visitors are affected"
	}
	if isLate {
		heading += first.RanAt.UTC().Format(" (on 2006-01-02 at 15:04 UTC)")
	}
	switch {
	case first.Kind == alert.Outage:
		heading += fmt.Sprintf(": %s: %s", plain(first.Observed), someOf(names))
	case first.Site == "":
		return heading + ": the outage is over."
	default:
		heading += fmt.Sprintf(": %s (%s) on %s", first.ID, cmp.Or(first.Code, "not tested"), someOf(names))
	}
	fix, _, hasCode := strings.Cut(first.Fix, "\n")
	switch {
	case first.Kind == alert.Recovered || first.Code == "":
		return heading
	case hasCode || fix == "" || slices.ContainsFunc(same, func(e event) bool { return e.Fix != first.Fix }):
		return fmt.Sprintf("%s\nFix: see the sweep's output, or run botscent explain %s", heading, first.Code)
	default:
		return heading + "\nFix: " + plain(fix)
	}
}

func someOf(names []string) string {
	var text string
	for i, name := range names {
		switch name = plain(name); {
		case i == 0:
			text = name
		case len(text)+len(name) > maxNames:
			return fmt.Sprintf("%s and %d more", text, len(names)-i)
		default:
			text += ", " + name
		}
	}
	return text
}

// plain keeps outside text from mentioning anyone or hiding a link. The services share no escape, so
// angle brackets become lookalikes, and a zero-width space breaks up the rest.
func plain(text string) string {
	return strings.NewReplacer("<", "‹", ">", "›", "@", "@\u200b", "](", "]\u200b(", "&", "&\u200b").Replace(text)
}
