package projectscan

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/history"
	"botscent/projectscan/internal/modules"
	"botscent/projectscan/proxy"
)

// This file answers what a repair has to know before it writes.

// Recover returns an old file as it was committed, and one that it imports and that the project has since lost, if any.
// The file's content must fit into old.Here.
func (p *Project) Recover(ctx context.Context, old proxy.Old) (content []byte, missing string, err error) {
	repository := history.Find(path.Join(string(p.disk), old.Repository))
	if repository == nil {
		return nil, "", errors.New("the repository is gone")
	}
	defer repository.Close()
	base, err := repository.Snapshot(ctx, old.Commit, string(p.disk))
	if err == nil {
		content, err = base.Bytes(old.File)
	}
	if err != nil {
		return nil, "", err
	}
	return content, lostImport(ctx, base, old.File, files.Overlay{Under: p.tree(), Changed: Changes{old.Here: content}}, old.Here), nil
}

// RelativeImports returns the specifiers that tie a file to its folder, each once.
func (p *Project) RelativeImports(ctx context.Context, file string) []string {
	module, err := modules.NewGraph(ctx, p.tree(), nil).Load(file)
	if err != nil {
		return nil
	}
	specifiers := slices.Compact(slices.Sorted(slices.Values(module.Loads())))
	return slices.DeleteFunc(specifiers, func(specifier string) bool { return !strings.HasPrefix(specifier, ".") })
}

func lostImport(ctx context.Context, before files.Tree, was string, after files.Tree, is string) string {
	then, now := modules.NewGraph(ctx, before, nil), modules.NewGraph(ctx, after, nil)
	old, oldErr := then.Load(was)
	restored, err := now.Load(is)
	if oldErr != nil || err != nil {
		return ""
	}
	for _, specifier := range old.Loads() {
		if file := then.Locate(old, specifier); file != "" && now.Locate(restored, specifier) == "" {
			return file
		}
		// Data, such as JSON, is no module of the graph.
		_, wasErr := before.Read(path.Join(path.Dir(was), specifier))
		if _, err := after.Read(path.Join(path.Dir(is), specifier)); strings.HasPrefix(specifier, ".") && wasErr == nil && err != nil && now.Locate(restored, specifier) == "" {
			return path.Join(path.Dir(was), specifier)
		}
	}
	return ""
}

// Wraps reports whether the proxy in file runs just what it ran in the earlier project, on the same paths, inside one wrap.
func (p *Project) Wraps(ctx context.Context, earlier *Project, pkg Package, file string) bool {
	return proxy.Wraps(ctx, p.tree(), earlier.tree(), file, !pkg.Uses(proxy.Framework))
}
