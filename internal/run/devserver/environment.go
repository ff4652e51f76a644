package devserver

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// folderVariable names a start's temporary folder. Since no other start has that folder, it also marks the processes.
const folderVariable = "BOTSCENT_SERVER_FOLDER"

//go:embed sitecustomize.py
var sitecustomize []byte

// prepareEnvironment asks both libraries to log their verdicts, with no file in the project.
func prepareEnvironment(environ []string, folder string) ([]string, error) {
	pythonPath := folder
	for _, pair := range environ {
		// An empty element would mean the current folder.
		if theirs, found := strings.CutPrefix(pair, "PYTHONPATH="); found && theirs != "" {
			pythonPath = folder + string(os.PathListSeparator) + theirs
		}
	}
	// Of two values, os/exec passes on the later.
	environ = append(slices.Clone(environ),
		folderVariable+"="+folder,
		"BOTSCENT_DEBUG=1",
		"PYTHONPATH="+pythonPath,
		"PYTHONUNBUFFERED=1",        // into a pipe, Python would print its address only at its end
		"PYTHONDONTWRITEBYTECODE=1", // no __pycache__ in the project
		"BROWSER=none",              // for a script such as vite --open
	)
	return environ, os.WriteFile(filepath.Join(folder, "sitecustomize.py"), sitecustomize, 0o600)
}
