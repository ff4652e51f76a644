package projectscan

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/projectscan/proxy"
)

func guarded(t *testing.T, initFlags ...string) string {
	t.Helper()
	return repository(t, nextApp(tree{"proxy.ts": own}), initFlags...)
}

func clone(t *testing.T, source string, flags ...string) string {
	t.Helper()
	dir := t.TempDir()
	testkit.Git(t, dir, append(append([]string{"clone", "-q"}, flags...), source, ".")...)
	return dir
}

func hideGit(t *testing.T) { t.Setenv("PATH", t.TempDir()) }

func superproject(t *testing.T) string {
	t.Helper()
	dir := repository(t, tree{"package.json": `{"workspaces": ["site"]}`})
	testkit.Git(t, dir, "submodule", "add", "-q", guarded(t), "site")
	commit(t, dir, nil)
	return dir
}

func TestReplacementIsSeenInEveryKindOfRepository(t *testing.T) {
	after := func(args ...string) func(*testing.T) string {
		return func(t *testing.T) string {
			dir := guarded(t)
			testkit.Git(t, dir, args...)
			return dir
		}
	}
	for _, c := range []struct {
		name     string
		needsGit bool
		make     func(*testing.T) string
	}{
		{"packed", false, after("gc", "-q")},
		{"detached", false, after("checkout", "-q", "--detach")},
		{"negative refspec", false, after("config", "remote.origin.fetch", "^refs/heads/wip")},
		{"subfolder", false, func(t *testing.T) string {
			return filepath.Join(repository(t, tree{"a/b/package.json": nextManifest, "a/b/proxy.ts": own}), "a/b")
		}},
		{"through a link", false, func(t *testing.T) string {
			link := filepath.Join(t.TempDir(), "link")
			testkit.Must(t, os.Symlink(filepath.Join(repository(t, tree{"a/package.json": nextManifest, "a/proxy.ts": own}), "a"), link))
			return link
		}},
		{"worktree", false, func(t *testing.T) string {
			dir := filepath.Join(t.TempDir(), "tree")
			testkit.Git(t, guarded(t), "worktree", "add", "-q", dir)
			return dir
		}},
		{"submodule", false, func(t *testing.T) string { return filepath.Join(superproject(t), "site") }},
		{"shallow", false, func(t *testing.T) string { return clone(t, "file://"+guarded(t), "--depth=1") }},
		{"sparse", false, func(t *testing.T) string { return clone(t, guarded(t), "--sparse") }},
		{"shared twice", false, func(t *testing.T) string { return clone(t, clone(t, guarded(t), "--shared"), "--shared") }},
		{"SHA-256", true, func(t *testing.T) string { return guarded(t, "--object-format=sha256") }},
		{"maintained", true, func(t *testing.T) string {
			dir := after("maintenance", "run", "--task=loose-objects")(t)
			testkit.Git(t, dir, "prune-packed")
			return dir
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := write(t, c.make(t), tree{"proxy.ts": readyMade})
			result := scanned(t, dir, "")
			found := wantState(t, result, proxy.Replaced)
			if shown := testkit.Git(t, dir, "show", found.Old.Object); shown != strings.TrimSpace(own) || result.Head != testkit.Git(t, dir, "rev-parse", "HEAD") {
				t.Errorf("head %q; git show %s gives %q", result.Head, found.Old.Object, shown)
			}
			hideGit(t)
			wantState(t, scanned(t, dir, ""), map[bool]proxy.State{false: proxy.Replaced, true: proxy.HistoryUnread}[c.needsGit])
		})
	}
}

