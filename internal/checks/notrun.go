package checks

import "botscent/report"

var (
	secretMissing = doubt(report.Reachable, "variable-unusable", checkCutShort,
		"A header for this site comes from an environment variable that holds no usable value, so the site was not requested.",
		"Set the variable where the sweep runs.")
	projectMissing = doubt(report.Reachable, "project-missing", checkCutShort,
		"The list names a project folder for this site that cannot be opened, so the site was not requested.",
		"Check the project out where the sweep runs, or correct the site's project and base.")
)

// VariableUnusable gives the checks of a site that was not requested because a variable has no usable value.
func VariableUnusable(variable, state string) []report.Check {
	return notRun(secretMissing.fixedBy("Set %s where the sweep runs.", variable).seen("the variable %s %s", variable, state))
}

// ProjectMissing gives the checks of a site that was not requested because its project does not open.
func ProjectMissing(reason string) []report.Check {
	return notRun(projectMissing.seen("%s", reason))
}

func notRun(why report.Finding) []report.Check {
	var all []report.Check
	for _, id := range report.IDs() {
		line := skipped("the site was not requested", "")
		if id == report.Reachable {
			line = why
		}
		line.Untested = id != report.Reachable
		all = append(all, report.NewCheck(id, line))
	}
	return all
}

// NotOpened is the line of a browser's check for a page whose kind Chrome did not get to.
func NotOpened(id report.ID) report.Check {
	return report.NewCheck(id, leftOut("Chrome opened no page of this kind, for a reason that the crawl's notes give", ""))
}
