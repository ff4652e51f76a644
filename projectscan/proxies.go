package projectscan

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/prefer"
	"botscent/projectscan/proxy"
)

// judgeProxy finds where a package has its proxy, and what became of that.
func (s *scan) judgeProxy(ctx context.Context, f *Folder) {
	subject := proxy.Package{Dir: f.Dir, Next: f.Uses(proxy.Framework), Workspace: s.workspace, Now: f.Tree, BaseErr: f.base.err}
	if subject.Next {
		subject.Dir, subject.Version = s.applicationDir(f), f.VersionOf(s.proxied.NPM[0])
	} else if !f.IsNPM && f.configs == nil && f.Dir != "." { // an Nx application has a configuration, and no package.json
		return
	}
	if f.base.snapshot != nil {
		f.base.dir = f.base.formerDir(f.base.checkout(ctx), subject.Dir)
		subject.Base, subject.BaseDir = f.base.snapshot, f.base.dir
	}
	var finding *proxy.Finding
	if f.Proxy, finding = proxy.Judge(ctx, subject); finding == nil {
		return
	}
	f.base.nameObjects(&finding.Old)
	if s.traces && finding.Alone && finding.Old.Wrapped && finding.State != proxy.Replaced {
		replaced, err := traceProxy(ctx, subject, f.base)
		if finding = cmp.Or(replaced, finding); err != nil {
			s.untraced(f, finding.File, err)
		}
	}
	s.Proxies = append(s.Proxies, *finding)
	s.mayHaveMoved = s.mayHaveMoved || f.base.past == s.past && finding.State == proxy.New && s.past.isNew(f.Tree, subject.Dir)
}

// applicationDir takes the folder that has the routes, since a script's words can be misread, and a custom server names it only in code.
func (s *scan) applicationDir(f *Folder) string {
	dirs := []string{f.Dir}
	if command := f.Command(s.proxied.Program); !command.Unknown && !command.elsewhere {
		dirs = []string{command.Dir, f.Dir}
	}
	for _, file := range s.mentioning {
		if proxy.IsFileName(file) && s.byDir.ownerOf(file) == f && !f.IsTest(file) {
			dirs = append(dirs, strings.TrimSuffix(path.Dir(file), "/src"))
		}
	}
	return prefer.Best(dirs, func(dir string) bool {
		return slices.ContainsFunc(proxy.RouteDirs, func(routes string) bool { return f.HasDir(path.Join(dir, routes)) })
	})[0]
}

// traceProxy returns a replacement if the install dropped the proxy's own code.
func traceProxy(ctx context.Context, subject proxy.Package, base moment) (*proxy.Finding, error) {
	at := func(now moment) proxy.Package {
		return proxy.Package{Dir: now.dir, Next: subject.Next, Workspace: subject.Workspace, Now: now.snapshot}
	}
	against := func(now proxy.Package, base moment) *proxy.Finding {
		now.Base, now.BaseDir = base.snapshot, base.dir
		_, finding := proxy.Judge(ctx, now)
		return cmp.Or(finding, &proxy.Finding{})
	}
	uses := func(m moment) (bool, []string, error) { return proxy.Uses(ctx, at(m)) }
	arrivals, err := trace{proxy.Stems, uses}.arrivals(base)
	for _, arrival := range arrivals {
		switch then := against(at(arrival.commit), arrival.before); {
		case then.State == proxy.HistoryUnread:
			err = errors.New(then.Reason)
		case then.State == proxy.Replaced:
			if now := against(subject, arrival.before); now.State == proxy.Replaced {
				now.Install = shortCommit(arrival.commit.snapshot.Commit)
				arrival.before.nameObjects(&now.Old)
				return now, nil
			}
		case !then.Alone:
			return nil, nil // the install kept the code, and its removal was a later decision
		}
	}
	return nil, err
}

// judgeHook finds a client hook whose own code gave way to the library's import.
func (s *scan) judgeHook(ctx context.Context, f *Folder) {
	if f.Hook == "" || f.base.snapshot == nil {
		return
	}
	stem := strings.TrimSuffix(path.Base(f.Hook), path.Ext(f.Hook))
	if now := proxy.ReadHook(ctx, f.Tree, cmp.Or(f.Proxy.Dir, f.Dir), stem); now.File != f.Hook || !now.UsesLibrary || now.HasOwnCode {
		return
	}
	read := func(m moment) proxy.Hook { return proxy.ReadHook(ctx, m.snapshot, m.dir, stem) }
	uses := func(m moment) (bool, []string, error) { hook := read(m); return hook.UsesLibrary, nil, hook.Err }
	found, before, was := OverwrittenHook{File: f.Hook}, f.base, read(f.base)
	err := was.Err
	if s.traces && was.UsesLibrary {
		var arrivals []arrival
		if arrivals, err = (trace{[]string{stem}, uses}).arrivals(f.base); len(arrivals) > 0 && !read(arrivals[0].commit).HasOwnCode {
			before, was, found.Install = arrivals[0].before, read(arrivals[0].before), shortCommit(arrivals[0].commit.snapshot.Commit)
		}
	}
	switch {
	case was.HasOwnCode && !was.UsesLibrary:
		found.Old = proxy.Old{File: was.File, Here: path.Join(path.Dir(f.Hook), path.Base(was.File))}
		before.nameObjects(&found.Old)
		s.Hooks = append(s.Hooks, found)
	case err != nil && !was.HasOwnCode: // beside code of its own, the install had overwritten nothing
		s.untraced(f, f.Hook, err)
	}
}

// settleProxies does what needs every package's finding, and the imports.
func (s *scan) settleProxies(ctx context.Context) {
	if s.mayHaveMoved {
		for _, gone := range s.vanishedProxies(ctx) {
			if !slices.ContainsFunc(s.Proxies, func(found proxy.Finding) bool { return found.Old.File == gone.File }) {
				s.Proxies = append(s.Proxies, gone)
			}
		}
	}
	judged := Result{Packages: s.Packages, Proxies: slices.Clone(s.Proxies)}
	s.Proxies = slices.DeleteFunc(s.Proxies, func(found proxy.Finding) bool {
		return slices.ContainsFunc(judged.Proxies, func(other proxy.Finding) bool { return s.accountsFor(other, found) })
	})
	for _, p := range s.Packages {
		for _, use := range p.Imports {
			if found := p.Proxy.Misplaced(use.File, use.Line); found != nil && use.Entry == proxy.NextEntry && p.Uses(proxy.Framework) && !judged.hasProxy(p) {
				s.Proxies = append(s.Proxies, *found)
			}
		}
	}
}

// accountsFor reports whether a finding is only part of another package's: that of a proxy which has
// moved there, or of a library's file that has a proxy's name and is imported there.
func (r Result) accountsFor(other, found proxy.Finding) bool {
	if found.State == proxy.Deleted {
		return other.State != proxy.Deleted && other.Old.File == found.File
	}
	isImported := other.File != found.File && slices.Contains(other.Reads, found.File)
	return isImported && r.PackageOf(found.File).Proxy.Routes == "" && found.State != proxy.Replaced // lost code is a fault wherever it was
}
