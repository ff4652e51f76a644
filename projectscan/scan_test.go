package projectscan

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"botscent/internal/base/script"
	"botscent/internal/base/suggest"
	"botscent/internal/base/testkit"
	"botscent/projectscan/proxy"
)

const auto = "import 'botscent/auto'\n"

func importingFiles(result Result) (names []string) {
	for _, found := range result.Imports {
		names = append(names, found.File)
	}
	return names
}

func TestCurrentDirectoryIsAProject(t *testing.T) {
	for _, c := range []struct {
		content tree
		want    bool
	}{
		{tree{"package.json": "{"}, true},
		{tree{"requirements-dev.txt": "Botscent[flask]>=1 # ours"}, true},
		{tree{"requirements/base.txt": "botscent"}, true},
		{tree{"pyproject.toml": "[tool.poetry.dependencies]\nbotscent = '1'"}, true},
		{tree{"requirements.txt": "# botscent\nbotscent-extra\nrequests"}, false},
		{tree{"requirements.txt": "Flask==3"}, true},
		{tree{"pyproject.toml": "[botscent"}, true},
		{tree{"wrangler.toml": ""}, true},
		{tree{"deno.jsonc": "{}"}, true},
		{tree{"vercel.json": "{}"}, false},
		{tree{"app.js": auto}, false},
	} {
		t.Chdir(write(t, t.TempDir(), c.content))
		if got := known.IsProject("."); got != c.want {
			t.Errorf("%v: got %t", c.content, got)
		}
	}
}

func TestOpenNamesAWrongDirectory(t *testing.T) {
	dir := write(t, t.TempDir(), tree{"file.txt": ""})
	for name, want := range map[string]string{"typo": "typo: no such directory", "file.txt": "file.txt: not a directory"} {
		if _, err := known.Open(t.Context(), filepath.Join(dir, name), ""); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), dir) {
			t.Errorf("got %v, want %q and no absolute path", err, want)
		}
	}
}

