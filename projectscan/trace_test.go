package projectscan

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"botscent/internal/base/testkit"
	"botscent/projectscan/proxy"
)

// committing makes a commit of each, and returns the repository.
func committing(t *testing.T, first tree, later ...tree) string {
	t.Helper()
	dir := repository(t, nextApp(first))
	for _, content := range later {
		commit(t, dir, content)
	}
	return dir
}

func wantInstall(t *testing.T, dir, revision string) {
	t.Helper()
	found := wantState(t, scanned(t, dir, ""), proxy.Replaced)
	if want := shortCommit(testkit.Git(t, dir, "rev-parse", revision)); found.Install != want {
		t.Fatalf("the install is %q, want %s", found.Install, want)
	}
	if shown := testkit.Git(t, dir, "show", found.Old.Object); !strings.Contains(shown, "function gate") {
		t.Errorf("git show %s gives %q", found.Old.Object, shown)
	}
}

func TestCommittedReplacementIsTraced(t *testing.T) {
	const passOn = "export { proxy } from './lib/edge'\n"
	site := func(name string) string { return `{"name": "` + name + `", "dependencies": {"next": "16"}}` }
	for name, history := range map[string][]tree{
		"edited since":        {{"proxy.ts": own}, {"proxy.ts": readyMade}, {"proxy.ts": "// note\n" + readyMade}, {"a.txt": ""}},
		"renamed since":       {{"middleware.ts": gate + "export default gate"}, {"middleware.ts": "export { proxy as middleware } from 'botscent/next'"}, {"middleware.ts": gone, "src/proxy.ts": readyMade}},
		"renamed by it":       {{"middleware.ts": gate + "export default gate"}, {"middleware.ts": gone, "proxy.ts": readyMade}},
		"package moved since": {{"a/package.json": site("a"), "a/proxy.ts": own}, {"a/proxy.ts": readyMade}, {"a": gone, "b/package.json": site("a"), "b/proxy.ts": readyMade}},
		"and named anew":      {{"a/package.json": site("a"), "a/proxy.ts": own}, {"a/proxy.ts": readyMade}, {"a": gone, "b/package.json": site("b"), "b/proxy.ts": readyMade}},
		"behind a re-export":  {{"proxy.ts": own}, {"proxy.ts": passOn, "lib/edge.ts": readyMade}, {"a.txt": ""}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := committing(t, history[0], history[1:]...)
			wantInstall(t, dir, fmt.Sprint("HEAD~", len(history)-2))
			wantState(t, scanned(t, dir, "HEAD"), proxy.Unchanged)
		})
	}
	dir := committing(t, tree{"proxy.ts": passOn, "lib/edge.ts": own}, tree{"lib/edge.ts": readyMade}, tree{"a.txt": ""})
	if found := wantState(t, scanned(t, dir, ""), proxy.Replaced); found.Old.Lost == nil || found.Install == "" {
		t.Errorf("got %+v, want the handler's file and the commit", found)
	}
}

func TestHistoryThatIsNoFault(t *testing.T) {
	for _, texts := range [][]string{{own, wrapped, readyMade}, {own, readyMade, wrapped}, {readyMade, "// a\n" + readyMade}, {own, gone, readyMade}} {
		dir := committing(t, tree{"proxy.ts": texts[0]})
		for _, text := range texts[1:] {
			commit(t, dir, tree{"proxy.ts": text})
		}
		result := scanned(t, dir, "")
		if wantState(t, result, proxy.Unchanged); result.Untraced != nil {
			t.Errorf("got %+v", result.Untraced)
		}
	}
}

func TestTraceFollowsMerges(t *testing.T) {
	merged := func(start, onBranch, onMain tree) string {
		dir := committing(t, start)
		testkit.Git(t, dir, "checkout", "-qb", "install")
		commit(t, dir, onBranch)
		testkit.Git(t, dir, "checkout", "-q", "main")
		commit(t, dir, onMain)
		testkit.Git(t, dir, "merge", "-q", "-X", "theirs", "-m", "merge", "install")
		return dir
	}
	wantInstall(t, merged(tree{"proxy.ts": own}, tree{"proxy.ts": readyMade}, tree{"a.txt": ""}), "install")
	// The branch began before there was a guard, so the merge is what dropped it.
	wantInstall(t, merged(nil, tree{"proxy.ts": readyMade}, tree{"proxy.ts": own}), "main")
}

