package doctor

import (
	"fmt"
	"io"

	"botscent/report"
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
func (f Findings) Text(style report.Style) string {
	page := &report.Page{Style: style}
	inks := map[Status]report.Ink{OK: report.Green, Warn: report.Yellow, Error: report.Red}
	idWidth := 0
	for _, row := range f.Rows {
		idWidth = max(idWidth, len(row.ID)+2)
	}
	margin := report.Cell{Width: 2}
	for _, row := range f.Rows {
		status := report.Cell{Text: string(row.Status), Width: len("error  "), Ink: inks[row.Status]}
		page.Row(row.Evidence, report.Plain, margin, status, report.Cell{Text: string(row.ID), Width: idWidth})
		if row.Recommendation != "" {
			page.Row(row.Recommendation, report.Plain, margin, report.Cell{Width: status.Width}, report.Cell{Text: "fix:", Width: idWidth, Ink: report.Faint})
		}
	}
	page.Blank()
	counts := fmt.Sprintf("%s, %s.", report.Plural(f.Count(Error), "error"), report.Plural(f.Count(Warn), "warning"))
	if f.Count(Error) > 0 {
		page.Row("This machine is not ready: "+counts, report.Red)
	} else {
		page.Row("This machine can run a check: "+counts, report.Green)
	}
	return page.String()
}
