//go:build apps

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"botscent/internal/base/testkit"
)

// libraryRegistry is an npm registry on loopback. Its one package is the stand-in for the library.
func libraryRegistry(t *testing.T) string {
	library := app{shell: newShell(t)}
	testkit.Must(t, os.CopyFS(library.dir, os.DirFS("../testdata/apps/library")))
	script := testkit.Read(t, "../internal/cli/samplesite/botscent.js")
	library.write("dist/botscent.js", script)
	library.write("dist/start.js", "export function start() {\nif (typeof window === 'undefined') return;\n"+script+"}\n")
	library.must("npm", "pack", "--offline", "--no-update-notifier")

	registry := http.NewServeMux()
	registry.HandleFunc("/botscent/-/{tarball}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(library.dir, "botscent-1.0.0-stand-in.tgz"))
	})
	registry.HandleFunc("/botscent", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"name": "botscent", "dist-tags": {"latest": "1.0.0-stand-in"}, "versions": {"1.0.0-stand-in":
			{"name": "botscent", "version": "1.0.0-stand-in", "dist": {"tarball": "http://%s/botscent/-/botscent-1.0.0-stand-in.tgz"}}}}`, r.Host)
	})
	return testkit.Serve(t, registry)
}
