package projectscan

import (
	"context"
	"maps"
	"path"
	"slices"

	"botscent/internal/base/script"
	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/manifest"
	"botscent/projectscan/internal/modules"
)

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
	then := exporter{earlier.tree(), modules.NewGraph(ctx, earlier.tree(), workspace)}
	now := exporter{p.tree(), modules.NewGraph(ctx, p.tree(), workspace)}
	for _, importer := range importers {
		text, _ := now.tree.Read(importer)
		for _, use := range script.Imports(text) {
			was := then.Locate(&modules.Module{Path: importer}, use.Specifier)
			if _, edited := p.changed[was]; !edited {
				continue
			}
			is := now.Locate(&modules.Module{Path: importer}, use.Specifier)
			for _, name := range then.takenBy(use, was) {
				if then.exports(was, name) && !now.exports(is, name) {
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

// exporter tells what the files of one version of a project export.
type exporter struct {
	tree files.Tree
	*modules.Graph
}

func (e exporter) exports(file, name string) bool {
	if module, err := e.Load(file); err == nil {
		if export, _ := e.Export(module, name); export != nil {
			return true
		}
	}
	text, _ := e.tree.Read(file)
	return script.ExportsType(text, name)
}

// takenBy returns the names that an import may take from file.
func (e exporter) takenBy(use script.Import, file string) []string {
	names := slices.Clone(use.Names)
	if text, _ := e.tree.Read(file); use.Whole {
		for _, token := range script.Tokens(text) {
			if token.IsWord() && !slices.Contains(names, token.Text) {
				names = append(names, token.Text)
			}
		}
	}
	return names
}
