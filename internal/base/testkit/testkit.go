// Package testkit holds the helpers that the tests of several packages share.
package testkit

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Serve runs a site on loopback until the test ends, and returns its URL, which ends in a slash.
func Serve(t testing.TB, site http.Handler) string {
	t.Helper()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections)
	return server.URL + "/"
}

// Git runs the real git in dir, apart from this machine's configuration, and returns its output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	command := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.invalid",
		"-c", "protocol.file.allow=always", "-c", "init.defaultBranch=main"}, args...)...)
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output))
}

// Files maps slash paths to their content.
type Files map[string]string

// Write puts files under dir, with their folders.
func Write(t testing.TB, dir string, files Files) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

// Read returns a file's content.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	Must(t, err)
	return string(content)
}

var update = flag.Bool("update", false, "rewrite the golden files")

// Updating reports whether the tests run with -update.
func Updating() bool { return *update }

// Golden compares got with the file at path, and shows a diff. With -update it rewrites the file.
func Golden(t testing.TB, path, got string) {
	t.Helper()
	if Updating() {
		Write(t, filepath.Dir(path), Files{filepath.Base(path): got})
	}
	if want, _ := os.ReadFile(path); got != string(want) {
		t.Errorf("%s differs; if that is meant, run the test with -update\n%s", path, udiff.Unified(path, "got", string(want), got))
	}
}

// Seed makes the properties of a package repeat; -rapid.seed chooses another seed. Call it from init.
func Seed() { _ = flag.Set("rapid.seed", "1") }
