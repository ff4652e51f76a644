package interactive

import (
	"context"
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"botscent/report"
)

// shop has a leak without a remedy and a replaced proxy with one, which is refused if it says so.
type shop struct {
	refuses bool
	did     []string
}

func (s *shop) result(adapters report.Finding) report.Result {
	leak := report.Finding{Outcome: report.Fail, Code: report.CacheLeak, HarmsPeople: true, Observed: "a leak", Cause: strings.Repeat("long ", 200) + "end of the cause"}
	return report.Result{}.Concluded(report.WholeInstall, []report.Check{
		report.NewCheck(report.Reachable, report.Finding{Outcome: report.Pass, Observed: "200 OK"}), report.NewCheck(report.Cache, leak), report.NewCheck(report.Adapters, adapters),
	})
}

func (s *shop) Check(_ context.Context, deep bool, _ func(string)) report.Result {
	s.did = append(s.did, fmt.Sprint("check ", deep))
	return s.result(report.Finding{Outcome: report.Fail, Code: report.ProxyReplaced, Observed: "replaced"})
}

func (s *shop) Remedy(_ context.Context, id report.ID) (report.Repair, bool) {
	repair := report.Repair{ID: id, Remedy: report.Remedy{Title: "Restore it", Destructive: true}, Diff: "+withBotscent(guard)\n"}
	if s.refuses {
		repair.State = report.Refused
	}
	return repair, id == report.Adapters
}

func (s *shop) Apply(_ context.Context, shown report.Repair, _ func(string)) (report.Result, report.Repair) {
	s.did, shown.State = append(s.did, "apply"), report.Fixed
	return s.result(report.Finding{Outcome: report.Pass, Observed: "wrapped"}), shown
}

// after returns the screen once the work of each key is done, and whether the view was left.
func after(site Site, height int, keys string) (screen string, left bool) {
	m := &model{ctx: context.Background(), site: site, title: "botscent check", open: map[report.ID]bool{}}
	var sent []tea.Msg
	m.send = func(message tea.Msg) { sent = append(sent, message) }
	finish := func() {
		m.work.Wait()
		for _, message := range sent {
			m.Update(message)
		}
		sent = nil
	}
	m.Update(tea.WindowSizeMsg{Width: 80, Height: height})
	m.Init()
	finish()
	for key := range strings.FieldsSeq(keys) {
		left = m.press(key) != nil
		finish()
	}
	return m.View().Content, left
}

func TestKeys(t *testing.T) {
	for _, c := range []struct {
		keys, shows, hides, does string
		refuses, leaves          bool
	}{
		{keys: "", shows: "> fail     cache", hides: "cache-leak"},
		{keys: "up up up", shows: "> pass     reachable"},
		{keys: "pgdown", shows: "> fail     adapters"},
		{keys: "enter", shows: "cache-leak", hides: "end of the cause"},
		{keys: "enter pgdown", shows: "botscent explain cache-leak"},
		{keys: "enter enter", shows: "a leak", hides: "cache-leak"},
		{keys: "right right left", shows: "a leak", hides: "cache-leak"},
		{keys: "f", shows: "has no remedy"},
		{keys: "down y", shows: "replaced"},
		{keys: "down f", shows: "replaces or removes code"},
		{keys: "down f n", shows: "replaced", hides: "withBotscent"},
		{keys: "down f q", shows: "replaced", hides: "withBotscent"},
		{keys: "down f r", shows: "withBotscent"},
		{keys: "down f y", shows: "> pass     adapters", does: "apply"},
		{keys: "down f y", shows: "Refused", hides: "y apply", refuses: true},
		{keys: "down r d", shows: "> fail     adapters", does: "check false, check true"},
		{keys: "esc", leaves: true},
		{keys: "down f esc ctrl+c", leaves: true},
	} {
		site := &shop{refuses: c.refuses}
		screen, left := after(site, 16, c.keys)
		if did := strings.Join(site.did[1:], ", "); did != c.does || left != c.leaves || !strings.Contains(screen, c.shows) || c.hides != "" && strings.Contains(screen, c.hides) {
			t.Errorf("after %q it did %q, left: %t, and shows:\n%s", c.keys, did, left, screen)
		}
	}
}

func TestTheViewFitsAnyHeight(t *testing.T) {
	for height, hasLegend := range map[int]bool{1: false, 4: false, roomy - 1: false, roomy: true, 50: true} {
		screen, _ := after(&shop{}, height, "enter")
		if lines := strings.Count(screen, "\n") + 1; lines != height || strings.Contains(screen, "q leave") != hasLegend {
			t.Errorf("at a height of %d:\n%s", height, screen)
		}
	}
}
