package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/script"
	"botscent/internal/base/versions"
	"botscent/projectscan"
)

// This file tells whether a project's own Node.js and TypeScript can load the library, which is an ES module.

const (
	// requiresModules are the releases of Node.js whose require() loads one.
	requiresModules = "^20.19 || >=22.12"
	nodeThatCan     = ": that takes 22.12 or later"
)

// oldLines are the names of the long-term releases up to 18.
var oldLines = []string{"argon", "boron", "carbon", "dubnium", "erbium", "fermium", "gallium", "hydrogen"}

// whyRequireFails names a pin of the package, or of one around it, that allows no Node.js which can require the library; or returns "".
func whyRequireFails(f *projectscan.Folder) string {
	for dir := f.Dir; ; dir = path.Dir(dir) {
		pins := nodePinsIn(f, dir)
		for _, pin := range pins {
			if !allowsRequire(pin.allowed) {
				return fmt.Sprintf("%s pins Node.js to %s, whose require() cannot load the library", pin.file, pin.allowed)
			}
		}
		if pins != nil || dir == "." {
			return ""
		}
	}
}

type nodePin struct{ file, allowed string }

func nodePinsIn(f *projectscan.Folder, dir string) (pins []nodePin) {
	for _, list := range [][2]string{{".node-version", ""}, {".nvmrc", ""}, {".tool-versions", "nodejs "}} {
		file, tool := path.Join(dir, list[0]), list[1]
		text, _ := f.Read(file)
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			if allowed, isNode := strings.CutPrefix(strings.TrimSpace(line), tool); isNode && allowed != "" {
				pins = append(pins, nodePin{file, allowed})
			}
		}
	}
	manifest := f.First(path.Join(dir, "package.json"))
	for _, key := range []string{"engines", "volta"} {
		if allowed, _ := f.Graph.Config(manifest).Get(key, "node").Text(""); allowed != "" {
			pins = append(pins, nodePin{manifest, allowed})
		}
	}
	return pins
}

func allowsRequire(pin string) bool {
	if name, isLine := strings.CutPrefix(strings.ToLower(pin), "lts/"); isLine {
		return !slices.Contains(oldLines, name)
	}
	return versions.Parse(pin).Overlaps(versions.Parse(requiresModules))
}

// compilerOption returns one of TypeScript's in lower case, or "".
func compilerOption(f *projectscan.Folder, name string) string {
	value, _ := f.Graph.Config(f.First(f.Path("tsconfig.json"))).Get("compilerOptions", name).Text("")
	return strings.ToLower(value)
}

// runsAsCommonJS also takes TypeScript that is compiled to it.
func runsAsCommonJS(f *projectscan.Folder, m *script.Module) bool {
	if path.Ext(m.Path) != ".ts" {
		return m.UsesRequire() || path.Ext(m.Path) == ".cts"
	}
	format := compilerOption(f, "module")
	return m.UsesRequire() || format == "commonjs" || strings.HasPrefix(format, "node") && !f.Module
}

// typeScriptFindsEntries is false where the compiler resolves as Node.js 10 did. It then misses the library's
// entries, which Node.js itself loads, and fails the build, unless the installed copy maps their types for it.
func typeScriptFindsEntries(f *projectscan.Folder, m *script.Module) bool {
	if ending := path.Ext(m.Path); ending != ".ts" && ending != ".tsx" || m.UsesRequire() || f.Library.MapsTypes {
		return true
	}
	resolution := compilerOption(f, "moduleResolution")
	return resolution != "node" && resolution != "node10" && (resolution != "" || compilerOption(f, "module") != "commonjs")
}
