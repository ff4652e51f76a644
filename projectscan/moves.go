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

// isNew reports whether the base has no package in this one's directory.
func (p *past) isNew(pkg *pkg) bool {
	_, existed := packageName(p.snapshot, pkg.dir)
	return pkg.isNPM && !existed
}

// formerDir returns where the package was at the base. Without this, a proxy that
// was replaced while its folder was renamed would look new.
func (p *past) formerDir(pkg *pkg) string {
	if !p.isNew(pkg) {
		return pkg.dir
	}
	var gone []string
	checkout := p.checkout()
	for _, dir := range p.packageDirs() {
		was, _ := packageName(p.snapshot, dir)
		now, stays := packageName(checkout, dir)
		switch {
		case was != "" && was == pkg.name && (!stays || now != was):
			return dir
		case !stays && was == "" && pkg.name == "":
			gone = append(gone, dir)
		}
	}
	if len(gone) == 1 {
		return gone[0]
	}
	return pkg.dir
}

// vanishedProxies returns the proxies that the base's packages no longer have.
// A new package may be one of those under another name.
func (p *past) vanishedProxies(ctx context.Context) (found []proxy.Finding) {
	checkout := p.checkout()
	for _, dir := range p.packageDirs() {
		text, _ := p.snapshot.Read(path.Join(dir, manifest.PackageJSON))
		declared, _ := manifest.Parse(manifest.PackageJSON, text)
		_, usedNext := declared.Dependencies["next"]
		finding := proxy.Judge(ctx, proxy.Package{Dir: dir, BaseDir: dir, Next: usedNext, Now: checkout, Base: p.snapshot})
		if finding != nil && finding.State == proxy.Deleted {
			p.nameObjects(&finding.Old)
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
		if entry.Dir && depth > 0 && entry.Name[0] != '.' && !files.IsGenerated(entry.Name, isTop) {
			dirs = append(dirs, p.packagesBelow(path.Join(dir, entry.Name), false, depth-1)...)
		}
	}
	return dirs
}

// checkout returns the whole working tree, by paths from the project.
func (p *past) checkout() files.Tree {
	root := files.Disk(p.repository.Root)
	if p.repository.Sparse() {
		return fromProject{sparseCopy{root, p.snapshot.FromTop()}, p.snapshot}
	}
	return fromProject{root, p.snapshot}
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
