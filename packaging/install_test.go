package main

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli"
	"botscent/internal/cli/samplesite"
)

// installArchive unpacks this machine's archive in an empty folder and returns the command.
func installArchive(t *testing.T) string {
	dir := t.TempDir()
	finish(t, program(t, dir, "tar", "-xzf", released(t, hostArchive))).want(t, 0, "", "")
	return filepath.Join(dir, "botscent")
}

// npm runs npm or npx in dir, with an empty cache and a registry that fails the test when asked.
func npm(t *testing.T, dir, name string, args ...string) ending {
	registry := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("%s asked the registry for %s", name, r.URL)
		http.NotFound(w, r)
	}))
	command := program(t, dir, name, args...)
	command.Env = append(command.Env, "npm_config_registry="+registry, "npm_config_update_notifier=false")
	return finish(t, command)
}

// installTarballs installs npm tarballs in an empty project and returns its folder.
func installTarballs(t *testing.T, paths ...string) string {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "package.json"), "{}")
	npm(t, dir, "npm", append([]string{"install", "--offline", "--no-save"}, paths...)...).want(t, 0, "", "")
	return dir
}

func launcherIn(project string) string {
	return filepath.Join(project, "node_modules", ".bin", "botscent-cli")
}

func TestArchiveInstallsAWorkingCommand(t *testing.T) {
	testInstalledCommand(t, installArchive(t))
}

func TestTarballsInstallAWorkingCommand(t *testing.T) {
	project := installTarballs(t, released(t, launcherFile), released(t, hostPlatformFile(t)))
	testInstalledCommand(t, launcherIn(project))
	t.Run("npx", func(t *testing.T) {
		npm(t, project, "npx", "--offline", "botscent-cli", "check", testkit.Serve(t, leakingSite()), "--only", "person", "--json").
			want(t, 1, `"outcome": "fail"`, "")
	})
}

func testInstalledCommand(t *testing.T, installed string) {
	const awkward = `two "quoted" $words; *`
	healthy := testkit.Serve(t, samplesite.WithHeader("X-Deploy", awkward, samplesite.Healthy()))
	check := func(url string, flags ...string) []string {
		return append([]string{"check", url, "--no-browser", "--json"}, flags...)
	}
	for _, test := range []struct {
		name, stdin    string
		args           []string
		exit           int
		stdout, stderr string
	}{
		{name: "version", args: []string{"--version"}, stdout: cli.Version + "\n"},
		{name: "installed", args: check(healthy), stdout: `"verdict": "installed"`},
		{name: "broken", args: check(testkit.Serve(t, leakingSite())), exit: 1, stdout: `"verdict": "broken"`},
		{name: "unverified", args: check(testkit.Serve(t, siteWithoutBotscent())), exit: 2, stdout: `"verdict": "unverified"`},
		{name: "usage error", args: []string{"check"}, exit: 64, stderr: "needs a URL"},
		{name: "argument kept whole", args: check(healthy, "--expect", awkward), stdout: `"verdict": "installed"`},
		{name: "standard input", args: []string{"sweep", "-", "--no-browser", "--json"}, stdin: healthy, stdout: `"installed": 1`},
	} {
		t.Run(test.name, func(t *testing.T) {
			command := program(t, t.TempDir(), installed, test.args...)
			command.Stdin = strings.NewReader(test.stdin)
			finish(t, command).want(t, test.exit, test.stdout, test.stderr)
		})
	}
	for _, signal := range endingSignals {
		t.Run(signal.String(), func(t *testing.T) {
			interruptCheck(t, signal, func(url string) *exec.Cmd {
				return program(t, t.TempDir(), installed, check(url, "--timeout", "5m")...)
			}).want(t, 128+int(signal), "", "")
		})
	}
}
