package modules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"botscent/internal/base/script"
)

// Setting is a configuration, or a part of one, as far as its text tells. A condition gives it
// several possible values. The zero Setting is one that is not set.
type Setting struct {
	reader *reader
	values []Value
	// mayBeUnset is for a setting with values. unknown says that it may have one that only running the file gives.
	mayBeUnset, unknown bool
}

// Config returns what a JavaScript, TypeScript, JSON or TOML file configures. The file "" sets nothing.
func (g *Graph) Config(file string) Setting {
	if file == "" {
		return Setting{}
	}
	module, err := g.Load(file)
	if err != nil {
		return unknown
	}
	if module.Variable(&module.ModuleExports).Assignments == nil && len(module.Exports) == 0 {
		return Setting{}
	}
	r := newReader(g, module)
	r.helpers = map[*script.Module][]scope{}
	return r.exportOf(module, "default")
}

// Setting returns what an expression of a module stands for.
func (g *Graph) Setting(m *script.Module, expr js.IExpr) Setting {
	return newReader(g, m).read(m, expr)
}

// IsSet reports whether the setting may have a value.
func (s Setting) IsSet() bool { return s.unknown || len(s.values) > 0 }

// IsUnknown reports whether only running the file would show its value.
func (s Setting) IsUnknown() bool { return s.unknown }

// join returns a setting that may be either.
func (s Setting) join(other Setting) Setting {
	if len(s.values)+len(other.values) > maxValues {
		return unknown
	}
	return Setting{
		reader:     cmp.Or(s.reader, other.reader),
		values:     slices.Concat(s.values, other.values),
		mayBeUnset: s.mayBeUnset || other.mayBeUnset || !s.IsSet() || !other.IsSet(),
		unknown:    s.unknown || other.unknown,
	}
}

// Or returns s wherever that is set, and else the one that was written earlier or is the default.
func (s Setting) Or(earlier Setting) Setting {
	switch {
	case !s.IsSet():
		return earlier
	case !s.mayBeUnset:
		return s
	}
	s.mayBeUnset = false
	return s.join(earlier)
}

// each joins what change makes of every possible value.
func (s Setting) each(change func(Value) Setting) Setting {
	if len(s.values) == 0 {
		return s
	}
	changed := change(s.values[0])
	for _, value := range s.values[1:] {
		changed = changed.join(change(value))
	}
	changed.mayBeUnset, changed.unknown = changed.mayBeUnset || s.mayBeUnset, changed.unknown || s.unknown
	return changed
}

// Get returns the setting under these keys.
func (s Setting) Get(keys ...string) Setting {
	for _, key := range keys {
		s = s.each(func(value Value) Setting { return s.reader.get(value, key) })
	}
	return s
}

// Text returns the one string or literal that the setting is, or fallback if it is not set.
func (s Setting) Text(fallback string) (text string, known bool) {
	return s.only(fallback, s.reader.text)
}

// Path returns the file or folder that the setting names. A relative one starts at base.
func (s Setting) Path(base, fallback string) (name string, known bool) {
	return s.only(path.Join(base, fallback), func(value Value) (string, bool) {
		text, known := s.reader.text(value)
		if inside, ok := strings.CutPrefix(text, rootMark); ok {
			return path.Join(".", inside), known
		}
		return path.Join(base, text), known
	})
}

func (s Setting) only(fallback string, read func(Value) (string, bool)) (string, bool) {
	var texts []string
	if len(s.values) == 0 || s.mayBeUnset {
		texts = append(texts, fallback)
	}
	known := !s.unknown
	for _, value := range s.values {
		text, ok := read(value)
		texts, known = append(texts, text), known && ok && len(text) <= maxText
	}
	if !known || len(slices.Compact(texts)) > 1 {
		return "", false
	}
	return texts[0], true
}

// MayBe reports whether text is among the values that are written out.
func (s Setting) MayBe(text string) bool {
	return slices.ContainsFunc(s.values, func(value Value) bool {
		written, ok := s.reader.text(value)
		return ok && written == text
	})
}

// Items returns the elements of a list or the values of an object, and takes anything else for a list of one.
// With several possible values it returns the items of all. whole says that there can be no others.
func (s Setting) Items() (items []Setting, whole bool) {
	whole = !s.unknown
	for _, value := range s.values {
		more, all := s.reader.items(value)
		items, whole = append(items, more...), whole && all
	}
	return items, whole
}

// Texts returns the items of a list of strings, or fallback if it is not set.
func (s Setting) Texts(fallback ...string) (texts []string, known bool) {
	if !s.IsSet() {
		return fallback, true
	}
	items, known := s.Items()
	for _, item := range items {
		text, ok := item.Text("")
		if known = known && ok; ok {
			texts = append(texts, text)
		}
	}
	return texts, known && len(s.values) == 1 && !s.mayBeUnset
}

// Argument returns what is given to the function of this name in a list of plugins.
func (s Setting) Argument(plugin string) Setting {
	items, _ := s.Items()
	for _, item := range items {
		for _, value := range item.values {
			if _, isList := value.Expr.(*js.ArrayExpr); isList {
				if found := item.Argument(plugin); found.IsSet() {
					return found
				}
			}
			call, ok := value.Expr.(*js.CallExpr)
			if ok && len(call.Args.List) > 0 && (script.IsName(call.X, plugin) || s.reader.calleeOf(value.Module, call) == plugin) {
				return s.reader.read(value.Module, call.Args.List[0].Value)
			}
		}
	}
	return Setting{}
}
