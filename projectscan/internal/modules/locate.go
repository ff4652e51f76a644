package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"botscent/internal/base/script"
)

// maxSettingsDepth bounds chains of "extends" and nested conditions of "exports".
const maxSettingsDepth = 5

// LocateFrom returns the project's file that specifier names in importer, or "".
func (g *Graph) LocateFrom(importer, specifier string) string {
	key := [2]string{path.Dir(importer), specifier}
	file, ok := g.located[key]
	if !ok {
		for _, candidate := range g.candidates(key[0], specifier) {
			if file = g.withExtension(candidate); file != "" {
				break
			}
		}
		g.located[key] = file
	}
	return file
}

func (g *Graph) candidates(dir, specifier string) []string {
	if strings.HasPrefix(specifier, ".") {
		return []string{path.Join(dir, specifier)}
	}
	var found []string
	if config := g.nearest(dir, "tsconfig.json", "jsconfig.json"); config != "" {
		found = g.aliasesIn(config, maxSettingsDepth).expand(specifier)
	}
	manifest := g.nearest(dir, "package.json")
	home := path.Dir(manifest)
	switch {
	case strings.HasPrefix(specifier, "#"):
		return append(found, mapped(gjson.Get(g.json(manifest), "imports"), home, specifier)...)
	case strings.HasPrefix(specifier, "@/"), strings.HasPrefix(specifier, "~/"):
		// The usual meaning, for an alias that is declared where the scan does not look.
		return append(found, path.Join(home, "src", specifier[2:]), path.Join(home, specifier[2:]))
	}
	return append(found, g.inWorkspace(specifier)...)
}

func (g *Graph) nearest(dir string, names ...string) string {
	for ; ; dir = path.Dir(dir) {
		for _, name := range names {
			if file := path.Join(dir, name); g.isFile(file) {
				return file
			}
		}
		if dir == path.Dir(dir) {
			return ""
		}
	}
}

func (g *Graph) withExtension(name string) string {
	if script.IsSource(name) {
		if g.isFile(name) {
			return name
		}
		// TypeScript's "./a.js" means a.ts.
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	for _, stem := range []string{name, path.Join(name, "index")} {
		for _, extension := range script.Extensions() {
			if g.isFile(stem + extension) {
				return stem + extension
			}
		}
	}
	return ""
}

// aliases are a tsconfig's paths and baseUrl.
type aliases struct {
	paths    gjson.Result
	pathsDir string
	baseURL  string // "" if not set
}

func (g *Graph) aliasesIn(config string, depth int) (found aliases) {
	if known, ok := g.aliases[config]; ok {
		return known
	}
	g.aliases[config] = found // a file that extends itself adds nothing
	defer func() { g.aliases[config] = found }()
	json, dir := g.json(config), path.Dir(config)
	for _, parent := range gjson.Get(json, "extends").Array() {
		if depth > 0 && strings.HasPrefix(parent.Str, ".") {
			inherited := g.aliasesIn(path.Join(dir, strings.TrimSuffix(parent.Str, ".json")+".json"), depth-1)
			if inherited.paths.Exists() || inherited.baseURL != "" {
				found = inherited
			}
		}
	}
	if paths := gjson.Get(json, "compilerOptions.paths"); paths.Exists() {
		found.paths, found.pathsDir = paths, dir
	}
	if base := gjson.Get(json, "compilerOptions.baseUrl"); base.Exists() {
		found.baseURL = path.Join(dir, base.Str)
	}
	return found
}

func (a aliases) expand(specifier string) []string {
	if a.baseURL == "" {
		return mapped(a.paths, a.pathsDir, specifier)
	}
	return append(mapped(a.paths, a.baseURL, specifier), path.Join(a.baseURL, specifier))
}

// mapped looks specifier up in an object whose keys may hold one "*". The most exact key wins.
func mapped(table gjson.Result, dir, specifier string) (found []string) {
	best := -1
	for key, value := range table.Map() {
		prefix, suffix, wild := strings.Cut(key, "*")
		rest, hasPrefix := strings.CutPrefix(specifier, prefix)
		star, hasSuffix := strings.CutSuffix(rest, suffix)
		rank := len(prefix)
		if !wild {
			rank++
		}
		if !hasPrefix || !hasSuffix || !wild && rest != "" || rank <= best {
			continue
		}
		best, found = rank, nil
		for _, target := range targets(value, maxSettingsDepth) {
			found = append(found, path.Join(dir, strings.Replace(target, "*", star, 1)))
		}
	}
	return found
}

// targets flattens a string, a list of them or an object of conditions.
func targets(value gjson.Result, depth int) (found []string) {
	if value.Type == gjson.String && !strings.HasSuffix(value.Str, ".d.ts") {
		return []string{value.Str}
	}
	if depth > 0 && value.Type == gjson.JSON {
		value.ForEach(func(_, inner gjson.Result) bool {
			found = append(found, targets(inner, depth-1)...)
			return true
		})
	}
	return found
}

func (g *Graph) inWorkspace(specifier string) []string {
	for name, dir := range g.workspace {
		if strings.HasPrefix(specifier+"/", name+"/") {
			return g.inPackage(dir, "."+specifier[len(name):])
		}
	}
	return nil
}

func (g *Graph) inPackage(dir, subpath string) []string {
	manifest := g.json(path.Join(dir, "package.json"))
	exports := gjson.Get(manifest, "exports")
	found := mapped(exports, dir, subpath)
	if subpath == "." && found == nil {
		for _, target := range slices.Concat(targets(exports, maxSettingsDepth), targets(gjson.Get(manifest, "main"), 0)) {
			found = append(found, path.Join(dir, target))
		}
	}
	return append(found, path.Join(dir, subpath), path.Join(dir, "src", subpath))
}
