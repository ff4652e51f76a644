package catalog

import (
	"path"
	"slices"
	"strings"

	"botscent/projectscan"
)

// maxAssets bounds the names that are listed to find the static pages.
const maxAssets = 5000

// assetsFirst tells the pages that Cloudflare answers from the static assets, without the Worker.
func assetsFirst(f *projectscan.Folder, config string, assets projectscan.Setting, folder string) *projectscan.Bypass {
	first, _ := assets.Get("run_worker_first").Texts()
	if !assets.IsSet() || slices.Contains(first, "true") {
		return nil
	}
	var pages []string
	if assets.Get("directory").IsSet() {
		pages = pagesUnder(f, folder)
	}
	isSinglePage := assets.Get("not_found_handling").MayBe("single-page-application")
	return &projectscan.Bypass{
		Code: StaticAssets, LooksCached: true,
		Cause: "Cloudflare answers from the static assets before the Worker runs, unless assets.run_worker_first in " + config + " covers the page.",
		Fix:   `Nothing, if the page half is enough here. For an entry, set assets.run_worker_first to true or to a list with this path, set assets.binding to "ASSETS", and have the Worker return env.ASSETS.fetch(request) for the page. Each such request then counts as one to the Worker.`,
		Covers: func(urlPath string) bool {
			return !runsFirst(first, urlPath) && (isSinglePage || slices.Contains(pages, pageKey(urlPath)))
		},
	}
}

// runsFirst reads the patterns of run_worker_first, in which * spans folders and ! makes an exception.
func runsFirst(patterns []string, urlPath string) (runs bool) {
	for _, pattern := range patterns {
		pattern, isException := strings.CutPrefix(pattern, "!")
		if matches, _ := path.Match(strings.ReplaceAll(pattern, "/", " "), strings.ReplaceAll(urlPath, "/", " ")); matches && isException {
			return false
		} else if matches {
			runs = true
		}
	}
	return runs
}

// pageKey is the same for each URL that serves one file: /a, /a/, /a.html and /a/index.html.
func pageKey(urlPath string) string {
	return strings.Trim(strings.TrimSuffix(strings.TrimSuffix("/"+urlPath, ".html"), "/index"), "/")
}

func pagesUnder(f *projectscan.Folder, folder string) (keys []string) {
	for dirs, listed := []string{"."}, 0; len(dirs) > 0 && listed < maxAssets; dirs = dirs[1:] {
		entries, _ := f.List(path.Join(folder, dirs[0]))
		for _, entry := range entries {
			switch name := path.Join(dirs[0], entry.Name); {
			case entry.Dir && entry.Name != "node_modules" && entry.Name[0] != '.':
				dirs = append(dirs, name)
			case path.Ext(name) == ".html":
				keys = append(keys, pageKey(name))
			}
		}
		listed += len(entries)
	}
	return keys
}