func TestDamagedHistoryIsNeverNew(t *testing.T) {
	object := func(revision, content string) func(*testing.T, string) {
		return func(t *testing.T, dir string) {
			id := testkit.Git(t, dir, "rev-parse", revision)
			file := ".git/objects/" + id[:2] + "/" + id[2:]
			write(t, write(t, dir, tree{file: gone}), tree{file: content})
		}
	}
	files := func(content tree) func(*testing.T, string) {
		return func(t *testing.T, dir string) { write(t, dir, content) }
	}
	for name, damage := range map[string]func(*testing.T, string){
		"commit missing": object("HEAD", gone),
		"tree missing":   object("HEAD^{tree}", gone),
		"file missing":   object("HEAD:proxy.ts", gone),
		"file garbled":   object("HEAD:proxy.ts", "garbage"),
		"ref missing":    files(tree{".git/refs/heads/main": gone}),
		"ref empty":      files(tree{".git/refs/heads/main": "", ".git/logs": gone}),
		"HEAD missing":   files(tree{".git/HEAD": gone}),
		"HEAD garbled":   files(tree{".git/HEAD": "garbage"}),
		"gitdir missing": func(t *testing.T, dir string) {
			write(t, write(t, dir, tree{".git": gone}), tree{".git": "gitdir: ../nowhere"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := write(t, guarded(t), tree{"proxy.ts": readyMade})
			damage(t, dir)
			if found := wantState(t, scanned(t, dir, ""), proxy.HistoryUnread); strings.Contains(found.Reason, dir) {
				t.Errorf("an absolute path in %q", found.Reason)
			}
			wantState(t, scanned(t, dir, "HEAD"), proxy.HistoryUnread)
			hideGit(t)
			wantState(t, scanned(t, dir, ""), proxy.HistoryUnread)
		})
	}
}

func TestPartialCloneIsNotFetched(t *testing.T) {
	source := guarded(t)
	testkit.Git(t, source, "config", "uploadpack.allowFilter", "true")
	commit(t, source, tree{"proxy.ts": readyMade})
	wantState(t, scanned(t, clone(t, "file://"+source, "--filter=blob:none"), "HEAD~1"), proxy.HistoryUnread)
}

func TestNothingToCompareWith(t *testing.T) {
	for want, initFlags := range map[History][][]string{NoRepository: {nil}, NoCommit: {{"init"}, {"init", "--object-format=sha256"}}} {
		for _, args := range initFlags {
			dir := write(t, t.TempDir(), nextApp(tree{"proxy.ts": readyMade}))
			if args != nil {
				testkit.Git(t, dir, args...)
			}
			result := scanned(t, dir, "")
			if wantState(t, result, proxy.NotCompared); result.Base.History != want || result.Head != "" {
				t.Errorf("%v: got %+v", args, result)
			}
		}
	}
}

func TestBase(t *testing.T) {
	dir := guarded(t)
	first := testkit.Git(t, dir, "rev-parse", "HEAD")
	testkit.Git(t, dir, "tag", "-am", "release", "v1")
	testkit.Git(t, dir, "update-ref", "refs/remotes/origin/main", first)
	commit(t, dir, tree{"proxy.ts": readyMade})
	commit(t, dir, tree{"other.txt": ""})
	wantState(t, scanned(t, dir, "main@{2}"), proxy.Replaced)
	shallow := clone(t, "file://"+dir, "--depth=1")

	for _, withGit := range []bool{true, false} {
		if !withGit {
			hideGit(t)
		}
		wantState(t, scanned(t, dir, "HEAD^"), proxy.Unchanged)
		for _, base := range []string{"HEAD~2", "@^^", "main~1^1", "v1", "v1^{commit}", "origin/main", first, first[:7]} {
			wantState(t, scanned(t, dir, base), proxy.Replaced)
		}
		for _, c := range []struct {
			dir, base string
			want      OpenFault
		}{
			{dir, "typo", UnknownBase}, {dir, "HEAD~9", UnknownBase}, {dir, "HEAD^2", UnknownBase}, {dir, "--all", UnknownBase},
			{dir, strings.Repeat("0", 40), UnknownBase}, {dir, "v1..main", UnknownBase}, {dir, "main@{99}", UnknownBase},
			{shallow, "HEAD~1", BaseBeyondShallowClone}, {shallow, first, BaseBeyondShallowClone},
			{t.TempDir(), "main", BaseWithoutRepository},
		} {
			_, err := known.Open(t.Context(), c.dir, c.base)
			if got, is := errors.AsType[*OpenError](err); !is || got.Fault != c.want || !strings.Contains(err.Error(), c.base) {
				t.Errorf("base %s (git: %v): got %v, want fault %d", c.base, withGit, err, c.want)
			}
		}
	}
}

func TestSubmoduleIsComparedWithTheRecordedCommit(t *testing.T) {
	dir := superproject(t)
	commit(t, filepath.Join(dir, "site"), tree{"proxy.ts": readyMade})
	old := wantState(t, scanned(t, dir, ""), proxy.Replaced).Old
	if shown := testkit.Git(t, dir, "-C", old.Repository, "show", old.Object); shown != strings.TrimSpace(own) {
		t.Errorf("%+v shows %q", old, shown)
	}
}

func TestSparseCheckoutDeletesNothing(t *testing.T) {
	source := repository(t, nextApp(tree{"src/proxy.ts": wrapped}))
	wantState(t, scanned(t, clone(t, source, "--sparse"), ""), proxy.Unchanged)
	files := clone(t, source)
	testkit.Git(t, files, "sparse-checkout", "set", "--no-cone", "/*", "!proxy.ts")
	if result := scanned(t, files, ""); wantState(t, result, proxy.Unchanged).File == "" || len(result.Imports) != 1 {
		t.Errorf("got %+v", result.Imports)
	}
	if uses := scanned(t, write(t, files, tree{"a.test.ts": auto}), "").Imports; len(uses) != 2 {
		t.Errorf("beside a test's import, got %+v", uses)
	}
	wantState(t, scanned(t, write(t, source, tree{"src": gone}), ""), proxy.Deleted)
}

func TestMovedPackageIsFoundAtTheBase(t *testing.T) {
	const site = `{"name": "site", "dependencies": {"next": "16"}}`
	moved := tree{"package.json": `{"workspaces": ["apps/*"]}`, "apps/new/package.json": site}
	for _, from := range []string{"apps/old/", ""} {
		dir := repository(t, tree{from + "package.json": site, from + "proxy.ts": own})
		write(t, dir, tree{from + "package.json": gone, from + "proxy.ts": gone})
		wantState(t, scanned(t, write(t, dir, moved.with(tree{"apps/new/proxy.ts": readyMade})), ""), proxy.Replaced)
		wantState(t, scanned(t, write(t, dir, tree{"apps/new/proxy.ts": wrapped}), ""), proxy.Wrapped)
	}
}

func TestProjectsOwnFolderMoved(t *testing.T) {
	const site = `{"name": "site", "dependencies": {"next": "16"}}`
	for _, from := range []string{"apps/old/", ""} {
		dir := repository(t, tree{from + "package.json": site, from + "proxy.ts": own})
		write(t, dir, tree{from + "package.json": gone, from + "proxy.ts": gone, "apps/new/package.json": site, "apps/new/proxy.ts": readyMade})
		app := filepath.Join(dir, "apps/new")
		if found := wantState(t, scanned(t, app, ""), proxy.Replaced); found.Old.Object != "HEAD:"+from+"proxy.ts" {
			t.Errorf("got %+v", found.Old)
		}
		wantState(t, scanned(t, write(t, app, tree{"proxy.ts": wrapped}), ""), proxy.Wrapped)
	}
}

func TestNewPackageBesideAVanishedProxy(t *testing.T) {
	dir := repository(t, nextApp(tree{"proxy.ts": own}))
	app := filepath.Join(dir, "apps/web")
	write(t, app, tree{"package.json": `{"name": "web", "dependencies": {"next": "16"}}`, "proxy.ts": readyMade})
	wantState(t, scanned(t, app, ""), proxy.New)

	write(t, dir, tree{"package.json": `{"workspaces": ["apps/*"]}`, "proxy.ts": gone})
	for _, project := range []string{dir, app} {
		if got := scanned(t, project, "").Proxies; len(got) != 2 || got[1].State != proxy.Deleted || got[1].Old.Object != "HEAD:proxy.ts" {
			t.Errorf("got %+v, want the new proxy and the deleted one", got)
		}
	}
}

func TestNamingTheDefaultBaseNeedsNoRepository(t *testing.T) {
	wantState(t, scanned(t, write(t, t.TempDir(), nextApp(tree{"proxy.ts": readyMade})), "HEAD"), proxy.NotCompared)
}

func TestLostRefsAreNotANewRepository(t *testing.T) {
	dir := write(t, guarded(t), tree{".git/refs": gone, ".git/logs": gone, "proxy.ts": readyMade})
	wantState(t, scanned(t, dir, ""), proxy.HistoryUnread)
}
