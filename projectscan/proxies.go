package projectscan

import (
	"cmp"
	"context"
	"path"
	"slices"

	"botscent/internal/tech"
	"botscent/projectscan/proxy"
)

// judge adds the facts of each package, and what became of its proxy and its client hook.
func (s *scan) judge(ctx context.Context, packages []*pkg) {
	for _, pkg := range packages {
		s.BrokenManifests = append(s.BrokenManifests, pkg.broken...)
		if pkg.name != "" {
			s.workspace[pkg.name] = pkg.dir
		}
	}
	for _, pkg := range packages {
		if ctx.Err() != nil {
			return
		}
		past := s.past.of(ctx, pkg.dir)
		facts := s.factsOf(pkg)
		subject := proxy.Package{
			Dir: pkg.dir, BaseDir: pkg.dir, Next: facts.Uses(tech.NextJS), Workspace: s.workspace, Now: past.whole(ctx, s.tree()), BaseErr: past.err,
		}
		if subject.Next {
			subject.NextMajor = facts.Version.Major
		}
		if past.snapshot != nil {
			subject.Base, subject.BaseDir = past.snapshot, past.formerDir(past.checkout(ctx), pkg.dir)
		}
		// An Nx application has a next.config but no package.json.
		if pkg.isNPM || pkg.files != nil || pkg.dir == "." {
			s.judgeProxy(ctx, subject, past)
		}
		locate(ctx, &facts, pkg, subject)
		s.judgeHook(ctx, facts, subject, past)
		s.Packages = append(s.Packages, facts)
	}
}

func (s *scan) judgeProxy(ctx context.Context, subject proxy.Package, past *past) {
	finding := proxy.Judge(ctx, subject)
	if finding == nil {
		return
	}
	past.nameObjects(&finding.Old)
	if s.traces && finding.Alone && finding.Old.Wrapped && finding.State != proxy.Replaced {
		finding = tracedProxy(ctx, subject, past, finding)
	}
	s.Proxies = append(s.Proxies, *finding)
	s.mayHaveMoved = s.mayHaveMoved || past == s.past && finding.State == proxy.New && past.isNew(subject.Now, subject.Dir)
}

// tracedProxy returns a replacement if the install dropped the proxy's own code, and else the finding as it is.
func tracedProxy(ctx context.Context, subject proxy.Package, past *past, finding *proxy.Finding) *proxy.Finding {
	at := func(now moment) proxy.Package {
		return proxy.Package{Dir: now.dir, Next: subject.Next, Workspace: subject.Workspace, Now: now}
	}
	against := func(now proxy.Package, base moment) *proxy.Finding {
		now.Base, now.BaseDir = base, base.dir
		return cmp.Or(proxy.Judge(ctx, now), &proxy.Finding{})
	}
	uses := func(m moment) (bool, []string, error) { return proxy.Uses(ctx, at(m)) }
	arrivals, err := trace{past, []string{"proxy", "middleware"}, uses}.arrivals(moment{past.snapshot, subject.BaseDir})
	if err != nil {
		finding.Untraced = err.Error()
	}
	for _, arrival := range arrivals {
		switch then := against(at(arrival.commit), arrival.before); {
		case then.State == proxy.Replaced:
			if now := against(subject, arrival.before); now.State == proxy.Replaced {
				now.Install = ShortCommit(arrival.commit.Commit)
				past.at(arrival.before.Snapshot).nameObjects(&now.Old)
				return now
			}
		case !then.Alone:
			return finding // the install kept the code, and its removal was a later decision
		}
	}
	return finding
}

// judgeHook finds a client hook whose own code gave way to the library's import.
func (s *scan) judgeHook(ctx context.Context, facts Package, subject proxy.Package, past *past) {
	stem := facts.hookStem()
	if stem == "" || past.snapshot == nil {
		return
	}
	now := proxy.ReadHook(ctx, subject.Now, subject.Dir, stem)
	if !now.UsesLibrary || now.HasOwnCode {
		return
	}
	read := func(m moment) proxy.Hook { return proxy.ReadHook(ctx, m, m.dir, stem) }
	found, base := OverwrittenHook{File: now.File}, moment{past.snapshot, subject.BaseDir}
	if s.traces && read(base).UsesLibrary {
		uses := func(m moment) (bool, []string, error) { return read(m).UsesLibrary, nil, nil }
		arrivals, _ := trace{past, []string{stem}, uses}.arrivals(base)
		if len(arrivals) == 0 || read(arrivals[0].commit).HasOwnCode {
			return
		}
		base, found.Install, past = arrivals[0].before, ShortCommit(arrivals[0].commit.Commit), past.at(arrivals[0].before.Snapshot)
	}
	if was := read(base); was.HasOwnCode && !was.UsesLibrary {
		found.Old = proxy.Old{File: was.File, Here: path.Join(path.Dir(now.File), path.Base(was.File))}
		past.nameObjects(&found.Old)
		s.Hooks = append(s.Hooks, found)
	}
}

// settleProxies does what needs every package's finding, and the imports.
func (s *scan) settleProxies(ctx context.Context) {
	if s.mayHaveMoved {
		for _, gone := range s.past.vanishedProxies(ctx) {
			if !slices.ContainsFunc(s.Proxies, func(found proxy.Finding) bool { return found.Old.File == gone.File }) {
				s.Proxies = append(s.Proxies, gone)
			}
		}
	}
	s.dropMoved()
	s.Proxies = append(s.Proxies, s.misplacedProxies()...)
	for _, found := range s.Imports {
		if owner := s.PackageOf(found.File); len(s.Proxies) > 0 && !s.hasProxy(owner) && owner.Serves && !slices.Contains(s.OtherApps, owner.Dir) {
			s.OtherApps = append(s.OtherApps, owner.Dir)
		}
	}
}

func (r Result) hasProxy(owner Package) bool {
	return slices.ContainsFunc(r.Proxies, func(found proxy.Finding) bool {
		return found.State != proxy.Deleted && r.PackageOf(found.File).Dir == owner.Dir
	})
}

// dropMoved forgets a deletion when another package's proxy was compared with that very file.
func (s *scan) dropMoved() {
	all := slices.Clone(s.Proxies)
	s.Proxies = slices.DeleteFunc(s.Proxies, func(gone proxy.Finding) bool {
		return gone.State == proxy.Deleted && slices.ContainsFunc(all, func(other proxy.Finding) bool {
			return other.State != proxy.Deleted && other.Old.File == gone.File
		})
	})
}

// misplacedProxies finds a proxy in a folder where Next.js does not look, such as app/.
func (s *scan) misplacedProxies() (found []proxy.Finding) {
	for _, use := range s.Imports {
		owner := s.PackageOf(use.File)
		if !owner.Uses(tech.NextJS) || s.hasProxy(owner) || use.Entry != proxy.NextEntry || !proxy.IsFileName(use.File) || !s.isLive(use.File) {
			continue
		}
		if dir := path.Dir(use.File); dir != owner.Dir && dir != path.Join(owner.Dir, "src") {
			found = append(found, proxy.Finding{
				State: proxy.NotLoaded, File: use.File, Line: use.Line, Entry: use.Entry, Belongs: owner.Next.Place(use.File, owner.Version.Major),
				Reason: "Next.js loads it only from the package's root or src/",
			})
		}
	}
	return found
}
