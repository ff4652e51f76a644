package catalog

import (
	"path"
	"slices"
	"strings"

	"botscent/internal/base/prefer"
	"botscent/internal/base/script"
	"botscent/projectscan"
)

const runsOnServer = "imports " + autoEntry + ", but runs on the server only"

// PageImport is an import of a page entry. Idle says why it starts nothing, worded to follow the file's name; "" if it may.
type PageImport struct {
	projectscan.Import
	Idle string
}

// PageImport returns the project's import that starts the page half or, failing that, one that is meant to.
func (s Site) PageImport() (PageImport, bool) {
	var found []PageImport
	for _, use := range s.Imports() {
		switch EntryOf(use).Starts {
		case OnImport:
			found = append(found, PageImport{use, whyNoBrowserRuns(use, s.Project.PackageOf(use.File))})
		case WhenUsed:
			found = append(found, PageImport{use, whyNothingStarts(use)})
		case WhenListed:
			found = append(found, PageImport{Import: use})
		case Never, WhenCalled:
		}
	}
	best := prefer.Best(found, func(use PageImport) bool { return use.Idle == "" })
	return append(best, PageImport{})[0], found != nil
}

// LacksPageHalf reports whether the project shows that this page goes without the page half which its other pages have.
func (s Site) LacksPageHalf(urlPath string) bool {
	return s.Project != nil && slices.ContainsFunc(s.Project.Packages, func(p projectscan.Package) bool { return p.LacksPageHalf != nil && p.LacksPageHalf(urlPath) })
}

// CallsStart reports whether the project may start the page half itself, as after consent.
func (s Site) CallsStart() bool {
	return slices.ContainsFunc(s.Imports(), func(use projectscan.Import) bool {
		return EntryOf(use).Starts == WhenCalled && (slices.Contains(use.Names, "start") || slices.Contains(use.Names, projectscan.Whole))
	})
}

func whyNothingStarts(use projectscan.Import) string {
	onlyReads := len(use.Names) > 0 && !slices.ContainsFunc(use.Names, func(name string) bool { return !strings.HasPrefix(name, "use") })
	if use.Bare || use.Unused || onlyReads {
		return "imports " + use.Entry + " but uses nothing of it that starts the page half"
	}
	return ""
}

func whyNoBrowserRuns(use projectscan.Import, in projectscan.Package) string {
	switch role := path.Ext(strings.TrimSuffix(use.File, path.Ext(use.File))); {
	case use.FrontMatter:
		return "imports " + autoEntry + " in its front matter, which runs on the server only"
	case role == ".server", role == ".config" && use.Bare && script.IsSource(use.File) && path.Dir(use.File) == in.Dir:
		return runsOnServer
	case in.WhyNoBrowser != nil:
		return in.WhyNoBrowser(use)
	default:
		return ""
	}
}

// onlyOnServer makes a Layout's WhyNoBrowser from a test of a file's name.
func onlyOnServer(isServers func(file string) bool) func(projectscan.Import) string {
	return func(use projectscan.Import) string {
		if isServers(use.File) {
			return runsOnServer
		}
		return ""
	}
}

func isUnder(file string, dir ...string) bool { return strings.HasPrefix(file, path.Join(dir...)+"/") }
