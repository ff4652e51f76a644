package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
)

const (
	// starvationCount lets the virtual clock move on a page whose tasks never pause.
	starvationCount = 100
	// answerInterval is about what a browser API takes to answer a probe.
	answerInterval = 3 * time.Millisecond
)

// fastForward runs the rest of a good page's time after load on Chrome's virtual clock. It can
// only confirm: for any other ending it returns errUnconfirmed.
func (t *tab) fastForward(ctx context.Context, start progress, before realTime) (reading, error) {
	due := start.due()
	// The clock waits for requests, so a script that a timer loads still runs at its right moment.
	if err := t.setClock(ctx, emulation.VirtualTimePolicyPauseIfNetworkFetchesPending, time.Until(due)); err != nil {
		return reading{}, errUnconfirmed
	}
	// A page that still has not confirmed a moment after its real time never will.
	ctx, cancel := context.WithDeadline(ctx, due.Add(readReserve))
	defer cancel()
	for forced := false; ctx.Err() == nil; t.pause(ctx, pollInterval) {
		now := t.tracker.progress()
		switch {
		case now.documents != start.documents || now.navigating || now.crashed:
			return reading{}, errUnconfirmed
		case now.budgetSpent:
			return t.confirm(ctx, start, before)
		case !forced && time.Now().After(due):
			// A request that stays open has stopped the clock. It has had its real time by now.
			forced = t.setClock(ctx, emulation.VirtualTimePolicyAdvance, 0) == nil
		}
	}
	return reading{}, errUnconfirmed
}

// confirm gives a probe that ran again the real time that its answer needs.
func (t *tab) confirm(ctx context.Context, start progress, before realTime) (reading, error) {
	for {
		instance, live, err := t.readInstance(ctx)
		now := t.tracker.progress()
		switch {
		case err != nil || now.documents != start.documents || now.navigating:
			return reading{}, errUnconfirmed
		case live != before || now.framed: // a timer began something that the clock does not move
			return reading{}, errUnconfirmed
		case instance.good():
			return reading{instance: instance, fastForwarded: true}, nil
		case !instance.Started() || len(instance.Diagnostics.ProbesIn(ProbePending)) == 0 || time.Now().After(start.due()):
			return reading{}, errUnconfirmed
		}
		select {
		case <-ctx.Done():
		case <-time.After(answerInterval):
		}
		// A stopped clock also holds back the answer, so it moves on by the least that it can.
		if err := t.setClock(ctx, emulation.VirtualTimePolicyPauseIfNetworkFetchesPending, time.Millisecond); err != nil {
			return reading{}, errUnconfirmed
		}
	}
}

// setClock with no budget leaves the running one in force.
func (t *tab) setClock(ctx context.Context, policy emulation.VirtualTimePolicy, budget time.Duration) error {
	params := emulation.SetVirtualTimePolicyParams{Policy: policy, MaxVirtualTimeTaskStarvationCount: starvationCount}
	if policy != emulation.VirtualTimePolicyAdvance {
		params.Budget = new(float64(max(budget.Milliseconds(), 1)))
	}
	_, err := cdp.Call(ctx, t.target, emulation.SetVirtualTimePolicy, params)
	return err
}
