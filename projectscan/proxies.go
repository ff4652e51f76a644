package projectscan

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"botscent/projectscan/internal/modules"
	"botscent/projectscan/proxy"
)

// judge finds what became of each package's proxy, and returns the folders to survey.
func (s *scan) judge(ctx context.Context, packages []*declarations) (folders []*Folder) {
	for _, declared := range packages {
		s.BrokenManifests = append(s.BrokenManifests, declared.broken...)
		if name := declared.npmManifest.Name; name != "" {
			s.workspace[name] = declared.dir
		}
	}
	for _, declared := range packages {
		if ctx.Err() != nil {
			break
		}
		past := s.past.of(ctx, declared.dir)
		f := &Folder{Package: s.factsOf(declared), Tree: past.whole(ctx, s.tree()), scan: s, declared: declared}
		f.Graph = modules.NewGraph(ctx, f.Tree, s.workspace)
		subject := proxy.Package{Dir: f.Dir, Next: f.Uses(proxy.Framework), Workspace: s.workspace, Now: f.Tree, BaseErr: past.err}
		if subject.Next {
			if command := f.Command(ProxyProgram()); !command.Unknown && !command.Elsewhere {
				subject.Dir = command.Dir
			}
			subject.NextMajor = f.Version.Major
		}
		if subject.BaseDir = subject.Dir; past.snapshot != nil {
			subject.Base, subject.BaseDir = past.snapshot, past.formerDir(past.checkout(ctx), subject.Dir)
		}
		// An Nx application has a framework's configuration but no package.json.
		if declared.isNPM || declared.files != nil || f.Dir == "." {
			s.judgeProxy(ctx, subject, past)
		}
		f.subject, folders = subject, append(folders, f)
	}
	return folders
}

// ProxyProgram is the command line of the framework whose proxy is judged, since its operand moves the proxy.
func ProxyProgram() Program {
	return Program{Names: []string{proxy.Dependency}, Commands: []string{"dev", "build", "start"}, Switches: proxy.Switches()}
}

func (s *scan) judgeProxy(ctx context.Context, subject proxy.Package, past *past) {
	finding := proxy.Judge(ctx, subject)
	if finding == nil {
		return
	}
	past.nameObjects(&finding.Old)
	if s.traces && finding.Alone && finding.Old.Wrapped && finding.State != proxy.Replaced {
		finding = s.tracedProxy(ctx, subject, past, finding)
	}
	s.Proxies = append(s.Proxies, *finding)
	s.mayHaveMoved = s.mayHaveMoved || past == s.past && finding.State == proxy.New && past.isNew(subject.Now, subject.Dir)
}

// tracedProxy returns a replacement if the install dropped the proxy's own code, and else the finding as it is.
func (s *scan) tracedProxy(ctx context.Context, subject proxy.Package, past *past, finding *proxy.Finding) *proxy.Finding {
	at := func(now moment) proxy.Package {
		return proxy.Package{Dir: now.dir, Next: subject.Next, Workspace: subject.Workspace, Now: now}
	}
	against := func(now proxy.Package, base moment) *proxy.Finding {
		now.Base, now.BaseDir = base, base.dir
		return cmp.Or(proxy.Judge(ctx, now), &proxy.Finding{})
	}
	uses := func(m moment) (bool, []string, error) { return proxy.Uses(ctx, at(m)) }
	arrivals, err := trace{past, []string{"proxy", "middleware"}, uses}.arrivals(moment{past.snapshot, subject.BaseDir})
	for _, arrival := range arrivals {
		switch then := against(at(arrival.commit), arrival.before); {
		case then.State == proxy.HistoryUnread:
			err = trace{past: past}.explain(errors.New(then.Reason))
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
	if err != nil {
		s.Untraced = append(s.Untraced, UntracedFile{File: finding.File, Reason: err})
	}
	return finding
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

// misplacedProxies finds a proxy in a folder where the framework does not look, such as app/.
func (s *scan) misplacedProxies() (found []proxy.Finding) {
	for _, use := range s.Imports {
		owner := s.PackageOf(use.File)
		if !owner.Uses(proxy.Framework) || s.hasProxy(owner) || use.Entry != proxy.NextEntry || !proxy.IsFileName(use.File) || !use.Live {
			continue
		}
		if dir := path.Dir(use.File); dir != owner.Next.Dir && dir != path.Join(owner.Next.Dir, "src") {
			found = append(found, proxy.Finding{
				State: proxy.NotLoaded, File: use.File, Line: use.Line, Entry: use.Entry, Belongs: owner.Next.Place(use.File, owner.Version.Major),
				Reason: proxy.Framework + " loads it only from the package's root or src/",
			})
		}
	}
	return found
}
