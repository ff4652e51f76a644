package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"botscent/internal/base/testkit"
)

var (
	yamlBlock   = regexp.MustCompile("(?ms)^```ya?ml\n(.*?)^```$")
	workflowKey = regexp.MustCompile(`(?m)^jobs:`)
	gitLabKey   = regexp.MustCompile(`(?m)^  script:`)
	localAction = regexp.MustCompile(`uses: \./(\S+)`)
)

// documentedYAML returns each YAML block of the docs that has the key, by a file name that says where it is.
func documentedYAML(t *testing.T, key *regexp.Regexp) map[string]string {
	blocks := map[string]string{}
	for _, page := range slices.Concat([]string{"README.md"}, docPages(t)) {
		for i, block := range yamlBlock.FindAllStringSubmatch(testkit.Read(t, "..", page), -1) {
			if key.MatchString(block[1]) {
				blocks[fmt.Sprintf("%s-block-%d.yml", strings.ReplaceAll(page, "/", "-"), i+1)] = block[1]
			}
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("no YAML block of the docs matches %s", key)
	}
	return blocks
}

func docPages(t *testing.T) []string {
	pages, err := doublestar.Glob(os.DirFS(".."), "docs/**/*.md")
	testkit.Must(t, err)
	return pages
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
	actionlint(t, documentedYAML(t, workflowKey)).want(t, 0, "", "")
}

// actionlint is silent about an action that it cannot find, so a pass alone proves too little.
func TestActionlintReadsTheActionThroughTheDocs(t *testing.T) {
	workflows := documentedYAML(t, workflowKey)
	for name, workflow := range workflows {
		workflows[name] = strings.ReplaceAll(workflow, " expect: ", " expected: ")
	}
	actionlint(t, workflows).want(t, 1, `input "expected" is not defined in action "botscent check"`, "")
}

// Versions before these run on a Node.js that GitHub's runners are dropping.
func TestOnlyCurrentActionsAreUsed(t *testing.T) {
	const usual = 7
	others := map[string]int{"cache": 5}
	files := documentedYAML(t, workflowKey)
	files["action.yml"] = testkit.Read(t, "../action.yml")
	for name, text := range files {
		for _, use := range regexp.MustCompile(`uses: actions/([a-z-]+)[a-z/-]*@v(\d+)`).FindAllStringSubmatch(text, -1) {
			current := cmp.Or(others[use[1]], usual)
			if major, _ := strconv.Atoi(use[2]); major < current {
				t.Errorf("%s has %q, and v%d is current", name, use[0], current)
			}
		}
	}
}

// GitLab refuses a pipeline that needs a job or a stage which it lacks, and skips one whose only jobs are in .pre or .post.
func TestGitLabPipelinesRunByThemselves(t *testing.T) {
	for name, text := range documentedYAML(t, gitLabKey) {
		var jobs map[string]struct {
			Stage string
			Needs []string
		}
		testkit.Must(t, yaml.Unmarshal([]byte(text), &jobs))
		for id, job := range jobs {
			if !slices.Contains([]string{"", "build", "test", "deploy"}, job.Stage) {
				t.Errorf("%s: %s is in the stage %s", name, id, job.Stage)
			}
			for _, needed := range job.Needs {
				if _, defined := jobs[needed]; !defined {
					t.Errorf("%s: %s needs %s", name, id, needed)
				}
			}
		}
	}
}
