package sitelist

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"botscent/report"
)

func defaultKeys() []string {
	return []string{"origin", "project", "header_env", "deep", "browser", "require", "status"}
}

func siteKeys() []string { return append([]string{"name", "url"}, defaultKeys()...) }

// yamlList gives the keys of a YAML list their meaning.
type yamlList struct {
	tree
	folder string
}

func readYAML(lines []string, folder string, sites *roster) error {
	root, err := parseDocument(lines)
	if err != nil {
		return err
	}
	if root.Kind != yaml.MappingNode {
		return mistakef(root.Line, "a YAML list starts with a key; put the line sites: above the entries")
	}
	list := yamlList{folder: folder}
	defaults, entries, err := list.sections(root)
	if err != nil {
		return err
	}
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
	defaults.Browser = true
	sitesLine := root.Line
	for _, section := range sections {
		switch section.key {
		case "defaults":
			err = l.setDefaults(&defaults, section)
		case "sites":
			sitesLine = section.line
			entries, err = l.sequence(section, `sites: [{url: "https://example.com/"}]`)
		default:
			err = unknownWord(section.line, "key", section.key, []string{"defaults", "sites"})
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
		if err := l.set(defaults, f, defaultKeys()); err != nil {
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
	site.HeaderEnv, site.Require = slices.Clone(site.HeaderEnv), slices.Clone(site.Require)
	for _, f := range fields {
		if err := l.set(&site, f, siteKeys()); err != nil {
			return Site{}, 0, err
		}
		if f.key == "name" {
			nameLine = max(f.line, entry.line) // a merged name is on an earlier site's line
		}
	}
	if site.URL == nil {
		return Site{}, 0, mistakef(entry.line, "the site has no url; add one such as url: https://example.com/")
	}
	return site, nameLine, nil
}

func (l *yamlList) set(site *Site, f field, keys []string) (err error) {
	switch f.key {
	case "name":
		site.Name, err = f.text()
	case "url":
		site.URL, err = optionalURL(f)
	case "origin":
		site.Origin, err = optionalURL(f)
	case "project":
		site.Project, err = l.project(f)
	case "header_env":
		site.HeaderEnv, err = l.headerEnv(f, site.HeaderEnv)
	case "deep":
		site.Deep, err = f.flag()
	case "browser":
		site.Browser, err = f.flag()
	case "require":
		site.Require, err = l.require(f)
	case "status":
		site.Paused, err = isPaused(f)
	default:
		err = unknownWord(f.line, "key", f.key, keys)
	}
	return err
}

func optionalURL(f field) (*url.URL, error) {
	typed, err := f.text()
	if err != nil || typed == "" {
		return nil, err
	}
	return parseURL(f.line, typed)
}

func (l *yamlList) project(f field) (string, error) {
	path, err := f.text()
	if err != nil || path == "" || filepath.IsAbs(path) {
		return path, err
	}
	return filepath.Join(l.folder, path), nil
}

// headerEnv adds to the inherited headers. One that is inherited keeps its place and takes the new variable.
func (l *yamlList) headerEnv(f field, headers []HeaderVariable) ([]HeaderVariable, error) {
	pairs, err := l.mapping(f, "header_env: {x-vercel-protection-bypass: SHOP_BYPASS}")
	if err != nil {
		return nil, err
	}
	lineOfHeader := map[string]int{}
	for _, pair := range pairs {
		header, err := headerVariable(pair)
		if err != nil {
			return nil, err
		}
		lower := strings.ToLower(header.Header)
		if first, taken := lineOfHeader[lower]; taken {
			return nil, mistakef(pair.line, "duplicate header, first set on line %d; header names ignore case, so remove one", first)
		}
		lineOfHeader[lower] = pair.line
		switch i := slices.IndexFunc(headers, func(h HeaderVariable) bool { return strings.EqualFold(h.Header, lower) }); {
		case i >= 0:
			headers[i] = header
		case len(headers) == maxHeaders:
			return nil, mistakef(pair.line, "a site has more than %d headers; remove some", maxHeaders)
		default:
			headers = append(headers, header)
		}
	}
	return headers, nil
}

func headerVariable(pair field) (HeaderVariable, error) {
	if err := checkHeader(pair.line, pair.key); err != nil {
		return HeaderVariable{}, err
	}
	variable, err := field{key: "a variable's name", line: pair.line, value: pair.value}.text()
	if err != nil {
		return HeaderVariable{}, err
	}
	return HeaderVariable{Header: pair.key, Variable: variable}, checkVariable(pair.line, variable)
}

func (l *yamlList) require(f field) ([]report.ID, error) {
	items, err := l.sequence(f, "require: [server-half, page-script]")
	if err != nil {
		return nil, err
	}
	var ids []report.ID
	for _, item := range items {
		typed, err := item.text()
		if err != nil {
			return nil, err
		}
		id, err := report.ParseID(typed)
		if err != nil { // its message would repeat anything
			return nil, unknownWord(item.line, "check", typed, report.IDs())
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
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
