package alert

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"botscent/report"
)

const (
	// minOutageSites is the fewest checked sites of which most can fail by more than chance.
	minOutageSites = 5
	// maxListMarks is enough to know a list again after it was edited.
	maxListMarks = 20
)

// withOutage lets one outage stand for the events of the sites that are down, from the run in which
// the first of them is due until no more than half of the list can be down.
func (d *decider) withOutage(due []Event) []Event {
	topic := Topic{Kind: Outage}
	down, checked := d.newlyDown()
	isOwnEvent := func(e Event) bool { return e.Kind == Broken && e.Topic.Check == report.Reachable }
	told, isOpen := d.earlier.Open[topic]
	if isOpen && told.IsOfList(d.run.Listed) {
		if end, rules := d.readOutageEnd(told, len(down), checked); d.isDue(end, rules) {
			return append([]Event{end.Event}, due...)
		}
		return slices.DeleteFunc(due, isOwnEvent)
	}
	startsNow := slices.ContainsFunc(due, func(e Event) bool { return isOwnEvent(e) && slices.Contains(down, e.Sites[0]) })
	if !startsNow || checked < minOutageSites || 2*len(down) <= checked {
		return due
	}
	finding := report.Finding{
		Outcome: report.Fail, Code: commonestCode(down),
		Observed: fmt.Sprintf("%d of %d sites cannot be reached", len(down), checked),
		Cause:    "When so many fail at once, the fault may be in the network of the machine that runs the sweep, or in a host that they share.",
		Fix:      report.Advice{Text: "Open one of the sites from another network. If it loads, check the network, DNS and proxy where the sweep runs."},
	}
	marks := marksOf(d.run.Listed)
	told = Alert{ID: report.Reachable, Code: finding.Code, List: marks[:min(len(marks), maxListMarks)]}
	outage := Event{Kind: Outage, Topic: topic, Alert: told, Finding: finding, Sites: down}
	return append([]Event{outage}, slices.DeleteFunc(due, isOwnEvent)...)
}

// IsOfList is false for the outage of another list, as when two sweep into one repository. That is not this one's to end.
func (a Alert) IsOfList(listed map[string]Rules) bool {
	return a.List == nil || slices.ContainsFunc(marksOf(listed), func(mark string) bool { return slices.Contains(a.List, mark) })
}

func marksOf(listed map[string]Rules) (marks []string) {
	for name := range listed {
		digest := sha256.Sum256([]byte(name))
		marks = append(marks, hex.EncodeToString(digest[:6]))
	}
	slices.Sort(marks)
	return marks
}

// newlyDown returns the sites that are down and have no alert of their own for it.
func (d *decider) newlyDown() (down []*report.Site, checked int) {
	for i := range d.run.Sweep.Sites {
		site := &d.run.Sweep.Sites[i]
		if _, told := d.earlier.Open[Topic{Broken, site.Name, report.Reachable}]; isDown(site) && !told {
			down = append(down, site)
		}
	}
	return down, d.run.Sweep.Graded()
}

// readOutageEnd takes a site that --site left out for one that may be down. The end waits no longer than any site's would.
func (d *decider) readOutageEnd(told Alert, down, checked int) (reading, Rules) {
	var waits []int
	for _, rules := range d.run.Listed {
		if !rules.Paused {
			waits = append(waits, rules.ResolveAfter)
		}
	}
	end, active := reading{Event: Event{Topic: Topic{Kind: Outage}, Alert: told}}, len(waits)
	switch {
	case 2*down > active:
	case checked == 0 || 2*(down+active-checked) > active:
		end.untested = true
	default:
		end.Kind = Recovered
		return end, Rules{ResolveAfter: slices.Min(waits)}
	}
	return end, Rules{}
}

func commonestCode(down []*report.Site) (commonest report.Code) {
	counts := map[report.Code]int{}
	for _, site := range down {
		code := site.Check(report.Reachable).Code
		if counts[code]++; counts[code] > counts[commonest] {
			commonest = code
		}
	}
	return commonest
}
