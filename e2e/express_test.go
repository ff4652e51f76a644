//go:build apps

package e2e

import (
	"strings"
	"testing"

	"botscent/internal/base/testkit"
)

func TestExpress(t *testing.T) {
	bare := newApp(t, "express", nil, []string{"node", "server.js"})
	bare.dependOnLibrary()
	const everything = "server-half,page-script,transport,script,adapters"
	t.Run("the printed install", func(t *testing.T) {
		a := bare.in(t)
		a.follow(a.check(a.deploy()).want(1, "adapters=no-import", "page-script=page-half-absent").result().line("adapters").Fix)
		a.follow(a.check(a.deploy()).want(0, "server-half=no-entry-transport-off", "page-script=pass").result().line("server-half").Fix)
		a.check(a.deploy(), "--require", everything).want(0)
	})
	t.Run("--fix, and an adapter that comes too late", func(t *testing.T) {
		a := bare.in(t)
		a.check(a.deploy(), "--fix").want(0, "adapters=pass", "page-script=pass")
		a.replace("server.js", "app.use(botscent());\n", "")
		a.replace("server.js", "app.listen", "app.use(botscent({ transport: 'always' }));\napp.listen")
		a.check(a.deploy()).want(0, "server-half=no-entry-adapter-not-run", "adapters=adapter-not-run").shows("before line 5")
		lines := strings.Split(testkit.Read(t, a.dir, "server.js"), "\n")
		lines[4], lines[5] = lines[5], lines[4]
		a.write("server.js", strings.Join(lines, "\n"))
		a.check(a.deploy(), "--require", everything).want(0)
	})
}
