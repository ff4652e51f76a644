package projectscan

import (
	"context"
	"path"
	"strings"

	"botscent/projectscan/proxy"
)

// judgeHook finds a client hook whose own code gave way to the library's import.
func (s *scan) judgeHook(ctx context.Context, f *Folder) {
	past := s.past.of(ctx, f.Dir)
	if f.Hook == "" || past.snapshot == nil {
		return
	}
	stem := strings.TrimSuffix(path.Base(f.Hook), path.Ext(f.Hook))
	now := proxy.ReadHook(ctx, f.Tree, f.subject.Dir, stem)
	if now.File != f.Hook || !now.UsesLibrary || now.HasOwnCode {
		return
	}
	read := func(m moment) proxy.Hook { return proxy.ReadHook(ctx, m, m.dir, stem) }
	found, base := OverwrittenHook{File: now.File}, moment{past.snapshot, f.subject.BaseDir}
	search := trace{past, []string{stem}, func(m moment) (bool, []string, error) { hook := read(m); return hook.UsesLibrary, nil, hook.Err }}
	was := read(base)
	err := search.explain(was.Err)
	if s.traces && was.UsesLibrary {
		var arrivals []arrival
		if arrivals, err = search.arrivals(base); len(arrivals) > 0 && !read(arrivals[0].commit).HasOwnCode {
			was, found.Install, past = read(arrivals[0].before), ShortCommit(arrivals[0].commit.Commit), past.at(arrivals[0].before.Snapshot)
		}
	}
	switch {
	case was.HasOwnCode && !was.UsesLibrary:
		found.Old = proxy.Old{File: was.File, Here: path.Join(path.Dir(now.File), path.Base(was.File))}
		past.nameObjects(&found.Old)
		s.Hooks = append(s.Hooks, found)
	case err != nil && !was.HasOwnCode: // beside code of its own, the install had overwritten nothing
		s.Untraced = append(s.Untraced, UntracedFile{now.File, true, err})
	}
}
