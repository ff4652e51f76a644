package doctor

import (
	"cmp"
	"context"

	"botscent/internal/base/suggest"
	"botscent/internal/run"
	"botscent/projectscan"
	"botscent/report"
)

func projectRow(ctx context.Context, project *projectscan.Project) Row {
	if project == nil {
		return row("project", Warn, "this folder is no project, so the adapters check is skipped").
			recommend("Run the check in the project's folder, or name it with --project.")
	}
	scan := project.Scan(ctx)
	if len(scan.BrokenManifests) > 0 {
		broken := scan.BrokenManifests[0]
		return row("project", Warn, "%s: %s is broken (%s)", project.Dir(), broken.Position(), broken.Reason).recommend("Repair " + broken.File + ".")
	}
	history := "no commit to compare with"
	if scan.Head != "" {
		history = "at commit " + scan.Head[:12]
	}
	starts := "--dev would find nothing to run"
	if dev, err := run.FindDevCommand(&scan, project.Dir(), ""); err == nil {
		starts = "--dev would run " + dev.String()
	}
	return row("project", OK, "%s: %s; %s of Botscent; %s; %s", project.Dir(),
		cmp.Or(suggest.Join(scan.Frameworks), "no known framework"), report.Plural(len(scan.Imports), "import"), history, starts)
}
