package doctor

import (
	"fmt"
	"io"

	"botscent/report"
	"botscent/report/text"
)

type findingsJSON struct {
	Checks          []Row       `json:"checks"`
	Summary         summaryJSON `json:"summary"`
	Recommendations []string    `json:"recommendations"`
}

type summaryJSON struct {
	Total    int            `json:"total"`
	OK       int            `json:"ok"`
	Warnings int            `json:"warnings"`
	Errors   int            `json:"errors"`
	Duration report.Seconds `json:"duration_s"`
}

// WriteJSON writes the findings as one object.
func (f Findings) WriteJSON(w io.Writer) error {
	return report.WriteJSON(w, findingsJSON{
		Checks:          f.Rows,
		Summary:         summaryJSON{len(f.Rows), f.Count(OK), f.Count(Warn), f.Count(Error), report.InSeconds(f.Duration)},
		Recommendations: f.recommendations(),
	})
}

// Text returns the findings for a person.
func (f Findings) Text(style text.Style) string {
	page := &text.Page{Style: style}
	inks := map[Status]text.Ink{OK: text.Green, Warn: text.Yellow, Error: text.Red}
	idWidth := 0
	for _, row := range f.Rows {
		idWidth = max(idWidth, len(row.ID)+2)
	}
	margin := text.Cell{Width: 2}
	for _, row := range f.Rows {
		status := text.Cell{Text: string(row.Status), Width: len("error  "), Ink: inks[row.Status]}
		page.Row(row.Evidence, text.Plain, margin, status, text.Cell{Text: string(row.ID), Width: idWidth})
		if row.Recommendation != "" {
			page.Row(row.Recommendation, text.Plain, margin, text.Cell{Width: status.Width}, text.Cell{Text: "fix:", Width: idWidth, Ink: text.Faint})
		}
	}
	page.Blank()
	counts := fmt.Sprintf("%s, %s.", report.Plural(f.Count(Error), "error"), report.Plural(f.Count(Warn), "warning"))
	if f.Count(Error) > 0 {
		page.Row("This machine is not ready: "+counts, text.Red)
	} else {
		page.Row("This machine can run a check: "+counts, text.Green)
	}
	return page.String()
}
