package report

import "time"

// Remedy is an edit to the project that removes the cause of a finding.
type Remedy struct {
	Title string `json:"title"`
	// Destructive means that it replaces or removes something, and needs consent.
	Destructive bool     `json:"destructive"`
	Files       []string `json:"files"`
	// Plan is for the run that found the problem: no document holds it.
	Plan RemedyPlan `json:"-"`
}

// RemedyPlan is the catalog's steps that a remedy was made from.
type RemedyPlan interface{ Remedy() *Remedy }

// RepairState is how far a remedy got.
type RepairState string

// The states.
const (
	// Planned is the state under --dry.
	Planned RepairState = "planned"
	// NeedsYes means destructive, and no consent.
	NeedsYes RepairState = "needs-yes"
	// Refused means that it could not be made safely.
	Refused RepairState = "refused"
	// Applied means written, and the site does not show it yet.
	Applied RepairState = "applied"
	// Fixed means written, and the second check no longer has the problem.
	Fixed RepairState = "fixed"
	// Undone is the state of a ledger's row after botscent undo.
	Undone RepairState = "undone"
)

// Repair is what --fix did about one problem.
type Repair struct {
	ID   ID   `json:"id"`
	Code Code `json:"code"`
	// Observed is the problem as the first check saw it.
	Observed string `json:"observed,omitempty" clean:"400"`
	Remedy
	State RepairState `json:"state"`
	// Restarted says that the run started the site again after the edit, and checked that.
	Restarted bool `json:"restarted,omitempty"`
	// Reason says why it was refused.
	Reason string `json:"reason,omitempty" clean:"1200"`
	// Left is how to add the half that the remedy did not, where no check of the site says it.
	Left Advice `json:"left,omitzero"`
	// Diff is a patch that git apply takes. It is the user's source code, so only stdout under --fix gets it.
	Diff Patch `json:"diff,omitempty" clean:"drop"`
}

// Answers reports whether a finding only waits for this repair to be written, or to reach the site.
func (r Repair) Answers(finding Finding) bool {
	return r.State != Refused && r.State != Fixed && (r.Code == finding.Code || finding.Remedy != nil || r.Code == ProxyReplaced && finding.Code == GuardOpen)
}

// AwaitsDeploy reports whether the repair is written, and was not seen on the site: only the scan confirms one of adapters.
func (r Repair) AwaitsDeploy() bool {
	return r.State == Applied || r.State == Fixed && r.ID == Adapters
}

// LedgerRow is one remedy that was written.
type LedgerRow struct {
	Time    time.Time     `json:"time"`
	Version string        `json:"version"`
	Code    Code          `json:"code"`
	Files   []ChangedFile `json:"files"`
	State   RepairState   `json:"state"`
}

// ChangedFile has the SHA-256 of a file before and after a remedy; one is empty where there was no file.
type ChangedFile struct {
	Path   string `json:"path"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}
