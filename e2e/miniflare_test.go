//go:build apps

package e2e

import "testing"

func TestWorkerUnderMiniflare(t *testing.T) {
	a := newApp(t, "worker", nil, []string{"node", "serve.js"})
	a.check(a.deploy()).want(1, "adapters=no-import", "page-script=page-half-absent")
	a.run("check", "--fix", "--install", "--json").want(0, "adapters=pass")

	site := a.deploy()
	// The handler of this page needs its `this`, which the wrap does not pass on.
	a.check(site+"hello", "--no-browser", "--require", "server-half,entry,no-store").want(0)
	a.check(site).want(0, "server-half=no-entry-static-assets", "page-script=pass").shows("run_worker_first")

	const before, first = `"public" }`, `"public", "run_worker_first": true }`
	a.replace("wrangler.json", before, first)
	a.run("check", "--dev", "--json", "--require", "server-half,no-store,page-script,transport,script,adapters").want(0).shows("npm run start")
	a.replace("wrangler.json", first, before)
	a.undoToBare()
}
