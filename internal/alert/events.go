package alert

import (
	"context"
	"maps"
	"slices"

	"botscent/report"
)

// Events returns what this run has to tell, in the list's order, and the state once that is told.
// It leaves alone the sites of the list that the run did not check, and forgets those that have left it.
func Events(earlier State, run Run) ([]Event, State) {
	d := decider{run: run, earlier: earlier, next: earlier.ofListed(run)}
	var due []Event
	for i := range run.Sweep.Sites {
		due = append(due, d.site(&run.Sweep.Sites[i])...)
	}
	due = d.withOutage(due)
	for _, event := range due {
		delete(d.next.Waiting, event.Topic)
		if d.next.Open[event.Topic] = event.Alert; event.Ends() {
			delete(d.next.Open, event.Topic)
		}
	}
	return due, d.next
}

// decider is the work of one call of Events.
type decider struct {
	run           Run
	earlier, next State
}

// reading is what one run says about one topic: an event, or with no Kind that nothing has changed.
type reading struct {
	Event
	// untested says that the run could not tell, so it neither adds to a streak nor ends it.
	untested bool
}

func (d *decider) site(site *report.Site) (due []Event) {
	rules, problems := d.run.Listed[site.Name], failingProblems(site)
	for _, topic := range TopicsOf(site.Name) {
		told, isOpen := d.earlier.Open[topic]
		var now reading
		switch {
		case site.Verdict == report.NotGraded && isOpen:
			now.Event = Event{Kind: Paused, Alert: told}
		case site.Verdict == report.NotGraded:
		case topic.Kind == Broken:
			now = readCheck(site, topic.Check, problems, told, isOpen)
		default:
			confirmed, isKnown := d.earlier.Confirmed[site.Name]
			if !isKnown {
				confirmed = confirmedInHistory(site)
			}
			now, d.next.Confirmed[site.Name] = readParts(site, confirmed, told, isOpen), confirmed.with(site)
		}
		now.Topic, now.Sites = topic, []*report.Site{site}
		if d.isDue(now, rules) {
			due = append(due, now.Event)
		}
	}
	return due
}

// isDue counts the run, and reports whether its event has had as many in a row as the list asks for.
func (d *decider) isDue(now reading, rules Rules) bool {
	if now.untested {
		return false
	}
	if now.Kind == "" {
		delete(d.next.Waiting, now.Topic)
		return false
	}
	streak := Streak{now.Kind, 1}
	if before := d.earlier.Waiting[now.Topic]; before.Kind == now.Kind {
		streak.Runs += before.Runs
	}
	d.next.Waiting[now.Topic] = streak
	switch {
	case d.earlier.Forgetful, now.Kind == Paused, now.Finding.HarmsPeople:
		return true
	case now.Kind == Recovered:
		return streak.Runs >= rules.ResolveAfter
	default:
		return streak.Runs >= rules.AlertAfter
	}
}

// ofListed returns a copy of the state without the sites that have left the list.
func (s State) ofListed(run Run) State {
	hasLeft := func(site string) bool {
		_, isListed := run.Listed[site]
		return site != "" && !isListed && !run.Store.IsPiped
	}
	next := State{Open: map[Topic]Alert{}, Waiting: map[Topic]Streak{}, Confirmed: map[string]Confirmed{}}
	maps.Copy(next.Open, s.Open)
	maps.Copy(next.Waiting, s.Waiting)
	maps.Copy(next.Confirmed, s.Confirmed)
	maps.DeleteFunc(next.Open, func(topic Topic, _ Alert) bool { return hasLeft(topic.Site) })
	maps.DeleteFunc(next.Waiting, func(topic Topic, _ Streak) bool { return hasLeft(topic.Site) })
	maps.DeleteFunc(next.Confirmed, func(site string, _ Confirmed) bool { return hasLeft(site) })
	return next
}

// Repeated runs the named sites again, and returns the kind of event that each topic has then. The code
// may differ, since a site that is failing can do so in more than one way.
func Repeated(ctx context.Context, earlier State, run Run, names []string) map[Topic]Kind {
	sites, again := slices.Clone(run.Sweep.Sites), map[string]report.Site{}
	for _, site := range run.Recheck(ctx, names) {
		again[site.Name] = site
	}
	for i, site := range sites {
		if rerun, found := again[site.Name]; found {
			rerun.Past = site.Past
			sites[i] = rerun
		}
	}
	run.Sweep.Sites, earlier.Forgetful = sites, true // the first run has done the waiting
	events, _ := Events(earlier, run)
	kinds := map[Topic]Kind{}
	for _, event := range events {
		kinds[event.Topic] = event.Kind
	}
	return kinds
}
