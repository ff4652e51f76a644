package projectscan

import (
	"context"
	"path"
	"slices"

	"botscent/projectscan/proxy"
)

func (s *scan) judgeProxies(ctx context.Context, packages []*pkg, project *past) {
	workspace, byDir := map[string]string{}, map[string]*pkg{}
	for _, pkg := range packages {
		byDir[pkg.dir] = pkg
		if pkg.name != "" {
			workspace[pkg.name] = pkg.dir
		}
	}
	hasProxy, mayHaveMoved := map[*pkg]bool{}, false
	for _, pkg := range packages {
		// An Nx application has a next.config but no package.json.
		if ctx.Err() != nil || !pkg.isNPM && pkg.files == nil && pkg.dir != "." {
			continue
		}
		past := project.of(ctx, pkg.dir)
		if finding := s.judgeProxy(ctx, pkg, workspace, past); finding != nil {
			s.Proxies = append(s.Proxies, *finding)
			hasProxy[pkg] = true
			mayHaveMoved = mayHaveMoved || past == project && finding.State == proxy.New && past.isNew(pkg)
		}
	}
	if mayHaveMoved {
		for _, gone := range project.vanishedProxies(ctx) {
			if !slices.ContainsFunc(s.Proxies, func(found proxy.Finding) bool { return found.Old.File == gone.File }) {
				s.Proxies = append(s.Proxies, gone)
			}
		}
	}
	s.dropMoved()
	if len(s.Proxies) == 0 {
		s.Proxies = s.misplacedProxies(byDir)
		return
	}
	for _, found := range s.Imports {
		if owner := ownerOf(found.File, byDir); !hasProxy[owner] && owner.serves() && !slices.Contains(s.OtherApps, owner.dir) {
			s.OtherApps = append(s.OtherApps, owner.dir)
		}
	}
}

func (s *scan) judgeProxy(ctx context.Context, pkg *pkg, workspace map[string]string, past *past) *proxy.Finding {
	_, usesNext := pkg.npm["next"]
	subject := proxy.Package{
		Dir: pkg.dir, Next: usesNext, NextMajor: pkg.nextMajor(), Workspace: workspace,
		Now: past.workingCopy(s.disk), BaseErr: past.err,
	}
	if past.snapshot != nil {
		subject.Base, subject.BaseDir = past.snapshot, past.formerDir(pkg)
	}
	finding := proxy.Judge(ctx, subject)
	if finding != nil && finding.Old.File != "" {
		past.nameObjects(&finding.Old)
	}
	return finding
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
func (s *scan) misplacedProxies(byDir map[string]*pkg) (found []proxy.Finding) {
	for _, use := range s.Imports {
		owner := ownerOf(use.File, byDir)
		if _, usesNext := owner.npm["next"]; !usesNext || use.Entry != proxy.NextEntry || !proxy.IsFileName(use.File) {
			continue
		}
		dir := path.Dir(use.File)
		if _, isOwnPackage := packageName(s.disk, dir); !isOwnPackage && dir != path.Join(owner.dir, "src") {
			found = append(found, proxy.Finding{
				State: proxy.NotLoaded, File: use.File, Line: use.Line, Entry: use.Entry,
				Reason: "Next.js loads it only from the package's root or src/",
			})
		}
	}
	return found
}
