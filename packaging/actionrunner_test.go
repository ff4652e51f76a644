package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"

	"botscent/internal/base/testkit"

	"go.yaml.in/yaml/v4"
)

// This file does for action.yml's shell steps what GitHub's runner does.

type actionFile struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []actionStep }
}

type actionStep struct {
	ID, Run string
	Env     map[string]string
}

// inputs is a workflow's "with".
type inputs map[string]string

func loadAction(t *testing.T) actionFile {
	t.Helper()
	var action actionFile
	testkit.Must(t, yaml.Unmarshal([]byte(testkit.Read(t, "../action.yml")), &action))
	return action
}

// job is one use of the action, in an empty workspace.
type job struct {
	action                      actionFile
	workspace, outputs, summary string
}

var (
	buildActionOnce sync.Once
	actionBuild     ending
)

// newJob runs the build step for the first job only, since the jobs share their RUNNER_TEMP.
func newJob(t *testing.T) job {
	t.Helper()
	files := t.TempDir()
	created := job{loadAction(t), t.TempDir(), filepath.Join(files, "outputs"), filepath.Join(files, "summary")}
	buildActionOnce.Do(func() {
		step := created.step(t, "build", nil)
		// Without a time limit, since Go's cache may be empty; with the GOOS of a job that cross-compiles.
		build := exec.Command(step.Path, step.Args[1:]...)
		build.Dir, build.Env = step.Dir, slices.Concat(os.Environ(), created.runnerEnv(t), []string{"GOOS=js", "GOARCH=wasm"})
		actionBuild = finish(t, build)
	})
	actionBuild.want(t, 0, "", "")
	return created
}

func (j job) runnerEnv(t *testing.T) []string {
	checkout, err := filepath.Abs("..")
	testkit.Must(t, err)
	return []string{
		"GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH=" + checkout, "GITHUB_WORKSPACE=" + j.workspace,
		"GITHUB_OUTPUT=" + j.outputs, "GITHUB_STEP_SUMMARY=" + j.summary, "RUNNER_TEMP=" + filepath.Join(scratch, "runner"),
	}
}

var inputExpression = regexp.MustCompile(`^\$\{\{ inputs\.([a-z-]+) \}\}$`)

func (j job) step(t *testing.T, id string, with inputs) *exec.Cmd {
	t.Helper()
	index := slices.IndexFunc(j.action.Runs.Steps, func(step actionStep) bool { return step.ID == id })
	if index < 0 {
		t.Fatalf("action.yml has no step %s", id)
	}
	step, script := j.action.Runs.Steps[index], filepath.Join(t.TempDir(), "step.sh")
	writeFile(t, script, step.Run)
	command := program(t, j.workspace, "bash", "--noprofile", "--norc", "-eo", "pipefail", script)
	command.Env = append(command.Env, j.runnerEnv(t)...)
	for variable, expression := range step.Env {
		name := inputExpression.ReplaceAllString(expression, "$1")
		declared, ok := j.action.Inputs[name]
		if !ok {
			t.Fatalf("%s is %s, which is not a declared input", variable, expression)
		}
		value, given := with[name]
		if !given {
			value = declared.Default
		}
		command.Env = append(command.Env, variable+"="+value)
	}
	return command
}

var outputExpression = regexp.MustCompile(`^\$\{\{ steps\.check\.outputs\.([a-z-]+) \}\}$`)

func (j job) output(t *testing.T, name string) string {
	t.Helper()
	key := outputExpression.ReplaceAllString(j.action.Outputs[name].Value, "$1")
	line := regexp.MustCompile("(?m)^" + regexp.QuoteMeta(key) + "=(.*)$").FindStringSubmatch(testkit.Read(t, j.outputs))
	if line == nil {
		t.Fatalf("the check step did not set the output %s", name)
	}
	return line[1]
}
