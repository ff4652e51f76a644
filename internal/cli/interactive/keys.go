package interactive

import (
	tea "charm.land/bubbletea/v2"

	"botscent/report"
)

func (m *model) press(key string) tea.Cmd {
	leaves := key == "esc" || key == "q" || key == "ctrl+c"
	switch {
	case m.card != nil && (leaves || key == "n"):
		m.card = nil
	case m.card != nil:
		m.pressOnCard(key)
	case leaves:
		return tea.Quit
	case key == "r" || key == "d":
		m.check(key == "d")
	case m.outcome != nil && len(m.outcome.Checks) > 0:
		m.pressOnList(key)
	}
	return nil
}

// linesFor returns how far a key scrolls.
func (m *model) linesFor(key string) int {
	return map[string]int{"up": -1, "down": 1, "pgup": -m.room(), "pgdown": m.room()}[key]
}

func (m *model) pressOnCard(key string) {
	m.cardTop = within(m.cardTop+m.linesFor(key), len(m.cardLines())-m.room())
	if shown := *m.card; key == "y" && shown.State != report.Refused {
		m.card = nil
		m.apply(shown)
	}
}

func (m *model) pressOnList(key string) {
	id := m.outcome.Checks[m.selected].ID
	switch key {
	case "enter", "right", "left":
		m.open[id] = key == "right" || key == "enter" && !m.open[id]
		m.reveal()
	case "f":
		m.draft(id)
	default:
		m.move(m.linesFor(key))
	}
}

// move first scrolls through an open row that is taller than the screen.
func (m *model) move(by int) {
	_, starts := m.list()
	switch first, end := starts[m.selected], starts[m.selected+1]; {
	case by > 0 && end > m.top+m.room():
		m.top = min(m.top+by, end-m.room())
	case by < 0 && first < m.top:
		m.top = max(m.top+by, first)
	case by != 0:
		m.selected = within(m.selected+by, len(m.outcome.Checks)-1)
		m.reveal()
	}
}

// reveal scrolls as little as shows the selected row, or its start.
func (m *model) reveal() {
	if m.outcome == nil || len(m.outcome.Checks) == 0 {
		return
	}
	lines, starts := m.list()
	m.top = within(min(max(m.top, starts[m.selected+1]-m.room()), starts[m.selected]), len(lines)-m.room())
}

func within(value, most int) int { return max(min(value, most), 0) }
