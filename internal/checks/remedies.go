package checks

import (
	"slices"

	"botscent/report"
)

// Remedy is a check's finding that has a remedy.
type Remedy struct {
	ID      report.ID
	Finding report.Finding
}

// Remedies returns what --fix can do about the selected checks. The project's own problems come
// first, since mending one often mends what the site showed.
func Remedies(o Observations, selection Selection) (remedies []Remedy) {
	f, ids := derive(o), selection.IDs()
	slices.Reverse(ids)
	for _, id := range ids {
		for _, finding := range selection.weigh(id, rules[id].decide(f)).Findings {
			if finding.Remedy != nil && !finding.Accepted {
				remedies = append(remedies, Remedy{id, finding})
			}
		}
	}
	return remedies
}
