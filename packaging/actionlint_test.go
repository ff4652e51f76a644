package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
)

var (
	yamlBlock   = regexp.MustCompile("(?ms)^```ya?ml\n(.*?)^```$")
	workflowKey = regexp.MustCompile(`(?m)^jobs:`)
	localAction = regexp.MustCompile(`uses: \./(\S+)`)
)

// documentedWorkflows returns each GitHub workflow in the docs, by a file name that says where it is.
func documentedWorkflows(t *testing.T) map[string]string {
	pages, err := filepath.Glob("../docs/*.md")
	testkit.Must(t, err)
	workflows := map[string]string{}
	for _, page := range pages {
		for i, block := range yamlBlock.FindAllStringSubmatch(testkit.Read(t, page), -1) {
			if workflowKey.MatchString(block[1]) {
				workflows[fmt.Sprintf("%s-block-%d.yml", filepath.Base(page), i+1)] = block[1]
			}
		}
	}
	return workflows
}

// actionlint lints workflows in a repository that has action.yml wherever they use a local action.
func actionlint(t *testing.T, workflows map[string]string) ending {
	repository := t.TempDir()
	testkit.Must(t, os.Mkdir(filepath.Join(repository, ".git"), 0o777))
	for name, workflow := range workflows {
		writeFile(t, filepath.Join(repository, ".github", "workflows", name), workflow)
		for _, use := range localAction.FindAllStringSubmatch(workflow, -1) {
			writeFile(t, filepath.Join(repository, use[1], "action.yml"), testkit.Read(t, "../action.yml"))
		}
	}
	return finish(t, program(t, repository, "actionlint", "-no-color"))
}

func TestActionAndDocumentedWorkflowsPassActionlint(t *testing.T) {
	actionlint(t, documentedWorkflows(t)).want(t, 0, "", "")
}

// actionlint is silent about an action that it cannot find, so a pass alone proves too little.
func TestActionlintReadsTheActionThroughTheDocs(t *testing.T) {
	workflows := documentedWorkflows(t)
	for name, workflow := range workflows {
		workflows[name] = strings.ReplaceAll(workflow, " expect: ", " expected: ")
	}
	actionlint(t, workflows).want(t, 1, `input "expected" is not defined in action "botscent check"`, "")
}
