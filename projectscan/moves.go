package projectscan

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/history"
	"botscent/projectscan/internal/manifest"
	"botscent/projectscan/proxy"
)

// maxMoveDepth is how deep the base is searched for a package that has moved, as to apps/site/web.
const maxMoveDepth = 3

// isNew reports whether the base has no package in dir, and now has.
func (p *past) isNew(now files.Tree, dir string) bool {
	hasPackage := func(tree files.Tree) bool {
		entries, _ := tree.List(dir)
		return slices.Contains(entries, files.Entry{Name: manifest.PackageJSON})
	}
	return !hasPackage(p.snapshot) && hasPackage(now)
}

// formerDir returns where now's package in dir was at the base. Without this, a proxy that
// was replaced while its folder was renamed would look new.
func (p *past) formerDir(now files.Tree, dir string) string {
	if !p.isNew(now, dir) {
		return dir
	}
	moved, _ := manifestIn(now, dir)
	var gone []string
	for _, other := range p.packageDirs() {
		was, _ := manifestIn(p.snapshot, other)
		is, stays := manifestIn(now, other)
		switch {
		case was.Name != "" && was.Name == moved.Name && is.Name != was.Name:
			return other
		case !stays && was.Name == "" && moved.Name == "", p.gaveProxy(now, other, dir):
			gone = append(gone, other)
		}
	}
	if len(gone) == 1 {
		return gone[0]
	}
	return dir
}

// gaveProxy reports whether a proxy has moved as it was, which shows a package that changed its name too.
func (p *past) gaveProxy(now files.Tree, from, to string) bool {
	for _, place := range []string{".", "src"} {
		entries, _ := now.List(path.Join(to, place))
		for _, entry := range entries {
			if file := path.Join(place, entry.Name); proxy.IsFileName(file) {
				is, _ := now.Read(path.Join(to, file))
				was, _ := p.snapshot.Read(path.Join(from, file))
				_, err := now.Read(path.Join(from, file))
				return is != "" && is == was && err != nil
			}
		}
	}
	return false
}

// vanishedProxies returns the proxies that the base's packages no longer have.
// A new package may be one of those under another name.
func (s *scan) vanishedProxies(ctx context.Context) (found []proxy.Finding) {
	checkout := s.past.checkout(ctx)
	for _, dir := range s.past.packageDirs() {
		declared, _ := manifestIn(s.past.snapshot, dir)
		_, usedNext := declared.Dependencies[s.proxied.NPM[0]]
		_, finding := proxy.Judge(ctx, proxy.Package{Dir: dir, BaseDir: dir, Next: usedNext, Now: checkout, Base: s.past.snapshot})
		if finding != nil && finding.State == proxy.Deleted {
			s.past.nameObjects(&finding.Old)
			found = append(found, *finding)
		}
	}
	return found
}

// packageDirs searches the project and the repository around it, since the project's own folder may be what moved.
func (p *past) packageDirs() []string {
	top, _ := filepath.Rel(string(p.disk), p.repository.Root)
	dirs := slices.Concat(p.packagesBelow(".", true, maxMoveDepth), p.packagesBelow(filepath.ToSlash(top), true, maxMoveDepth))
	for i, dir := range dirs {
		// One spelling for each, also when the way from the top leads back into the project.
		inside, _ := filepath.Rel(string(p.disk), filepath.Join(string(p.disk), dir))
		dirs[i] = filepath.ToSlash(inside)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// packagesBelow ignores errors, which reading the package's own directory then meets.
func (p *past) packagesBelow(dir string, isTop bool, depth int) (dirs []string) {
	entries, _ := p.snapshot.List(dir)
	if slices.Contains(entries, files.Entry{Name: manifest.PackageJSON}) {
		if dirs = []string{dir}; !isTop {
			return dirs
		}
	}
	for _, entry := range entries {
		if entry.Dir && depth > 0 && entry.Name[0] != '.' && !files.Generated(nil).Has(entry.Name, isTop) {
			dirs = append(dirs, p.packagesBelow(path.Join(dir, entry.Name), false, depth-1)...)
		}
	}
	return dirs
}

// checkout returns the whole working tree, by paths from the project.
func (p *past) checkout(ctx context.Context) files.Tree {
	return p.whole(ctx, fromProject{files.Disk(p.repository.Root), p.snapshot})
}

type fromProject struct {
	top   files.Tree
	names *history.Snapshot
}

func (t fromProject) List(dir string) ([]files.Entry, error) {
	return t.top.List(t.names.RepositoryPath(dir))
}

func (t fromProject) Read(file string) (string, error) {
	return t.top.Read(t.names.RepositoryPath(file))
}
