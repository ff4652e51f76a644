package interactive

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"botscent/report"
	"botscent/report/text"
	"botscent/report/words"
)

const (
	listLegend = "↑↓ move  Enter open  ← close  f remedy  r run again  d deep  q leave"
	cardLegend = "y apply  n close  ↑↓ scroll"
	// roomy is the height from which the legend and the empty lines fit.
	roomy = 12
	// maxChanges leaves the list its room; the text after leaving has them all.
	maxChanges = 2
)

func (m *model) style() text.Style { return text.Style{Width: m.width, Colour: m.colour} }

func linesOf(shown string) []string { return strings.Split(strings.TrimSuffix(shown, "\n"), "\n") }

func (m *model) head() []string {
	page := &text.Page{Style: m.style()}
	page.Row(ansi.Truncate(m.title, m.width, "…"), text.Bold)
	if m.outcome != nil {
		counts, changes := m.outcome.Summary, words.Changes(m.outcome.Changes, words.Change)
		page.Row(words.Conclusion(*m.outcome), text.InkOf(m.outcome.Exit))
		page.Row(fmt.Sprintf("%d pass, %d fail, %d unknown, %d skipped", counts.Pass, counts.Fail, counts.Unknown, counts.Skipped), text.Faint)
		for _, change := range changes[:min(len(changes), maxChanges)] {
			page.Row(ansi.Truncate("changed: "+change, m.width, "…"), text.Faint)
		}
	}
	if m.height >= roomy {
		page.Blank()
	}
	lines := linesOf(page.String())
	return lines[:min(len(lines), max(m.height/2, 1))]
}

func (m *model) foot() []string {
	page, legend := &text.Page{Style: m.style()}, listLegend
	switch {
	case m.busy != "":
		page.Row(ansi.Truncate(m.busy+"...", m.width, "…"), text.Yellow)
	case m.card != nil && m.card.State == report.Refused:
		legend = "n close  ↑↓ scroll"
		page.Blank()
	case m.card != nil:
		legend = cardLegend
		page.Row(text.Question(*m.card), text.Yellow)
	default:
		page.Row(m.notice, text.Bold)
	}
	if m.height >= roomy && ansi.StringWidth(legend) <= m.width {
		page.Row(legend, text.Faint)
	}
	return linesOf(page.String())
}

// room is the number of lines between the head and the foot.
func (m *model) room() int { return max(m.height-len(m.head())-len(m.foot()), 1) }

// list returns every line, and where each row starts. One more start marks the end.
func (m *model) list() (lines []string, starts []int) {
	for i, check := range m.outcome.Checks {
		starts = append(starts, len(lines))
		lines = append(lines, ansi.Truncate(text.CheckRow(check, m.colour, i == m.selected), m.width, "…"))
		if m.open[check.ID] {
			lines = append(lines, linesOf(text.CheckDetails(check, *m.outcome, m.style()))...)
		}
	}
	return lines, append(starts, len(lines))
}

// cardLines wraps a long line of the diff, since consent is to all of it.
func (m *model) cardLines() []string {
	return linesOf(ansi.Hardwrap(strings.ReplaceAll(text.Card(*m.card, m.style()), "\t", "    "), m.width, true))
}

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}
	if m.width == 0 {
		return view
	}
	var body []string
	switch {
	case m.card != nil:
		body = m.cardLines()
		body = body[within(m.cardTop, len(body)):]
	case m.outcome != nil:
		body, _ = m.list()
		body = body[within(m.top, len(body)):]
	}
	body = append(body, make([]string, m.room())...)[:m.room()]
	lines := slices.Concat(m.head(), body, m.foot())
	view.Content = strings.Join(lines[:min(len(lines), m.height)], "\n")
	return view
}
