package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/tidwall/gjson"
)

const (
	// maxMessages and maxMessageChars keep enough to recognise an error and no more.
	maxMessages     = 4
	maxMessageChars = 220
)

// readErrors has Chrome replay the messages that it stored: the last 1,000, and 10 MB at most.
// Chrome then also names the worlds in which the frames of the page's process run their scripts.
func (t *tab) readErrors(ctx context.Context) (Errors, []runtime.ExecutionContextID) {
	if _, err := cdp.Call(ctx, t.target, runtime.Enable, cdp.Empty{}); err == nil {
		_, _ = cdp.Call(ctx, t.target, runtime.Disable, cdp.Empty{}) // the tab closes next
	}
	t.tracker.mu.Lock()
	defer t.tracker.mu.Unlock()
	errors := t.tracker.errors
	errors.Messages = slices.Clone(errors.Messages)
	return errors, slices.Clone(t.tracker.worlds)
}

func (e *Errors) addException(details *runtime.ExceptionDetails) {
	message := details.Text
	if details.Exception != nil {
		message += " " + describe(details.Exception)
	}
	// Uncaught errors explain more than logged ones, so they go in front and push those out.
	e.keep(min(e.Uncaught, len(e.Messages)), message)
	e.Uncaught++
}

func (e *Errors) addLogged(arguments []*runtime.RemoteObject) {
	e.Logged++
	if len(e.Messages) == maxMessages {
		return
	}
	var words []string
	for _, argument := range arguments[:min(len(arguments), maxMessages)] {
		words = append(words, describe(argument))
	}
	e.keep(len(e.Messages), strings.Join(words, " "))
}

func (e *Errors) keep(position int, message string) {
	if message = shorten(message); !slices.Contains(e.Messages, message) {
		e.Messages = slices.Insert(e.Messages, position, message)
		e.Messages = e.Messages[:min(len(e.Messages), maxMessages)]
	}
}

// describe leaves out an error's stack.
func describe(value *runtime.RemoteObject) string {
	if len(value.Value) > 0 {
		return gjson.ParseBytes(value.Value).String()
	}
	description, _, _ := strings.Cut(value.Description, "\n    at ")
	return description
}

// shorten marks the cut with an ellipsis, by which the cleaning step knows a secret that was cut in two.
func shorten(text string) string {
	count := 0
	for i := range text {
		if count++; count > maxMessageChars {
			return text[:i] + "…"
		}
	}
	return text
}
