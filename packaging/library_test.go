//go:build apps

package main

import (
	"os"
	"testing"
)

func TestWheelRunsBesideTheLibrary(t *testing.T) {
	env := newEnvironment(t)
	env.python(t, "-m", "pip", "install", "botscent==1.1.0", released(t, hostWheel(t))).want(t, 0, "", "")
	finish(t, program(t, t.TempDir(), env.command("botscent"), "demo", "--no-browser", "--json")).want(t, 0, `"verdict": "installed"`, "")

	const usesLibrary = `import botscent; print(botscent.inspect({"user-agent": "botscent-check/1"})["agent_name"])`
	env.python(t, "-c", usesLibrary).want(t, 0, "botscent-check", "")
	env.python(t, "-m", "pip", "uninstall", "--yes", wheelName).want(t, 0, "", "")
	env.python(t, "-c", usesLibrary).want(t, 0, "botscent-check", "")
	if _, err := os.Stat(env.command("botscent")); err == nil {
		t.Error("the command outlived its distribution")
	}
}
