package words

import (
	"strings"

	"botscent/report"
)

// RepairState says what a repair's state means for the user.
func RepairState(r report.Repair) string {
	text := r.Title + " (" + strings.Join(r.Files, ", ") + ")"
	switch r.State {
	case report.Refused:
		return text + ": " + r.Reason + ". Follow the fix of " + string(r.ID) + " by hand."
	case report.NeedsYes:
		return text + ": it replaces or removes something, so add --yes."
	case report.Applied:
		return text + ": written, and the site does not show it yet. Rebuild or deploy, and check again."
	case report.Planned:
		return text + ": nothing was written."
	case report.Fixed:
		return text + whereFixed(r)
	default:
		return text
	}
}

// whereFixed keeps a repair that only the scan confirmed from being taken for one that visitors have.
func whereFixed(r report.Repair) string {
	const inProject = ": in the project. A built site has it once you rebuild or deploy"
	switch {
	case r.Code == report.ProxyReplaced:
		return inProject + ", and lacks the old code until then. --guarded PATH tries a guard on the site."
	case r.ID == report.Adapters && !r.Restarted:
		return inProject + "."
	default:
		return ""
	}
}
