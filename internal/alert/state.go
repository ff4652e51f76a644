package alert

import (
	"fmt"
	"strings"

	"botscent/report"
)

// State is what one destination knows from earlier runs. The zero State knows nothing.
type State struct {
	// Open has what was told and has not ended.
	Open map[Topic]Alert `json:"open,omitempty"`
	// Waiting has the events that need more runs in a row.
	Waiting map[Topic]Streak `json:"waiting,omitempty"`
	// Confirmed has, for each site, what runs have shown to work.
	Confirmed map[string]Confirmed `json:"confirmed,omitempty"`
	// Forgetful says that no store will carry Waiting to the next run, so nothing may wait.
	Forgetful bool `json:"-"`
}

// Topic is what an alert is about. One alert at most is open for each.
type Topic struct {
	// Kind is Broken, Unconfirmed or Outage.
	Kind Kind
	// Site is empty for an outage, and Check is set for Broken alone.
	Site  string
	Check report.ID
}

// TopicsOf returns all that can be told about one site.
func TopicsOf(site string) (topics []Topic) {
	for _, id := range report.IDs() {
		topics = append(topics, Topic{Broken, site, id})
	}
	return append(topics, Topic{Kind: Unconfirmed, Site: site})
}

// MarshalText lets a topic be a key in JSON.
func (t Topic) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%s/%s/%s", t.Kind, t.Check, t.Site), nil
}

// UnmarshalText reads what MarshalText wrote.
func (t *Topic) UnmarshalText(text []byte) error {
	parts := strings.SplitN(string(text), "/", 3)
	if len(parts) < 3 {
		return fmt.Errorf("%q is no topic", text)
	}
	*t = Topic{Kind: Kind(parts[0]), Check: report.ID(parts[1]), Site: parts[2]}
	return nil
}

// Alert is the problem that was told, with what a run must test to end it.
type Alert struct {
	ID   report.ID   `json:"id,omitempty"`
	Code report.Code `json:"code,omitempty"`
	// Failures is for a broken check, and Lost for a site that is unconfirmed.
	Failures []Failure   `json:"failures,omitempty"`
	Lost     []report.ID `json:"lost,omitempty"`
	// List is for an outage: digests of some names of the list that has it.
	List []string `json:"list,omitempty"`
}

// Confirmed has the parts of a site that a run has shown to work, each with the sources that this took.
type Confirmed map[report.ID][]report.Source

// Streak counts the runs in a row that called for one kind of event.
type Streak struct {
	Kind Kind `json:"event"`
	Runs int  `json:"runs"`
}
