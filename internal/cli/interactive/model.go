// Package interactive shows a result in the terminal, as a list to move through, open, repair and run again.
// model.go has its state and starts the site's work, keys.go answers keys, and view.go draws the screen.
package interactive

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"

	"botscent/report"
	"botscent/report/words"
)

// Site is what the view shows. Its methods take their time, one at a time, and tell how far they are.
type Site interface {
	Check(ctx context.Context, deep bool, progress func(string)) report.Result
	// Remedy drafts that of a check, and writes nothing.
	Remedy(ctx context.Context, id report.ID) (report.Repair, bool)
	// Apply writes a remedy, if it is still the one that was shown, and checks again.
	Apply(ctx context.Context, shown report.Repair, progress func(string)) (report.Result, report.Repair)
}

// Terminal is where the view runs.
type Terminal struct {
	Keys    io.Reader
	Screen  io.Writer
	Environ []string
	Colour  bool
}

// Run shows the view until the user leaves or ctx ends. It returns once the site's work has stopped.
func Run(ctx context.Context, terminal Terminal, title string, site Site) error {
	working, stop := context.WithCancel(ctx)
	m := &model{ctx: working, site: site, title: title, colour: terminal.Colour, open: map[report.ID]bool{}}
	program := tea.NewProgram(m, tea.WithContext(ctx), tea.WithInput(terminal.Keys), tea.WithOutput(terminal.Screen),
		tea.WithEnvironment(terminal.Environ), tea.WithoutSignalHandler())
	m.send = program.Send
	_, err := program.Run()
	stop()
	m.work.Wait()
	if errors.Is(err, context.Canceled) { // a signal, which the caller knows of
		err = nil
	}
	return err
}

type model struct {
	ctx    context.Context
	site   Site
	send   func(tea.Msg)
	work   sync.WaitGroup
	title  string
	colour bool

	width, height int
	outcome       *report.Result
	selected      int
	open          map[report.ID]bool
	// top is the first line of the list that shows, and cardTop that of the card.
	top, cardTop int
	card         *report.Repair
	// busy is what the site is doing, or "". notice is the last thing that the user should know.
	busy, notice string
}

// update is a message from the site's work. It runs in the view's own goroutine, so it may change the model.
type update func()

// start does the site's work beside the view, which goes on answering keys.
func (m *model) start(doing string, work func() update) {
	if m.busy == "" {
		m.busy, m.notice = doing, ""
		m.work.Go(func() { m.send(work()) })
	}
}

func (m *model) progress(stage string) {
	m.send(update(func() {
		if m.busy != "" && stage != "" {
			m.busy = stage
		}
	}))
}

func (m *model) check(deep bool) {
	m.start("checking", func() update {
		result := m.site.Check(m.ctx, deep, m.progress)
		return func() { m.show(result) }
	})
}

func (m *model) draft(id report.ID) {
	m.start("drafting the remedy", func() update {
		repair, found := m.site.Remedy(m.ctx, id)
		return func() {
			if m.busy, m.notice = "", "This check has no remedy. Press Enter for its fix."; found {
				m.card, m.cardTop, m.notice = &repair, 0, ""
			}
		}
	})
}

func (m *model) apply(shown report.Repair) {
	m.start("applying the remedy", func() update {
		result, repair := m.site.Apply(m.ctx, shown, m.progress)
		return func() {
			m.show(result)
			m.notice = string(repair.State) + ": " + words.RepairState(repair)
		}
	})
}

func (m *model) Init() tea.Cmd {
	m.check(false)
	return nil
}

func (m *model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = message.Width, message.Height
		m.reveal()
	case update:
		message()
	case tea.MouseWheelMsg:
		return m, m.press(map[tea.MouseButton]string{tea.MouseWheelUp: "up", tea.MouseWheelDown: "down"}[message.Button])
	case tea.KeyPressMsg:
		return m, m.press(message.String())
	}
	return m, nil
}

// show selects the worst row of the first result, and keeps the user's place after that.
func (m *model) show(outcome report.Result) {
	if problems := outcome.ProblemChecks(); m.outcome == nil && len(problems) > 0 && problems[0].NeedsAction() {
		m.selected = slices.IndexFunc(outcome.Checks, func(check report.Check) bool { return check.ID == problems[0].ID })
	}
	m.outcome, m.busy = &outcome, ""
	m.selected = max(min(m.selected, len(outcome.Checks)-1), 0)
	m.reveal()
}