func TestFrameworks(t *testing.T) {
	for want, content := range map[string]tree{
		"Next.js, Vercel":  nextApp(tree{"vercel.json": "{}"}),
		"React, Flask":     {"requirements.txt": "Flask==3", "frontend/package.json": `{"devDependencies": {"react": "19"}}`},
		"Express, Flask":   {"package.json": `{"dependencies": {"express": "5"}}`, "pyproject.toml": "[project]\ndependencies = ['flask[async]>=0.1']"},
		"Flask":            {"requirements.txt": "-r x.txt\n-e git+https://example.com/f.git#egg=Flask\nflask-login"},
		"Express":          {"deno.jsonc": "{\n// ours\n\"imports\": {\"express\": \"npm:express@5\"},\n}"},
		"Express, Workers": {"package.json": `{"dependencies": {"express": "4"}}`, "wrangler.toml": "", "examples/a/package.json": nextManifest},
	} {
		if got := suggest.Join(scanned(t, write(t, t.TempDir(), content), "").Frameworks); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBrokenManifestHasAPosition(t *testing.T) {
	for want, text := range map[string]string{
		"package.json:3:1":        "{\n  \"name\": \"a\",\n}",
		"package.json:1:1":        "[]",
		"pyproject.toml:2:8":      "[project]\nname = ?",
		"pnpm-workspace.yaml:2:1": "packages:\n\t- a",
	} {
		file, _, _ := strings.Cut(want, ":")
		if broken := scanned(t, write(t, t.TempDir(), tree{file: text}), "").BrokenManifests; len(broken) != 1 || broken[0].Position() != want {
			t.Errorf("got %+v, want %s", broken, want)
		}
	}
}

func TestWorkspaces(t *testing.T) {
	for name, root := range map[string]tree{
		"npm":  {"package.json": `{"workspaces": ["./apps/*/", "!apps/old"]}`},
		"Yarn": {"package.json": `{"workspaces": {"packages": ["apps/{web,docs}"]}}`},
		"pnpm": {"pnpm-workspace.yaml": "packages:\n  - apps/**\n  - '!**/old'"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, app := range []string{"web", "docs", "old"} {
				root = root.with(tree{"apps/" + app + "/package.json": nextManifest, "apps/" + app + "/proxy.ts": own})
			}
			dir := write(t, repository(t, root), tree{"apps/web/proxy.ts": readyMade, "apps/docs/proxy.ts": wrapped, "apps/old/proxy.ts": readyMade})
			var got []string
			for _, found := range scanned(t, dir, "").Proxies {
				got = append(got, found.File+" "+string(found.State))
			}
			if want := []string{"apps/docs/proxy.ts wrapped", "apps/web/proxy.ts replaced"}; !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestPythonAmongRoutesOwnsNoScripts(t *testing.T) {
	for dir, want := range map[string]string{"app": ".", "src": ".", "src/app/api": ".", "backend": "backend"} {
		result := scanned(t, write(t, t.TempDir(), nextApp(tree{dir + "/requirements.txt": "flask", dir + "/page.tsx": auto})), "")
		if owner := result.PackageOf(dir + "/page.tsx"); owner.Dir != want || len(owner.Imports) != 1 {
			t.Errorf("%s: the script is in %s, with the imports %v", dir, owner.Dir, owner.Imports)
		}
		if owner := result.PackageOf(dir + "/main.py"); owner.Dir != dir {
			t.Errorf("%s: the Python is in %s", dir, owner.Dir)
		}
	}
}

func TestOutsiderWithTheOnlyImportsIsJudged(t *testing.T) {
	for root, app := range map[string]string{`{"workspaces": ["packages/*"]}`: "web/", "{}": "apps/templates/"} {
		dir := repository(t, tree{"package.json": root, app + "package.json": nextManifest, app + "proxy.ts": own})
		wantState(t, scanned(t, write(t, dir, tree{app + "proxy.ts": readyMade}), ""), proxy.Replaced)
		wantState(t, scanned(t, write(t, dir, tree{"a.test.ts": auto}), ""), proxy.Replaced)
	}
}

func TestManifestThatOnlySetsTheTypeMakesNoPackage(t *testing.T) {
	result := scanOf(t, tree{
		"package.json": `{"workspaces": ["web"]}`, "web/package.json": nextManifest, "web/a.ts": auto,
		"web/src/package.json": `{"type": "module"}`, "web/src/proxy.ts": readyMade,
	})
	if wantState(t, result, proxy.NotCompared); len(result.PackageOf("web/a.ts").Imports) != 2 {
		t.Errorf("got %+v", result.Packages)
	}
}

func TestApplicationWithoutItsOwnManifest(t *testing.T) {
	dir := repository(t, nextApp(tree{"apps/web/next.config.js": "", "apps/web/src/proxy.ts": own}))
	wantState(t, scanned(t, write(t, dir, tree{"apps/web/src/proxy.ts": readyMade}), ""), proxy.Replaced)
}

func TestMatcherIsBlamedOnlyIfNoApplicationCouldRun(t *testing.T) {
	narrow := tree{"a/package.json": nextManifest, "a/proxy.ts": readyMade + "export const config = { matcher: '/admin' }"}
	for name, c := range map[string]struct {
		beside tree
		want   string
	}{
		"alone":                   {nil, "a/proxy.ts"},
		"an app without Botscent": {tree{"b/package.json": nextManifest}, "a/proxy.ts"},
		"a proxy that covers it":  {tree{"b/package.json": nextManifest, "b/proxy.ts": readyMade}, ""},
		"an app with no proxy":    {tree{"b/package.json": nextManifest, "b/start.ts": auto}, ""},
	} {
		file, skips := scanned(t, write(t, t.TempDir(), narrow.with(c.beside)), "").SkippingMatcher("/")
		if file != c.want || skips != (c.want != "") {
			t.Errorf("%s: got %q, %v", name, file, skips)
		}
	}
}

func TestLibraryFileWithAProxysNameIsPartOfTheProxyThatImportsIt(t *testing.T) {
	result := scanOf(t, tree{
		"web/package.json": nextManifest, "web/proxy.ts": "export { agents as proxy } from '@acme/edge/middleware'",
		"edge/package.json": `{"name": "@acme/edge", "peerDependencies": {"next": "16"}}`, "edge/middleware.ts": load + "export const agents = withBotscent()",
	})
	if found := wantState(t, result, proxy.NotCompared); found.File != "web/proxy.ts" {
		t.Errorf("got %+v", found)
	}
}

func TestReplacementInALibraryOfTheProxyIsStillAFault(t *testing.T) {
	dir := repository(t, tree{
		"web/package.json": nextManifest, "web/proxy.ts": "import { gate } from '@acme/edge/middleware'\nexport default chain([gate])",
		"edge/package.json": `{"name": "@acme/edge", "peerDependencies": {"next": "16"}}`, "edge/middleware.ts": gate + "export { gate }",
	})
	found := scanned(t, write(t, dir, tree{"edge/middleware.ts": "export { proxy as gate } from 'botscent/next'"}), "").Proxies
	if !slices.ContainsFunc(found, func(f proxy.Finding) bool { return f.State == proxy.Replaced }) {
		t.Errorf("got %+v", found)
	}
}

func TestProxyInTheWrongFolder(t *testing.T) {
	wantState(t, scanned(t, write(t, t.TempDir(), nextApp(tree{"app/proxy.ts": readyMade})), ""), proxy.NotLoaded)
}

func TestSkippedFiles(t *testing.T) {
	content := tree{
		".gitignore":      "/site/above.js\n*.gen.js\n",
		"site/.gitignore": "# note\ntmp/\n/top.js\n!keep.gen.js\nlogs/**\n!logs/keep.js\n{a,b}.js\nv[0-9].js  \n!src\n",
	}
	read := []string{"a.js", "app/build/page.js", "keep.gen.js", "logs/keep.js", "src/top.js"}
	skipped := []string{
		"above.js", "src/x.gen.js", "src/tmp/a.js", "top.js", "logs/a.js", "v1.js", "local.js",
		"dist/a.js", "src/node_modules/a/a.js", ".next/a.js", "env/a.js",
	}
	for _, name := range slices.Concat(read, skipped) {
		content["site/"+name] = auto
	}
	dir := write(t, repository(t, tree{"README": ""}), content.with(tree{".git/info/exclude": "local.js", "site/env/pyvenv.cfg": ""}))
	if got := importingFiles(scanned(t, filepath.Join(dir, "site"), "")); !slices.Equal(got, read) {
		t.Errorf("got %q, want %q", got, read)
	}
	if got := importingFiles(scanned(t, filepath.Join(dir, "site/src/tmp"), "")); len(got) != 1 {
		t.Errorf("a project that its repository ignores gave %q", got)
	}
}

func TestOddFiles(t *testing.T) {
	utf16 := func(text string) string {
		return "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(text, "\n", "\r\n"), ""), "\x00") + "\x00"
	}
	result := scanned(t, write(t, t.TempDir(), tree{
		"package.json": utf16(nextManifest),
		"wide.ts":      utf16("\n" + auto),
		"late.js":      "//" + strings.Repeat(" ", 64<<10-15) + "\n" + auto,
		"large.js":     "// botscent\n" + strings.Repeat("a()\n", 60_000),
		"larger.js":    auto + strings.Repeat("a()\n", 60_000),
		"unrelated.js": strings.Repeat("a()\n", 60_000),
		"broken.ts":    "// botscent\nconst = 1",
	}), "")
	if got := importingFiles(result); !slices.Equal(got, []string{"larger.js", "late.js", "wide.ts"}) || result.Imports[2].Line != 2 || !result.Packages[0].Uses(proxy.Framework) {
		t.Errorf("got %+v", result)
	}
	want := []FileProblem{
		{File: "large.js", Reason: "larger than the 200 KiB that the scan parses"},
		{File: "broken.ts", Line: 2, Reason: `syntax error: Expected identifier but found "="`},
	}
	if got := slices.Concat(result.TooLarge, result.Unreadable); !slices.Equal(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestGitIgnoresNoTrackedFile(t *testing.T) {
	dir := repository(t, tree{"site/lib/boot.ts": auto})
	write(t, dir, tree{".gitignore": "lib/\n", "site/lib/untracked.ts": auto})
	if got := importingFiles(scanned(t, filepath.Join(dir, "site"), "")); !slices.Equal(got, []string{"lib/boot.ts"}) {
		t.Errorf("got %q", got)
	}
}

func TestSlowFilesHideNoReplacement(t *testing.T) {
	content := nextApp(tree{"proxy.ts": own})
	for i := range 24 {
		content[fmt.Sprintf("a/%d.ts", i)] = auto + "const x = " + strings.Repeat("!", 39_900) + "y"
	}
	wantState(t, scanned(t, write(t, repository(t, content), tree{"proxy.ts": readyMade}), ""), proxy.Replaced)
}

func TestOverlayIsScannedInTheDisksPlace(t *testing.T) {
	project, err := known.Open(t.Context(), write(t, guarded(t), tree{"proxy.ts": readyMade, "old.ts": auto}), "")
	testkit.Must(t, err)
	result := project.With(Changes{"proxy.ts": []byte(wrapped), "src/new.ts": []byte(auto), "old.ts": nil}).Scan(t.Context())
	if wantState(t, result, proxy.Wrapped); !slices.Equal(importingFiles(result), []string{"proxy.ts", "src/new.ts"}) {
		t.Errorf("got %+v", result.Imports)
	}
}

func TestScanEndsWithItsContextAndCanRunAgain(t *testing.T) {
	project, err := known.Open(t.Context(), write(t, t.TempDir(), tree{"a.js": auto}), "")
	testkit.Must(t, err)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if !project.Scan(ended).Interrupted {
		t.Error("a cancelled scan is not marked")
	}
	if again := project.Scan(t.Context()); again.Interrupted || len(again.Imports) != 1 {
		t.Errorf("got %+v", again)
	}
}

func BenchmarkScan(b *testing.B) {
	source := "type Props = { name: string }\n"
	for i := range 28 {
		source += fmt.Sprintf("export const Item%d = ({ name }: Props) => <li className=\"item\">{name}</li>\n", i)
	}
	_, err := script.Parse(b.Context(), "a.tsx", auto+source)
	testkit.Must(b, err)
	for _, count := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(count, " files"), func(b *testing.B) {
			content := tree{"proxy.ts": wrapped}
			for i := range count {
				name := fmt.Sprintf("app/m%d/f%d.tsx", i/25, i)
				if content[name] = source; i%500 == 0 {
					content[name] = auto + source
				}
			}
			ignored := strings.Repeat("*.log\n/coverage\n.env*.local\nnpm-debug.log*\n.idea/\n", 8)
			dir := write(b, repository(b, nextApp(tree{"proxy.ts": own, ".gitignore": ignored})), content)
			for b.Loop() {
				if result := scanned(b, dir, ""); len(result.Imports) != count/500+1 || onlyProxy(b, result).State != proxy.Wrapped {
					b.Fatalf("got %+v", result)
				}
			}
		})
	}
}
