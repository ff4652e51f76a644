package catalog

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"botscent/projectscan"
)

// The library is an ES module, which require() loads from these releases of Node.js on.
var (
	lateTwenty = releases{release(20, 19), release(21, 0)}
	modern     = releases{release(22, 12), math.MaxInt}
)

const nodeThatCan = ": that takes 22.12 or later"

// oldLines are the names of the long-term releases up to 18.
var oldLines = []string{"argon", "boron", "carbon", "dubnium", "erbium", "fermium", "gallium", "hydrogen"}

// releases are those from first up to, and without, end.
type releases struct{ first, end int }

func release(major, minor int) int { return major*1000 + minor }

func (r releases) overlaps(other releases) bool {
	return max(r.first, other.first) < min(r.end, other.end)
}

// whyRequireFails names a pin of the package, or of one around it, that allows no Node.js which can require the library; or returns "".
func whyRequireFails(f *projectscan.Folder) string {
	for dir := f.Dir; ; dir = path.Dir(dir) {
		pins := nodePinsIn(f, dir)
		for _, pin := range pins {
			if !allowsRequire(pin.versions) {
				return fmt.Sprintf("%s pins Node.js to %s, whose require() cannot load the library", pin.file, pin.versions) + nodeThatCan
			}
		}
		if pins != nil || dir == "." {
			return ""
		}
	}
}

type nodePin struct{ file, versions string }

func nodePinsIn(f *projectscan.Folder, dir string) (pins []nodePin) {
	manifest := f.First(path.Join(dir, "package.json"))
	for _, key := range []string{"engines", "volta"} {
		if versions, _ := f.Graph.Config(manifest).Get(key, "node").Text(""); versions != "" {
			pins = append(pins, nodePin{manifest, versions})
		}
	}
	for name, tool := range map[string]string{".nvmrc": "", ".node-version": "", ".tool-versions": "nodejs "} {
		text, _ := f.Read(path.Join(dir, name))
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			if versions, isNode := strings.CutPrefix(strings.TrimSpace(line), tool); isNode && versions != "" {
				pins = append(pins, nodePin{path.Join(dir, name), versions})
			}
		}
	}
	slices.SortStableFunc(pins, func(a, b nodePin) int { return strings.Compare(a.file, b.file) })
	return pins
}

// allowsRequire reads a range of npm's, to the minor version. What it cannot read allows any.
func allowsRequire(versions string) bool {
	if name, isLine := strings.CutPrefix(strings.ToLower(versions), "lts/"); isLine {
		return !slices.Contains(oldLines, name)
	}
	for alternative := range strings.SplitSeq(versions, "||") {
		if from, to, isSpan := strings.Cut(alternative, " - "); isSpan {
			alternative = ">=" + strings.TrimSpace(from) + " <=" + to
		}
		allowed, operator := releases{0, math.MaxInt}, ""
		for word := range strings.FieldsSeq(alternative) {
			version := strings.TrimLeft(word, "<>=^~v")
			if operator += strings.TrimSuffix(word[:len(word)-len(version)], "v"); version != "" {
				bound := releasesOf(operator, version)
				allowed, operator = releases{max(allowed.first, bound.first), min(allowed.end, bound.end)}, ""
			}
		}
		if allowed.overlaps(lateTwenty) || allowed.overlaps(modern) {
			return true
		}
	}
	return false
}

func releasesOf(operator, version string) releases {
	parts := append(strings.Split(version, "."), "", "")
	major, err := strconv.Atoi(parts[0])
	if err != nil {
		return releases{0, math.MaxInt}
	}
	named := releases{release(major, 0), release(major+1, 0)}
	if minor, err := strconv.Atoi(parts[1]); err == nil {
		named = releases{release(major, minor), release(major, minor+1)}
	}
	switch operator {
	case ">", ">=":
		return releases{named.first, math.MaxInt}
	case "<":
		return releases{0, named.first}
	case "<=":
		return releases{0, named.end}
	case "^":
		return releases{named.first, release(major+1, 0)}
	default:
		return named
	}
}

// runsAsCommonJS also takes TypeScript that is compiled to it.
func runsAsCommonJS(f *projectscan.Folder, m *projectscan.Module) bool {
	if path.Ext(m.Path) != ".ts" {
		return m.UsesRequire() || path.Ext(m.Path) == ".cts"
	}
	format, _ := f.Graph.Config(f.First(f.Path("tsconfig.json"))).Get("compilerOptions", "module").Text("")
	format = strings.ToLower(format)
	return m.UsesRequire() || format == "commonjs" || strings.HasPrefix(format, "node") && !f.Module
}
