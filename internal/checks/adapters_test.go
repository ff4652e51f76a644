package checks

import (
	"botscent/projectscan"
	"botscent/report"
)

func adaptersCases() []ruleCase {
	return []ruleCase{
		{"outside a project", report.Adapters, healthy(), report.Skipped, "", "--project"},
		{"no import", report.Adapters, healthy(project(projectscan.Result{})), report.Fail, "no-import", "does not import"},
	}
}