func TestCloneWithoutTheInstallSaysThatItCannotTell(t *testing.T) {
	const hook, reports = "instrumentation-client.ts", "import { init } from 'errors'\ninit()\n"
	for name, c := range map[string]struct {
		file, before, now, flag, base string
		want                          error
	}{
		"a proxy":               {"proxy.ts", own, readyMade, "--depth=2", "", ErrShallow},
		"a wrapped proxy":       {"proxy.ts", own, wrapped, "--depth=1", "", nil},
		"the search is off":     {"proxy.ts", own, readyMade, "--depth=1", "HEAD", nil},
		"deep enough":           {"proxy.ts", gone, readyMade, "--depth=3", "", nil},
		"a proxy without blobs": {"proxy.ts", own, readyMade, "--filter=blob:none", "", ErrPartial},
		"a proxy without trees": {"proxy.ts", own, readyMade, "--filter=tree:0", "", ErrPartial},
		"new, without blobs":    {"proxy.ts", gone, readyMade, "--filter=blob:none", "", nil},
		"a hook":                {hook, reports, auto, "--depth=1", "", ErrShallow},
		"a hook with its code":  {hook, reports, auto + reports, "--depth=1", "", nil},
		"a hook without blobs":  {hook, reports, auto, "--filter=blob:none", "", ErrPartial},
	} {
		source := committing(t, tree{c.file: c.before}, tree{c.file: c.now}, tree{"a.txt": ""})
		testkit.Git(t, source, "config", "uploadpack.allowFilter", "true")
		found := append(scanned(t, clone(t, "file://"+source, c.flag), c.base).Untraced, UntracedFile{})[0]
		if !errors.Is(found.Reason, c.want) || c.want != nil && (found.File != c.file || found.IsHook != (c.file == hook)) {
			t.Errorf("%s: got %+v, want %v", name, found, c.want)
		}
	}
}

func TestOverwrittenHook(t *testing.T) {
	const file, reports = "instrumentation-client.ts", "import { init } from 'errors'\ninit()\n"
	for name, c := range map[string]struct {
		texts []string
		want  int
	}{
		"overwritten":       {[]string{reports, auto}, 1},
		"by a call":         {[]string{reports, "import { start } from 'botscent'\nstart()"}, 1},
		"added to":          {[]string{reports, auto + reports}, 0},
		"was empty":         {[]string{"// soon\nexport {}", auto}, 0},
		"cleaned up later":  {[]string{reports, auto + reports, auto}, 0},
		"edited afterwards": {[]string{reports, auto, "// note\n" + auto}, 1},
	} {
		dir := committing(t, tree{file: c.texts[0]})
		for _, text := range c.texts[1 : len(c.texts)-1] {
			commit(t, dir, tree{file: text})
		}
		write(t, dir, tree{file: c.texts[len(c.texts)-1]})
		uncommitted := scanned(t, dir, "").Hooks
		commit(t, dir, nil)
		if committed := scanned(t, dir, "").Hooks; len(uncommitted) != c.want || len(committed) != c.want {
			t.Errorf("%s: got %+v, and once committed %+v", name, uncommitted, committed)
		}
	}
}

// BenchmarkTrace scans a project whose install is 5,000 commits back, with and without the trace.
func BenchmarkTrace(b *testing.B) {
	dir := repository(b, nextApp(tree{"proxy.ts": own}))
	commit(b, dir, tree{"proxy.ts": readyMade})
	var stream strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter test <test@example.invalid> %d +0000\ndata 0\n", 1_800_000_000+i)
		if i == 0 {
			stream.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&stream, "M 644 inline src/m%d/f%d.ts\ndata 9\n//%6d\n\n", i%40, i%700, i)
	}
	load := exec.Command("git", "-C", dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	testkit.Must(b, load.Run())
	testkit.Git(b, dir, "reset", "-q", "--hard")
	testkit.Git(b, dir, "gc", "-q")
	for base, want := range map[string]proxy.State{"": proxy.Replaced, "HEAD": proxy.Unchanged} {
		b.Run("base="+base, func(b *testing.B) {
			for b.Loop() {
				wantState(b, scanned(b, dir, base), want)
			}
		})
	}
}
