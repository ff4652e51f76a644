//go:build apps

package main

import "testing"

func TestPnpmInstallsBesideTheProjectsOwnDependencies(t *testing.T) {
	testDocumentedInstall(t, "pnpm", "add", "--save-dev")
}
