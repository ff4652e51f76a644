package files

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const globCharacters = `*?[\`

// ignoreRule is one line of a .gitignore. go-git's matcher is not used because
// there "!dir" brings back everything below dir, and "dir/**" hides dir itself.
type ignoreRule struct {
	dir      string // where the rule was written: "" or a path that ends in "/"
	matches  func(string) bool
	anchored bool // matched against the path from dir, not only the name
	dirOnly  bool
	negated  bool
}

// ignoreRules are in git's order: the last match decides.
type ignoreRules []ignoreRule

// with returns the rules followed by those in text, which was written in dir.
func (rules ignoreRules) with(dir, text string) ignoreRules {
	rules = slices.Clip(rules)
	for line := range strings.SplitSeq(text, "\n") {
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{dir: dir}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.dirOnly = strings.CutSuffix(line, "/")
		rule.anchored = strings.Contains(line, "/")
		rule.matches = compileGlob(strings.TrimPrefix(line, "/"), rule.anchored)
		rules = append(rules, rule)
	}
	return rules
}

// compileGlob keeps the two commonest forms away from the general matcher,
// since every rule meets every file.
func compileGlob(glob string, anchored bool) func(string) bool {
	if !strings.ContainsAny(glob, globCharacters) {
		return func(name string) bool { return name == glob }
	}
	if suffix, ok := strings.CutPrefix(glob, "*"); ok && !anchored && !strings.ContainsAny(suffix, globCharacters) {
		return func(name string) bool { return strings.HasSuffix(name, suffix) }
	}
	prefix := glob[:strings.IndexAny(glob, globCharacters)]
	glob = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(glob)
	if strings.HasSuffix(glob, "/**") {
		glob += "/*"
	}
	return func(name string) bool {
		return strings.HasPrefix(name, prefix) && doublestar.MatchUnvalidated(glob, name)
	}
}

func (rules ignoreRules) ignores(file string, isDir bool) bool {
	name := path.Base(file)
	for _, rule := range slices.Backward(rules) {
		subject := name
		if rule.anchored {
			subject = file[len(rule.dir):]
		}
		if (isDir || !rule.dirOnly) && rule.matches(subject) {
			return !rule.negated
		}
	}
	return false
}

// Outer describes the repository around a project, whose ignore files also apply.
type Outer struct {
	Root        string // absolute; "" without a repository
	ExcludeFile string // the repository's info/exclude
}

// rulesFor returns the rules from above the project, and the project's path as
// they see it. A project that they hide whole is not theirs to filter.
func (o Outer) rulesFor(project string) (rules ignoreRules, prefix string) {
	inside, err := filepath.Rel(o.Root, project)
	if o.Root == "" || err != nil {
		return nil, ""
	}
	rules = rules.with("", textOrNothing(o.ExcludeFile))
	if inside == "." {
		return rules, ""
	}
	for name := range strings.SplitSeq(filepath.ToSlash(inside), "/") {
		rules = rules.with(prefix, textOrNothing(filepath.Join(o.Root, prefix, ".gitignore")))
		if rules.ignores(prefix+name, true) {
			return nil, ""
		}
		prefix += name + "/"
	}
	return rules, prefix
}

// textOrNothing suits ignore files: one that cannot be read only widens the scan.
func textOrNothing(file string) string {
	text, _ := ReadText(file)
	return text
}
