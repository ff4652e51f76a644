package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxPatterns is as many as a reader takes in at a glance.
const maxPatterns = 3

// EveryPage is the description of all of a crawl's pages.
const EveryPage = "every page"

// PathOf returns a page's URL without its origin, and a path as it is.
func PathOf(page string) string {
	if strings.HasPrefix(page, "/") {
		return page
	}
	_, rest, _ := strings.Cut(page, "://")
	if at := strings.IndexByte(rest, '/'); at >= 0 {
		return rest[at:]
	}
	return "/"
}

// SitePath returns a finding's subject if that is a path of the site, and "" if it is a file of the project.
func SitePath(subject string) string {
	if strings.HasPrefix(subject, "/") {
		return subject
	}
	return ""
}

// foldersOf returns the folders that hold a page, outermost first, each ending in a slash.
func foldersOf(page string) (folders []string) {
	path, _, _ := strings.Cut(PathOf(page), "?")
	for i := 1; i < len(path); i++ {
		if path[i] == '/' {
			folders = append(folders, path[:i+1])
		}
	}
	return folders
}

// Where describes some of all the pages in the fewest words.
func Where(some, all []string) string {
	if len(some) == len(all) && len(some) > 1 {
		return EveryPage
	}
	among := map[string]bool{}
	for _, page := range some {
		among[page] = true
	}
	own := patternsOf(some, all)
	others := patternsOf(slices.DeleteFunc(slices.Clone(all), func(page string) bool { return among[page] }), all)
	switch folders := foldersOf(some[0]); {
	case len(own) <= maxPatterns:
		return strings.Join(own, ", ")
	case len(others) <= maxPatterns:
		return "every page but " + strings.Join(others, ", ")
	case folders != nil && !slices.ContainsFunc(some, func(page string) bool { return !strings.HasPrefix(PathOf(page), folders[0]) }):
		return "part of " + folders[0] + "*"
	default:
		return fmt.Sprintf("%s and %d more", strings.Join(own[:maxPatterns], ", "), len(own)-maxPatterns)
	}
}

// patternsOf gives each page the outermost folder in which all pages are among some, or else its own path. The largest come first.
func patternsOf(some, all []string) []string {
	inFolder := func(pages []string) map[string]int {
		counts := map[string]int{}
		for _, page := range pages {
			for _, folder := range foldersOf(page) {
				counts[folder]++
			}
		}
		return counts
	}
	ours, everyone, sizes := inFolder(some), inFolder(all), map[string]int{}
	for _, page := range some {
		pattern := PathOf(page)
		for _, folder := range append(foldersOf(page), pattern+"/") { // /docs goes with /docs/*
			if ours[folder] > 1 && ours[folder] == everyone[folder] {
				pattern = folder + "*"
				break
			}
		}
		sizes[pattern]++
	}
	return slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], strings.Compare(a, b)) })
}

// Section is the pages under one first path segment. Those at the top are one section, "/".
type Section struct {
	Name string
	Pages
	// Lacks is a half that some of these pages were not seen to have, though other pages of the site have it.
	Lacks ID
	// badness orders the sections: by verdict, and then by whether they lack a half.
	badness int
}

// Sections returns at most limit sections, the worst and largest first. The last holds all that are left.
func (p Pages) Sections(limit int) (sections []Section) {
	names := map[string]string{}
	for _, page := range p {
		if folders := foldersOf(page.URL); folders != nil {
			names[folders[0]] = folders[0] + "*"
		}
	}
	nameOf := func(page CrawledPage) string {
		return cmp.Or(names[append(foldersOf(page.URL), PathOf(page.URL)+"/")[0]], "/")
	}
	uneven := slices.DeleteFunc(HalfIDs(), func(half ID) bool { return p.PagesWith(half, Pass) == 0 })
	for _, pages := range Groups(p, nameOf) {
		section := Section{Name: nameOf(pages[0]), Pages: pages}
		section.badness = 2 * slices.Index([]Verdict{Installed, Unverified, Broken}, section.WorstVerdict())
		if at := slices.IndexFunc(uneven, func(half ID) bool { return section.PagesWith(half, Unknown) > 0 }); at >= 0 {
			section.Lacks = uneven[at]
			section.badness++
		}
		sections = append(sections, section)
	}
	slices.SortFunc(sections, func(a, b Section) int {
		return cmp.Or(b.badness-a.badness, len(b.Pages)-len(a.Pages), strings.Compare(a.Name, b.Name))
	})
	if len(sections) <= limit {
		return sections
	}
	rest := Section{Name: fmt.Sprintf("%d more sections", len(sections)-limit+1)}
	for _, section := range sections[limit-1:] {
		rest.Pages, rest.Lacks = append(rest.Pages, section.Pages...), cmp.Or(rest.Lacks, section.Lacks)
	}
	return append(sections[:limit-1], rest)
}
