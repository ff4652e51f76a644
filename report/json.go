package report

import (
	"encoding/json"
	"io"
	"time"
)

// The types below are the stable JSON interface; docs/schema.json describes them.

type resultJSON struct {
	Name    string      `json:"name,omitempty"`
	Version string      `json:"check"`
	URL     string      `json:"url"`
	Verdict Verdict     `json:"verdict,omitempty"`
	RanAt   string      `json:"ran_at"`
	Head    string      `json:"head,omitempty"`
	Checks  []checkJSON `json:"checks"`
	Summary summaryJSON `json:"summary"`
	Fixes   []fixJSON   `json:"fixes"`
	Report  string      `json:"report,omitempty"`
	Exit    ExitCode    `json:"exit"`
}

type checkJSON struct {
	ID       ID      `json:"id"`
	Outcome  Outcome `json:"outcome"`
	Code     Code    `json:"code,omitempty"`
	Observed string  `json:"observed"`
	Detail   string  `json:"detail,omitempty"`
	Cause    string  `json:"cause,omitempty"`
	Fix      string  `json:"fix,omitempty"`
}

type summaryJSON struct {
	Total    int     `json:"total"`
	Pass     int     `json:"pass"`
	Fail     int     `json:"fail"`
	Unknown  int     `json:"unknown"`
	Skipped  int     `json:"skipped"`
	Duration float64 `json:"duration_s"`
}

type fixJSON struct {
	ID   ID     `json:"id"`
	Code Code   `json:"code"`
	Fix  string `json:"fix"`
}

type sweepJSON struct {
	Version string           `json:"check"`
	RanAt   string           `json:"ran_at"`
	Sites   []resultJSON     `json:"sites"`
	Summary sweepSummaryJSON `json:"summary"`
	Exit    ExitCode         `json:"exit"`
}

type sweepSummaryJSON struct {
	Total      int     `json:"total"`
	Installed  int     `json:"installed"`
	Broken     int     `json:"broken"`
	Unverified int     `json:"unverified"`
	NotGraded  int     `json:"not_graded"`
	Duration   float64 `json:"duration_s"`
}

// WriteJSON writes the result as one object, with the report block as a field if asked.
func (r Result) WriteJSON(w io.Writer, withBlock bool) error {
	object := r.object()
	if withBlock {
		object.Report = r.Block()
	}
	return JSONEncoder(w).Encode(object)
}

func (r Result) object() resultJSON {
	object := resultJSON{
		Version: r.Version, URL: r.URL, Verdict: r.Verdict, RanAt: timestamp(r.RanAt), Head: r.Head, Exit: r.Exit,
		Checks: []checkJSON{}, Fixes: []fixJSON{},
		Summary: summaryJSON{len(r.Checks), r.Count(Pass), r.Count(Fail), r.Count(Unknown), r.Count(Skipped), Seconds(r.Duration)},
	}
	for _, c := range r.Checks {
		object.Checks = append(object.Checks, checkJSON{c.ID, c.Outcome, c.Code, c.Observed, c.Detail, c.Cause, c.wholeFix()})
	}
	for _, c := range r.Problems() {
		object.Fixes = append(object.Fixes, fixJSON{c.ID, c.Code, c.wholeFix()})
	}
	return object
}

// WriteJSON writes the sweep as one object.
func (s Sweep) WriteJSON(w io.Writer) error {
	object := sweepJSON{
		Version: s.Version, RanAt: timestamp(s.RanAt), Sites: make([]resultJSON, len(s.Sites)), Exit: s.Exit,
		Summary: sweepSummaryJSON{len(s.Sites), s.Count(Installed), s.Count(Broken), s.Count(Unverified), s.Count(NotGraded), Seconds(s.Duration)},
	}
	for i, site := range s.Sites {
		object.Sites[i] = site.object()
		object.Sites[i].Name = site.Name
	}
	return JSONEncoder(w).Encode(object)
}

// JSONEncoder returns an encoder whose output people can read too.
func JSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder
}

// Seconds gives a duration as outputs do, to the millisecond.
func Seconds(duration time.Duration) float64 { return float64(duration.Milliseconds()) / 1000 }

func timestamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }
