package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"botscent/projectscan"
	"botscent/report"
	"botscent/report/actions"
)

// tellActions adds annotations and a step summary when the command runs in GitHub Actions.
func tellActions(system System, result report.Result, project *projectscan.Project) {
	if system.Getenv("GITHUB_ACTIONS") != "true" {
		return
	}
	fmt.Fprint(system.Stderr, actions.Annotations(result, projectPath(system, project)))
	if path := system.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := appendTo(path, actions.StepSummary(result)); err != nil {
			system.say("warning: the step summary was not written: check GITHUB_STEP_SUMMARY: %v", err)
		}
	}
}

// projectPath leads to the project from its repository, from which Actions counts paths. Without
// one, the workspace stands for it.
func projectPath(system System, project *projectscan.Project) string {
	if project == nil {
		return ""
	}
	path, err := filepath.Rel(resolved(cmp.Or(project.Repository(), system.Getenv("GITHUB_WORKSPACE"), ".")), resolved(project.Dir()))
	if err != nil || !filepath.IsLocal(path) {
		return ""
	}
	return filepath.ToSlash(path)
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
