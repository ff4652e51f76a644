// Package webhook posts a sweep's events as one JSON message that chat services can show.
// message.go words it, and post.go sends it. What it has told is in the store.
package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"botscent/internal/alert"
	"botscent/probe"
	"botscent/report"
)

// maxEvents bounds what piles up while a webhook is down. The oldest go first.
const maxEvents = 10000

// Webhook is an address that takes a POST. The address is a secret, so only its variable is ever named.
type Webhook struct {
	variable string
	address  *url.URL
	log      io.Writer
}

// New takes a variable's name and value, and makes no request. Its errors are usage errors.
// log hears that a message was sent, and gets the message of a dry run.
func New(variable, value string, log io.Writer) (*Webhook, error) {
	if value = strings.TrimSpace(value); value == "" {
		return nil, fmt.Errorf("--notify-env: %s is unset or empty: set it to the webhook's URL", variable)
	}
	address, err := url.Parse(value)
	if err != nil || !probe.IsWeb(address) {
		return nil, fmt.Errorf("--notify-env: %s holds no URL: set it to the webhook's whole address, from https:// on and without quotes", variable)
	}
	return &Webhook{variable, address, log}, nil
}

// Deliver sends this run's events after those that earlier runs could not deliver.
func (w *Webhook) Deliver(ctx context.Context, run alert.Run) error {
	saved := alert.Open[event](ctx, run, "webhook "+w.variable)
	defer saved.Close()
	news, next := alert.Events(saved.State, run)
	events := slices.Concat(saved.Undelivered, eventsOf(news, run.Sweep))
	if dropped := len(events) - maxEvents; dropped > 0 {
		run.Store.Warn("warning: the message for %s leaves out its %s, since it holds %d at most", w.variable, report.Plural(dropped, "oldest event"), maxEvents)
		events = events[dropped:]
	}
	// Saved before they are sent, so that a run which is killed in between loses none.
	isKept := saved.Save(next, events)
	if saved.Forgetful {
		run.Store.Warn("warning: without a store, %s hears of each problem on every run, and of no recovery", w.variable)
	} else if saved.IsNew {
		run.Store.Warn("the store has no earlier sweep for %s, so every problem is new to it; in CI, keep BOTSCENT_STATE_DIR between runs", w.variable)
	}
	message := messageOf(run.Sweep.Title, events)
	switch {
	case run.Dry:
		return w.preview(message)
	case len(events) == 0:
		return nil
	}
	count := report.Plural(len(events), "event")
	if err := post(ctx, w.address, message); err != nil {
		if isKept {
			count += ", which the next run sends again"
		}
		return fmt.Errorf("the webhook in %s did not get %s: %w", w.variable, count, err)
	}
	saved.Save(next, nil)
	fmt.Fprintf(w.log, "sent %s to %s\n", count, w.variable)
	return nil
}

func (w *Webhook) preview(message message) error {
	if len(message.Events) == 0 {
		_, err := fmt.Fprintf(w.log, "would send nothing to %s: nothing has changed\n", w.variable)
		return err
	}
	fmt.Fprintf(w.log, "would send to %s:\n", w.variable)
	encoder := json.NewEncoder(w.log)
	encoder.SetIndent("", "  ")
	return encoder.Encode(message)
}
