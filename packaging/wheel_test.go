package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli"
)

func hostWheel(t *testing.T) string {
	return "botscent_check-" + cli.Version + "-py3-none-" + hostTarget(t).wheelTags + ".whl"
}

// environment is a fresh virtual environment.
type environment string

func newEnvironment(t *testing.T) environment {
	dir := t.TempDir()
	create := program(t, dir, "python3", "-m", "venv", dir)
	create.Env = os.Environ() // a version manager's shim needs its settings
	finish(t, create).want(t, 0, "", "")
	return environment(dir)
}

func (e environment) command(name string) string { return filepath.Join(string(e), "bin", name) }

// python runs with this machine's settings, which say where pip finds packages.
func (e environment) python(t *testing.T, args ...string) ending {
	command := program(t, string(e), e.command("python"), args...)
	command.Env = append(os.Environ(), "PIP_DISABLE_PIP_VERSION_CHECK=1")
	return finish(t, command)
}

func TestWheelInstallsAWorkingCommand(t *testing.T) {
	env := newEnvironment(t)
	env.python(t, "-m", "pip", "install", "--no-index", released(t, hostWheel(t))).want(t, 0, "botscent-check-"+cli.Version, "")
	testInstalledCommand(t, env.command("botscent"))
}

// pip checks neither the hashes in RECORD nor the tags in WHEEL, and other installers do.
func TestWheelDescribesItself(t *testing.T) {
	const verify = `import base64, csv, email, hashlib, sys, zipfile
wheel = zipfile.ZipFile(sys.argv[1])
info = lambda name: wheel.read(next(n for n in wheel.namelist() if n.endswith(".dist-info/" + name))).decode()
digest = lambda data: "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
row = lambda name: [name, "", ""] if name.endswith("/RECORD") else [name, digest(wheel.read(name)), str(len(wheel.read(name)))]
assert list(csv.reader(info("RECORD").splitlines())) == [row(name) for name in wheel.namelist()]
print(wheel.namelist()[0], *email.message_from_string(info("WHEEL")).get_all("Tag"))
`
	scripts := "botscent_check-" + cli.Version + ".data/scripts/"
	for name, want := range map[string]string{
		"linux/arm64":   "botscent py3-none-manylinux2014_aarch64 py3-none-manylinux_2_17_aarch64 py3-none-musllinux_1_1_aarch64\n",
		"darwin/amd64":  "botscent py3-none-macosx_12_0_x86_64\n",
		"windows/amd64": "botscent.exe py3-none-win_amd64\n",
	} {
		platform, err := findTarget(name)
		testkit.Must(t, err)
		wheel, err := platformWheel(platform, []byte("the binary"), []byte("the licences"))
		testkit.Must(t, err)
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, wheel.name), string(wheel.content))
		command := program(t, dir, "python3", "-c", verify, wheel.name)
		command.Env = os.Environ()
		finish(t, command).want(t, 0, scripts+want, "")
		if tag := want[strings.LastIndex(want, "-")+1 : len(want)-1]; !strings.HasSuffix(wheel.name, tag+".whl") {
			t.Errorf("%s does not end in the tag %s", wheel.name, tag)
		}
	}
}
