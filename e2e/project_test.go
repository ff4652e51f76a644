package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/internal/cli/samplesite"
)

// checkout is a Next.js project in a real repository, whose first commit has a guarding middleware.
type checkout struct {
	t   *testing.T
	dir string
}

func newCheckout(t *testing.T) checkout {
	c := checkout{t, t.TempDir()}
	testkit.Git(c.t, c.dir, "init", "-q")
	c.save("package.json", `{"dependencies": {"next": "16.1.0", "botscent": "1.0.1"}}`)
	c.save("middleware.ts", "export { auth as middleware } from '@/auth'\n")
	c.save("auth.ts", "export const auth = (request) => request.cookies.has('user') ? undefined : Response.redirect('/in')\n")
	c.commit()
	return c
}

func (c checkout) save(name, text string) {
	testkit.Must(c.t, os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o600))
}

func (c checkout) commit() {
	testkit.Git(c.t, c.dir, "add", "-A")
	testkit.Git(c.t, c.dir, "commit", "-qm", "change")
}

func (c checkout) installCarelessly() {
	testkit.Git(c.t, c.dir, "rm", "-q", "middleware.ts")
	c.save("proxy.ts", "export { proxy } from 'botscent/next'\n")
}

func (c checkout) check(flags ...string) run {
	return newShell(c.t).check(testkit.Serve(c.t, samplesite.Healthy()), append(flags, "--no-browser", "--project", c.dir)...)
}

func TestFollowingTheFixRepairsAReplacedProxy(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.installCarelessly()
	fix := strings.Split(c.check().want(1, "adapters=proxy-replaced").hides(c.dir).result().line("adapters").Fix, "\n")
	if old := testkit.Git(c.t, c.dir, strings.Fields(fix[1])[1:]...); !strings.Contains(old, "auth as middleware") {
		t.Errorf("%s shows %q", fix[1], old)
	}
	repaired := strings.Join(fix[2:], "\n")
	if !strings.Contains(fix[0], "back in middleware.ts; then delete proxy.ts") {
		t.Errorf("the fix is %q", fix[0])
	}
	testkit.Must(t, os.Remove(filepath.Join(c.dir, "proxy.ts")))
	c.save("middleware.ts", repaired)
	c.check().want(0, "adapters=pass", "stack=pass").shows("wraps the handler")

	c.save("middleware.ts", repaired+"\nexport const config = { matcher: '/admin/:path*' }")
	c.check().want(0, "adapters=proxy-matcher-narrowed").shows("proxy-matcher-skips")
}

func TestCommittedReplacementIsTracedUnlessABaseIsNamed(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.installCarelessly()
	c.commit()
	c.check().want(1, "adapters=proxy-replaced").shows(testkit.Git(t, c.dir, "rev-parse", "--short", "HEAD"))
	c.check("--base", "HEAD").want(0, "adapters=pass")
	c.check("--base", "HEAD~1").want(1, "adapters=proxy-replaced")
	c.check("--base", "typo").exits(64).shows("typo")

	shallow := checkout{t, t.TempDir()}
	testkit.Git(shallow.t, shallow.dir, "clone", "-q", "--depth=1", "file://"+c.dir, ".")
	shallow.check().want(0, "adapters=history-shallow").shows("git fetch --unshallow")
	shallow.check("--base", "HEAD~1").exits(64).shows("git fetch --unshallow")
}
