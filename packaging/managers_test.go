package main

import (
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli"
)

// registryOfOne serves one package, and fails the test when it is asked for one of ours.
func registryOfOne(t *testing.T) string {
	tarball, err := npmTarball(manifest{Name: "left-pad", Version: "1.0.0"})
	testkit.Must(t, err)
	digest := sha512.Sum512(tarball.content)
	routes := http.NewServeMux()
	routes.HandleFunc("/left-pad", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"name": "left-pad", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": {"name": "left-pad", "version": "1.0.0",
			"dist": {"tarball": "http://%s/left-pad.tgz", "integrity": "sha512-%s"}}}}`, r.Host, base64.StdEncoding.EncodeToString(digest[:]))
	})
	routes.HandleFunc("/left-pad.tgz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(tarball.content) })
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if matched, _ := filepath.Match("/"+launcherName+"*", r.URL.Path); matched {
			t.Errorf("the registry was asked for %s", r.URL)
		}
		http.NotFound(w, r)
	})
	return testkit.Serve(t, routes)
}

// testDocumentedInstall runs a line of docs/install.md in a project whose own dependency is not installed yet.
func testDocumentedInstall(t *testing.T, manager string, args ...string) {
	project := t.TempDir()
	writeFile(t, filepath.Join(project, "package.json"), `{"dependencies": {"left-pad": "1.0.0"}}`)
	writeFile(t, filepath.Join(project, ".npmrc"), "registry="+registryOfOne(t)+"\nupdate-notifier=false\n")
	finish(t, program(t, project, manager, append(args, released(t, launcherFile), released(t, hostPlatformFile(t)))...)).want(t, 0, "", "")
	finish(t, program(t, project, launcherIn(project), "--version")).want(t, 0, cli.Version, "")
}

func TestNpmInstallsBesideTheProjectsOwnDependencies(t *testing.T) {
	testDocumentedInstall(t, "npm", "install", "--no-save")
}
