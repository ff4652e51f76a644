package github

import (
	"context"
	"maps"
	"slices"

	"botscent/internal/alert"
	"botscent/report"
)

// threadState is what a run does about one topic, in the words of the report.
type threadState string

const (
	unchanged threadState = ""
	filed     threadState = "new"
	reopened  threadState = "reopened"
	changed   threadState = "changed"
	closed    threadState = "closed"
	// These three write nothing.
	notRepeated threadState = "not confirmed by a second run"
	waiting     threadState = "waits for more runs in a row"
	inOutage    threadState = "part of the outage"
)

// thread is one topic with its issue, and what this run has to say there.
type thread struct {
	topic alert.Topic
	// site and check are the topic's in this run, if it has them.
	site  *report.Site
	check report.Check
	// issues are oldest first. There is more than one only when two sweeps ran at once.
	issues []issue
	event  alert.Event
	state  threadState
	// err is why the event was not written.
	err error
}

func (t *thread) needsWriting() bool {
	return slices.Contains([]threadState{filed, reopened, changed, closed}, t.state)
}

// needsNoSecondRun is true also for harm to people, which never waits: a second run spares them, and may not see a leak again.
func (t *thread) needsNoSecondRun() bool {
	return t.err != nil || !t.needsWriting() || t.event.Ends() || t.event.Finding.HarmsPeople
}

// threads starts with the outage's. The rest are in the list's order.
type threads []*thread

// threadsOf looks only at the sweep's sites, so the issues of any other site stay as they are.
func threadsOf(sweep report.Sweep, open map[key][]issue) (all threads) {
	add := func(topic alert.Topic, site *report.Site) {
		next := &thread{topic: topic, site: site, check: site.Check(topic.Check), issues: open[keyOf(topic)]}
		if topic.Kind != alert.Broken || next.check.Fails() || next.issues != nil {
			all = append(all, next)
		}
	}
	add(alert.Topic{Kind: alert.Outage}, &report.Site{})
	for i, site := range sweep.Sites {
		for _, topic := range alert.TopicsOf(site.Name) {
			add(topic, &sweep.Sites[i])
		}
	}
	return all
}

// told returns the alerts that the open issues stand for.
func (all threads) told() map[alert.Topic]alert.Alert {
	open := map[alert.Topic]alert.Alert{}
	for _, t := range all {
		if len(t.issues) > 0 {
			open[t.topic] = t.issues[0].told()
		}
	}
	return open
}

// take gives each thread its event, or the reason why it has none yet.
func (all threads) take(events []alert.Event, next alert.State) {
	byTopic := map[alert.Topic]alert.Event{}
	for _, event := range events {
		byTopic[event.Topic] = event
	}
	_, isOutage := next.Open[alert.Topic{Kind: alert.Outage}]
	for _, t := range all {
		streak, waits := next.Waiting[t.topic]
		switch t.event = byTopic[t.topic]; {
		case t.event.Ends():
			t.state = closed
		case t.event.Kind != "" && len(t.issues) > 0:
			t.state = changed
		case t.event.Kind != "":
			t.state = filed
		case isOutage && t.topic.Check == report.Reachable && streak.Kind == alert.Broken:
			t.state = inOutage
		case waits:
			t.state = waiting
		}
	}
}

// recheck drops each new problem that a second run of its site does not show.
func (all threads) recheck(ctx context.Context, earlier alert.State, run alert.Run) {
	doubtful, names := slices.DeleteFunc(slices.Clone(all), (*thread).needsNoSecondRun), map[string]bool{}
	if len(doubtful) == 0 {
		return
	}
	for _, t := range doubtful {
		for _, site := range t.event.Sites {
			names[site.Name] = true
		}
	}
	again := alert.Repeated(ctx, earlier, run, slices.Sorted(maps.Keys(names)))
	for _, t := range doubtful {
		if again[t.topic] != t.event.Kind {
			t.state = notRepeated
		}
	}
}

// toKeep is the part of the state that no issue holds. An event that could not be written keeps its count.
func (all threads) toKeep(earlier, next alert.State) alert.State {
	for _, t := range all {
		if streak, waited := earlier.Waiting[t.topic]; waited && t.err != nil {
			next.Waiting[t.topic] = streak
		}
	}
	next.Open = nil
	return next
}
