//go:build apps

package e2e

import "testing"

func TestReactRouter(t *testing.T) {
	bare := newApp(t, "react-router", nil, []string{"node", "server.js"})
	t.Run("from bare to proved with --dev, and back", func(t *testing.T) {
		a := bare.in(t)
		a.prove("--dev", "--fix", "--install").shows("npm run dev")
		a.undoToBare()
	})
	t.Run("from bare to proved with a build, and back", func(t *testing.T) {
		a := bare.in(t)
		a.must("rm", "-r", "node_modules/botscent")
		a.prove("--start", "npm run build && npm start", "--fix", "--install")
		a.undoToBare()
	})
	t.Run("a cold Vite server that another has started", func(t *testing.T) {
		a := bare.in(t)
		a.run("check", "--fix", "--install", "--json").want(0, "adapters=pass")
		a.must("rm", "-r", "node_modules/.vite")
		a.check(a.deploy()).want(0, "server-half=no-entry-transport-off", "page-script=pass")
	})
}
