// Package doctor says whether this machine can run a check. It changes nothing. Examine
// gathers rows from browser.go, machine.go, project.go and sweep.go, and output.go prints them.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"botscent/browser"
	"botscent/internal/base/redact"
	"botscent/projectscan"
)

// maxText is the length, in characters, to which a row's text is cut.
const maxText = 600

// Machine is what to examine.
type Machine struct {
	Getenv    func(string) string
	Browser   browser.Found
	NoSandbox bool
	Timeout   time.Duration
	// Project and SiteList are nil when there is none.
	Project  *projectscan.Project
	SiteList *SiteList
}

// Status is how a row turned out.
type Status string

// The statuses. A warning means that a check runs with less; an error, that it does not run as it should.
const (
	OK    Status = "ok"
	Warn  Status = "warn"
	Error Status = "error"
)

// RowID is the stable name of a row.
type RowID string

// Row is one finding.
type Row struct {
	ID             RowID  `json:"id"`
	Status         Status `json:"status"`
	Evidence       string `json:"evidence"`
	Recommendation string `json:"-"`
}

func row(id RowID, status Status, format string, args ...any) Row {
	return Row{ID: id, Status: status, Evidence: fmt.Sprintf(format, args...)}
}

func (r Row) recommend(step string) Row {
	r.Recommendation = step
	return r
}

// Findings are the rows of one examination, cleaned for printing.
type Findings struct {
	Rows     []Row
	Duration time.Duration
}

// Examine looks at each thing that a check or a sweep depends on.
func Examine(ctx context.Context, machine Machine) Findings {
	began := time.Now()
	rows := slices.Concat(
		browserRows(ctx, machine),
		[]Row{tempRow(), gitRow(ctx), projectRow(ctx, machine.Project), proxyRow(machine.Getenv)},
		sweepRows(ctx, machine),
	)
	for i := range rows {
		rows[i].Evidence, rows[i].Recommendation = redact.Clean(rows[i].Evidence, maxText), redact.Clean(rows[i].Recommendation, maxText)
	}
	return Findings{rows, time.Since(began)}
}

// Count returns how many rows have this status.
func (f Findings) Count(status Status) int {
	return len(slices.DeleteFunc(slices.Clone(f.Rows), func(r Row) bool { return r.Status != status }))
}

// recommendations has the steps for errors first, and none twice.
func (f Findings) recommendations() []string {
	steps := []string{}
	for _, status := range []Status{Error, Warn} {
		for _, row := range f.Rows {
			if row.Status == status && row.Recommendation != "" && !slices.Contains(steps, row.Recommendation) {
				steps = append(steps, row.Recommendation)
			}
		}
	}
	return steps
}
