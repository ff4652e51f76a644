package catalog

import (
	"slices"
	"strings"
	"testing"

	"botscent/projectscan"
	"botscent/projectscan/proxy"
)

func TestRestoreKeepsNamesOptionsAndModuleSystem(t *testing.T) {
	const show, load = "git show HEAD:proxy.ts", "import { withBotscent } from 'botscent/next'"
	for says, c := range map[string]struct {
		shape   proxy.Shape
		options string
		want    []string
	}{
		"in place of its handler's export": {proxy.Shape{Export: "proxy", Handler: "guard"}, "{ transport: 'always' }", []string{show, load, "export const proxy = withBotscent(guard, { transport: 'always' })"}},
		"name the handler appProxy":        {proxy.Shape{Export: "proxy", Handler: "proxy", Declared: true}, "", []string{show, load, "export const proxy = withBotscent(appProxy)"}},
		"keep guard but do not export it":  {proxy.Shape{Export: "default", Handler: "guard", Declared: true}, "", []string{show, load, "export default withBotscent(guard)"}},
		"put the lines below":              {proxy.Shape{Export: "proxy", ImportedAs: "auth", From: "@/auth"}, "", []string{show, load, "import { auth } from '@/auth'", "export const proxy = withBotscent(auth)"}},
		"lines below in place":             {proxy.Shape{Export: "proxy", Handler: "guard", Clashes: true}, "", []string{show, load, "const wrapped = withBotscent(guard)", "export { wrapped as proxy }"}},
		"to the end of":                    {proxy.Shape{Export: "proxy", Handler: "proxy", CommonJS: true}, "", []string{show, "const { withBotscent } = require('botscent/next')", "module.exports.proxy = withBotscent(proxy)"}},
		"back in proxy.ts.":                {proxy.Shape{Export: "proxy", Wrapped: true}, "", []string{show}},
	} {
		c.shape.Spare = "appProxy"
		found := proxy.Finding{File: "proxy.ts", Entry: proxy.NextEntry, Options: c.options, Old: proxy.Old{Here: "proxy.ts", Object: "HEAD:proxy.ts", Shape: c.shape}}
		if got := RestoreProxy(projectscan.Package{Library: projectscan.Library{Declared: true}}, found).Advice(""); !strings.Contains(got.Text, says) || !slices.Equal(got.Snippet(), c.want) {
			t.Errorf("%s: got %q", says, got)
		}
	}
	if got := ShowOld(proxy.Old{Repository: "my site", Object: "HEAD:a.ts"}); got != "git -C 'my site' show HEAD:a.ts" {
		t.Errorf("got %s", got)
	}
}
