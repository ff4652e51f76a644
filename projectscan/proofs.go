package projectscan

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/history"
	"botscent/projectscan/internal/manifest"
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
	then, now := modules.NewGraph(ctx, base, nil), modules.NewGraph(ctx, p.With(Changes{old.Here: content}).tree(), nil)
	if module, err := then.Load(old.File); err == nil {
		for _, specifier := range module.Loads() {
			if file := importedFile(then, old.File, specifier); file != "" && importedFile(now, old.Here, specifier) == "" {
				return content, file, nil
			}
		}
	}
	return content, "", nil
}

// importedFile also finds data, such as JSON, which is no module of the graph.
func importedFile(graph *modules.Graph, importer, specifier string) string {
	file, data := graph.LocateFrom(importer, specifier), path.Join(path.Dir(importer), specifier)
	if file == "" && strings.HasPrefix(specifier, ".") && graph.Has(data, false) {
		return data
	}
	return file
}

// RelativeImports returns the specifiers that tie a file to its folder, each once. Those of types count too.
func (p *Project) RelativeImports(file string) (specifiers []string) {
	text, _ := p.tree().Read(file)
	for _, use := range script.Imports(text) {
		if strings.HasPrefix(use.Specifier, ".") && !slices.Contains(specifiers, use.Specifier) {
			specifiers = append(specifiers, use.Specifier)
		}
	}
	return specifiers
}

// Wraps reports whether the proxy in file runs just what it ran in the earlier project, on the same paths, inside one wrap.
func (p *Project) Wraps(ctx context.Context, earlier *Project, pkg Package, file string) bool {
	return proxy.Wraps(ctx, p.tree(), earlier.tree(), file, !pkg.Uses(proxy.Framework))
}

// LostExport is a name that Importer takes from File, and that an edit would take away.
type LostExport struct{ Importer, Name, File string }

// LostExport returns an import that works in the earlier project and not in this one.
func (p *Project) LostExport(ctx context.Context, earlier *Project) (LostExport, bool) {
	importers, workspace := slices.Sorted(maps.Keys(p.changed)), map[string]string{}
	files.Walker{
		Generated: p.generated,
		Tracks:    func(string) bool { return false }, Link: func(string) {}, Unreadable: func(string, error) {},
		Wants: func(file string) bool { return path.Base(file) == manifest.PackageJSON || p.mayImport(file) },
		File: func(file string) {
			if p.mayImport(file) {
				importers = append(importers, file)
			} else if declared, _ := manifestIn(p.disk, path.Dir(file)); declared.Name != "" {
				workspace[declared.Name] = path.Dir(file)
			}
		},
	}.Walk(ctx, p.disk)
	then, now := modules.NewGraph(ctx, earlier.tree(), workspace), modules.NewGraph(ctx, p.tree(), workspace)
	for _, importer := range importers {
		text, _ := now.Read(importer)
		for _, use := range script.Imports(text) {
			was := then.LocateFrom(importer, use.Specifier)
			if _, edited := p.changed[was]; !edited {
				continue
			}
			is := now.LocateFrom(importer, use.Specifier)
			for _, name := range takenBy(use, then, was) {
				if exports(then, was, name) && !exports(now, is, name) {
					return LostExport{importer, name, was}, true
				}
			}
			if is == "" {
				return LostExport{importer, "the code", was}, true
			}
		}
	}
	return LostExport{}, false
}

func (s *Scanner) mayImport(file string) bool {
	_, isComponent := s.imports.Components[path.Ext(file)]
	return script.IsSource(file) || isComponent || path.Ext(file) == ".mdx"
}

// exports reports whether a file has an export of this name, be it only a type.
func exports(graph *modules.Graph, file, name string) bool {
	if module, err := graph.Load(file); err == nil {
		if export, _ := graph.Export(module, name); export != nil {
			return true
		}
	}
	text, _ := graph.Read(file)
	return script.ExportsType(text, name)
}

// takenBy returns the names that an import may take from file.
func takenBy(use script.Import, tree files.Tree, file string) []string {
	names := slices.Clone(use.Names)
	if text, _ := tree.Read(file); use.Whole {
		for _, token := range script.Tokens(text) {
			if token.IsWord() && !slices.Contains(names, token.Text) {
				names = append(names, token.Text)
			}
		}
	}
	return names
}
