package sitelist

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"botscent/internal/cli/options"
)

// yamlList gives the keys of a YAML list their meaning.
type yamlList struct {
	nodeReader
	folder  string
	title   string
	options []options.Option
}

func readYAML(lines []string, folder string, sites *builder) error {
	root, err := parseDocument(lines)
	if err != nil {
		return err
	}
	if root.Kind != yaml.MappingNode {
		return mistakef(root.Line, "a YAML list starts with a key; put the line sites: above the entries")
	}
	list := yamlList{folder: folder, options: options.All()}
	defaults, entries, err := list.sections(root)
	if err != nil {
		return err
	}
	sites.setTitle(list.title)
	for _, entry := range entries {
		site, nameLine, err := list.site(entry, defaults)
		if err != nil {
			return err
		}
		if err := sites.add(site, nameLine); err != nil {
			return err
		}
	}
	return nil
}

// sections reads the top level, where defaults may come before or after sites.
func (l *yamlList) sections(root *yaml.Node) (defaults Site, entries []field, err error) {
	sections, err := l.fields(root, 0)
	if err != nil {
		return Site{}, nil, err
	}
	sitesLine := root.Line
	for _, section := range sections {
		switch section.key {
		case "defaults":
			err = l.setDefaults(&defaults, section)
		case "title":
			l.title, err = section.text()
		case "sites":
			sitesLine = section.line
			entries, err = l.sequence(section, `sites: [{url: "https://example.com/"}]`)
		default:
			err = unknownWord(section.line, "key", section.key, []string{"title", "defaults", "sites"})
		}
		if err != nil {
			return Site{}, nil, err
		}
	}
	if len(entries) == 0 {
		return Site{}, nil, noSites(sitesLine)
	}
	return defaults, entries, nil
}

func (l *yamlList) setDefaults(defaults *Site, section field) error {
	fields, err := l.mapping(section, "defaults: {deep: true}")
	if err != nil {
		return err
	}
	for _, f := range fields {
		if f.key == "name" || f.key == "url" {
			return mistakef(f.line, "%s cannot be a default; move it to a site", f.key)
		}
		if err := l.set(defaults, f); err != nil {
			return err
		}
	}
	return nil
}

// site also returns the line that gives the site its name.
func (l *yamlList) site(entry field, defaults Site) (site Site, nameLine int, err error) {
	fields := []field{{key: "url", line: entry.line, value: entry.value}} // a bare URL is a whole entry
	if entry.value.Kind == yaml.MappingNode {
		if fields, err = l.fields(entry.value, 0); err != nil {
			return Site{}, 0, err
		}
	}
	site, nameLine = defaults, entry.line
	site.Line = entry.line
	site.Site = site.Clone()
	for _, f := range fields {
		if err := l.set(&site, f); err != nil {
			return Site{}, 0, err
		}
		if f.key == "name" {
			nameLine = max(f.line, entry.line) // a merged name is on an earlier site's line
		}
	}
	if site.URL == nil {
		return Site{}, 0, mistakef(entry.line, "the site has no url; add one such as url: https://example.com/")
	}
	if site.Project == "" && site.Base != defaults.Base {
		return Site{}, 0, mistakef(entry.line, "the site has a base and no project; add project: with its folder, or remove base")
	}
	return site, nameLine, nil
}

func (l *yamlList) set(site *Site, f field) (err error) {
	switch f.key {
	case "name":
		site.Name, err = f.text()
	case "url":
		var typed string
		site.URL = nil
		if typed, err = f.text(); err == nil && typed != "" {
			err = site.setURL(f.line, typed)
		}
	case "status":
		site.Paused, err = isPaused(f)
	case "alert_after":
		site.AlertAfter, err = runsInARow(f)
	case "resolve_after":
		site.ResolveAfter, err = runsInARow(f)
	default:
		err = l.setOption(&site.Site, f)
	}
	return err
}

func isPaused(f field) (bool, error) {
	const active, paused = "active", "paused"
	typed, err := f.text()
	if err != nil {
		return false, err
	}
	status := strings.ToLower(typed)
	if status != active && status != paused {
		return false, unknownWord(f.line, "status", typed, []string{active, paused})
	}
	return status == paused, nil
}

func runsInARow(f field) (int, error) {
	typed, err := f.text()
	if err != nil || typed == "" {
		return 0, err
	}
	runs, err := options.ParseCount(typed, maxRuns)
	if err != nil {
		return 0, mistakef(f.line, "%s counts runs in a row; %v", f.key, err)
	}
	return runs, nil
}
