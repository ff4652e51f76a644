package catalog

import (
	"path"
	"strings"

	"botscent/projectscan"
)

// typeScriptFindsEntries is false where the compiler resolves as Node.js 10 did. It then misses the library's
// entries, which Node.js itself loads, and fails the build, unless the installed copy maps their types for it.
func typeScriptFindsEntries(f *projectscan.Folder, m *projectscan.Module) bool {
	if ending := path.Ext(m.Path); ending != ".ts" && ending != ".tsx" || m.UsesRequire() {
		return true
	}
	options := f.Graph.Config(f.First(f.Path("tsconfig.json"))).Get("compilerOptions")
	resolution, _ := options.Get("moduleResolution").Text("")
	if format, _ := options.Get("module").Text(""); resolution == "" && strings.EqualFold(format, "commonjs") {
		resolution = "node"
	}
	if !strings.EqualFold(resolution, "node") && !strings.EqualFold(resolution, "node10") {
		return true
	}
	installed, _ := f.Read(f.Path("node_modules/botscent/package.json"))
	return strings.Contains(installed, `"typesVersions"`)
}
