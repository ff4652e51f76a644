package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"botscent/internal/samplesite"
)

// checkout is a Next.js project in a real repository, whose first commit has a guarding middleware.
type checkout struct {
	t   *testing.T
	dir string
}

func newCheckout(t *testing.T) checkout {
	c := checkout{t, t.TempDir()}
	c.git("init", "-q")
	c.save("package.json", `{"dependencies": {"next": "16.1.0"}}`)
	c.save("middleware.ts", "export { auth as middleware } from '@/auth'\n")
	c.save("auth.ts", "export const auth = (request) => request.cookies.has('user') ? undefined : Response.redirect('/in')\n")
	c.commit()
	return c
}

func (c checkout) git(args ...string) string {
	c.t.Helper()
	command := exec.Command("git", append([]string{"-C", c.dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	output, err := command.CombinedOutput()
	if err != nil {
		c.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (c checkout) save(name, text string) {
	must(c.t, os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o600))
}

func (c checkout) commit() {
	c.git("add", "-A")
	c.git("commit", "-qm", "change")
}

func (c checkout) installCarelessly() {
	c.git("rm", "-q", "middleware.ts")
	c.save("proxy.ts", "export { proxy } from 'botscent/next'\n")
}

func (c checkout) check(flags ...string) run {
	return newShell(c.t).check(serve(c.t, samplesite.Healthy()), append(flags, "--no-browser", "--project", c.dir)...)
}

func TestFollowingTheFixRepairsAReplacedProxy(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.installCarelessly()
	fix := strings.Split(c.check().want(1, "adapters=proxy-replaced").hides(c.dir).result().line("adapters").Fix, "\n")
	if old := c.git(strings.Fields(fix[1])[1:]...); !strings.Contains(old, "auth as middleware") {
		t.Errorf("%s shows %q", fix[1], old)
	}
	repaired := strings.Join(fix[2:], "\n")
	c.save("proxy.ts", repaired)
	c.check().want(0, "adapters=pass", "stack=pass").shows("wraps the handler")

	c.save("proxy.ts", repaired+"\nexport const config = { matcher: '/admin/:path*' }")
	c.check().want(0, "adapters=proxy-matcher-skips")
}

func TestCommittedReplacementNeedsABase(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.installCarelessly()
	c.commit()
	c.check().want(0, "adapters=pass")
	c.check("--base", "HEAD~1").want(1, "adapters=proxy-replaced")
	c.check("--base", "typo").exits(64).shows("typo")

	shallow := checkout{t, t.TempDir()}
	shallow.git("clone", "-q", "--depth=1", "file://"+c.dir, ".")
	shallow.check("--base", "HEAD~1").exits(64).shows("git fetch --unshallow")
}
