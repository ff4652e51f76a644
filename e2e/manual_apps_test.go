//go:build apps

package e2e

import (
	"strings"
	"testing"
)

func TestFirstRunProvesAnInstall(t *testing.T) {
	a := newPythonApp(t, "django", "")
	var printed strings.Builder
	followSection(t, "From a bare project to a proved install", func(line string) string {
		output := a.typed(line)
		printed.WriteString(output)
		return output
	})
	// This holds also under -update, which would write down any output.
	if !strings.Contains(printed.String(), "Installed. Server half confirmed; page half confirmed.") {
		t.Errorf("the install was not proved:\n%s", &printed)
	}
}
