package history

import (
	"encoding/json"

	"botscent/report"
)

// Kept is the runs before a key's last that tested some check further than any run since, newest first.
type Kept = []report.Kept[json.RawMessage]

// Runs is what a record holds, decoded.
type Runs[Document report.Comparable] struct {
	Last Document
	Kept []report.Kept[Document]
}

// Decode reads a record's documents with report.ReadResult or report.ReadCrawl.
func Decode[Document report.Comparable](record Record, read func([]byte) (Document, error)) (runs Runs[Document], err error) {
	if runs.Last, err = read(record.Document); err != nil {
		return Runs[Document]{}, err
	}
	for _, run := range record.Kept {
		document, err := read(run.Document)
		if err != nil {
			return Runs[Document]{}, err
		}
		runs.Kept = append(runs.Kept, report.Kept[Document]{Checks: run.Checks, Document: document})
	}
	return runs, nil
}

// KeptAfter returns what to keep of these runs once a new one is the last.
func (r Runs[Document]) KeptAfter(now Document) (kept Kept) {
	for _, run := range report.StillKept(now, r.Last, r.Kept) {
		kept = append(kept, report.Kept[json.RawMessage]{Checks: run.Checks, Document: run.Document.ForStore()})
	}
	return kept
}
