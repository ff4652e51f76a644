package sitelist

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"botscent/internal/cli/options"
)

// Keys describes each key of a site in a YAML list: first those that only a list has, then the options.
func Keys() []options.Option {
	runs := fmt.Sprintf(" this many runs in a row (default 1, at most %d)", maxRuns)
	return append([]options.Option{
		{Key: "name", Shape: options.Text, Usage: "the site's name, unique in the list; alerts are tied to it (default: the URL without its query)"},
		{Key: "url", Shape: options.Address, Usage: "the page to check; required"},
		{Key: "status", Shape: options.Text, Usage: "`active`, or `paused` to list the site and not request it"},
		{Key: "alert_after", Shape: options.Text, Usage: "tell of a problem after" + runs},
		{Key: "resolve_after", Shape: options.Text, Usage: "tell of a recovery after" + runs},
	}, slices.DeleteFunc(options.All(), func(option options.Option) bool { return option.Key == "" })...)
}

// yamlList gives the keys of a YAML list their meaning.
type yamlList struct {
	nodeReader
	folder string
	keys   []options.Option
}

func readYAML(lines []string, folder string, sites *builder) error {
	root, err := parseDocument(lines)
	if err != nil {
		return err
	}
	if root.Kind != yaml.MappingNode {
		return mistakef(root.Line, "a YAML list starts with a key; put the line sites: above the entries")
	}
	var (
		l         = yamlList{folder: folder, keys: Keys()}
		defaults  Site // they may come before or after the sites
		entries   []field
		sitesLine = root.Line
	)
	for section := range l.fields(root) {
		switch section.key {
		case "defaults":
			defaults = l.defaults(section)
		case "title":
			sites.setTitle(l.text(section))
		case "sites":
			entries, sitesLine = slices.Collect(l.sequence(section, `sites: [{url: "https://example.com/"}]`)), section.line
		default:
			l.note(unknownWord(section.line, "key", section.key, []string{"title", "defaults", "sites"}))
		}
	}
	if len(entries) == 0 {
		l.note(noSites(sitesLine))
	}
	for i := 0; i < len(entries) && l.err == nil; i++ {
		l.note(sites.add(l.site(entries[i], defaults)))
	}
	return l.err
}

func (l *yamlList) defaults(section field) (defaults Site) {
	for f := range l.mapping(section, "defaults: {deep: true}") {
		if f.key == "name" || f.key == "url" {
			l.fail(f.line, "%s cannot be a default; move it to a site", f.key)
		}
		l.set(&defaults, f)
	}
	return defaults
}

// site also returns the line that gives the site its name.
func (l *yamlList) site(entry field, defaults Site) (site Site, nameLine int) {
	site, nameLine = defaults, entry.line
	site.Line, site.Site = entry.line, site.Clone()
	if entry.value.Kind != yaml.MappingNode { // a bare URL is a whole entry
		l.set(&site, field{key: "url", line: entry.line, value: entry.value})
	}
	for f := range l.fields(entry.value) {
		if l.set(&site, f); f.key == "name" {
			nameLine = max(f.line, entry.line) // a merged name is on an earlier site's line
		}
	}
	if site.URL == nil {
		l.fail(entry.line, "the site has no url; add one such as url: https://example.com/")
	}
	if site.Project == "" && site.Base != defaults.Base {
		l.fail(entry.line, "the site has a base and no project; add project: with its folder, or remove base")
	}
	return site, nameLine
}

func (l *yamlList) set(site *Site, f field) {
	switch f.key {
	case "name":
		site.Name = l.text(f)
	case "url":
		if typed := l.text(f); typed != "" {
			l.note(site.setURL(f.line, typed))
		}
	case "status":
		typed := l.text(f)
		if site.Paused = strings.EqualFold(typed, "paused"); !site.Paused && !strings.EqualFold(typed, "active") {
			l.note(unknownWord(f.line, "status", typed, []string{"active", "paused"}))
		}
	case "alert_after":
		site.AlertAfter = l.runsInARow(f)
	case "resolve_after":
		site.ResolveAfter = l.runsInARow(f)
	default:
		l.setOption(&site.Site, f)
	}
}

func (l *yamlList) runsInARow(f field) int {
	typed := l.text(f)
	runs, err := options.ParseCount(typed, maxRuns)
	if err != nil && typed != "" {
		l.fail(f.line, "%s counts runs in a row; %v", f.key, err)
	}
	return runs
}
