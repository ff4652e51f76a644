package checks

import "botscent/report"

var noImport = fault("no-import", "No file of the project imports Botscent.", "Install the library.")

// adapters: the project uses the library.
func adapters(f facts) report.Check {
	switch {
	case f.Project == nil:
		return skipped("not in a project", "Run the check in the project's folder, or name it with --project.")
	case len(f.Project.Imports) == 0:
		return noImport.fixedBy("For the page half, %s. For the server half, %s.", f.pageInstall(), f.serverInstall()).seen("the project does not import botscent")
	default:
		return pass("%s imports %s", f.Project.Imports[0].File, f.Project.Imports[0].Entry)
	}
}
