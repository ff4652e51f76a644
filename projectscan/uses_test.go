package projectscan

import "testing"

func TestWhichFilesOfAPackageAreTests(t *testing.T) {
	for file, want := range map[string]bool{
		"web/src/__tests__/a.js": true, "web/src/__tests__/helper.py": true, "web/a.spec.ts": true, "web/conftest.py": true, "web/examples/a.js": true,
		"web/src/a.js": false, "web/app.py": false, "web/templates/base.html": false,
	} {
		if got := (Package{Dir: "web"}).IsTest(file); got != want {
			t.Errorf("%s: got %t", file, got)
		}
	}
}
