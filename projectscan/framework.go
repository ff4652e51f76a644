package projectscan

import (
	"cmp"
	"path"
	"slices"

	"botscent/projectscan/internal/files"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/internal/manifest"
	"botscent/projectscan/proxy"
	"botscent/report"
)

// Framework is what the scan has to know of a framework or a platform.
type Framework struct {
	// Name is spelt as people know it. A Framework without one is surveyed in every package.
	Name string
	// NPM and Python are the dependencies that show it, and Files do so at the top of a package.
	NPM, Python, Files []string
	// BuiltOn names the frameworks that it brings along, and that then say nothing more.
	BuiltOn []string
	// Serves marks what makes a package an application, not a library.
	Serves bool
	// Generated are the folders of its output, which the scan never enters.
	Generated []string
	// Component is the extension of its files of markup and scripts. FrontMatter says that they may start with the server's code.
	Component   string
	FrontMatter bool
	// KeyValueFile is a file of its settings with lines of the form key=value.
	KeyValueFile string
	// Program is its command line, which can move it to another folder.
	Program Program
	// Survey looks around a package that uses it, unless the package only starts it in another.
	Survey func(*Folder) Layout
}

// Layout is what a framework's survey found in a package. Its paths start at the project.
type Layout struct {
	// Page and Server install each half. They are nil if the framework has no place for it.
	Page, Server []Step
	// Static is the folder whose files the site serves at StaticPath.
	Static, StaticPath string
	// Documents write the heads of the pages, for a framework that leaves Static to its platform. Unserved says
	// how to serve the folder public if nothing does.
	Documents []string
	Unserved  string
	// LacksPageHalf tells a page that has an entry of its own without the page half, beside others with it.
	LacksPageHalf func(urlPath string) bool
	// Hook is the file that the framework runs in the browser before the application, if there is one.
	Hook string
	// Sample is a source file whose style new ones follow.
	Sample string
	// Dev starts the development server in the package's folder, where no script of the package does.
	Dev []string
	// DevPort are the words that go before a port's number in that command, and DevDefaultPort the port without them.
	DevPort        []string
	DevDefaultPort int
	// DevDir is the folder to run it in, where that is not the package's.
	DevDir string
	// NoRoutes says that the package only depends on the framework, as a library of components does.
	NoRoutes bool
	// WhyNoBrowser says why no browser runs an import, in words that follow the file's name; "" if one may.
	WhyNoBrowser func(Import) string
	Misuses      []Misuse
	Bypass       *Bypass
}

// Step is one thing to do to the project.
type Step interface {
	// Advice says it as a clause that starts in lower case, with the code that it refers to.
	Advice() report.Advice
	// Files are those that it writes or removes; none for a step that only a person can take.
	Files() []string
}

// Misuse is a use of the library that cannot work.
type Misuse struct {
	Code report.Code
	report.Location
	// Cause is "" where the problem's usual one serves.
	Observed, Cause string
	// Unsure says that there is a way for it to be right.
	Unsure bool
	Steps  []Step
	// Destructive says that a step replaces or removes something.
	Destructive bool
}

// Bypass is how pages are served without an adapter that is installed as it should be.
type Bypass struct {
	Code report.Code
	// Entry is the adapter that it is true of; "" stands for any.
	Entry      string
	Cause, Fix string
	// LooksCached says that such an answer has the signs of a cache's hit.
	LooksCached bool
	// Covers tells the pages that it is true of; nil stands for all.
	Covers func(urlPath string) bool
}

// add takes from a later framework what the earlier ones have left open.
func (l *Layout) add(later Layout) {
	if l.Page == nil {
		l.Page, l.NoRoutes, l.LacksPageHalf = later.Page, later.NoRoutes, later.LacksPageHalf
	}
	if l.Documents == nil {
		l.Documents, l.Unserved = later.Documents, later.Unserved
	}
	if l.Server == nil {
		l.Server = later.Server
	}
	if l.Static == "" {
		l.Static, l.StaticPath = later.Static, later.StaticPath
	}
	if l.Dev == nil {
		l.Dev, l.DevDir, l.DevPort, l.DevDefaultPort = later.Dev, later.DevDir, later.DevPort, later.DevDefaultPort
	}
	if l.WhyNoBrowser == nil {
		l.WhyNoBrowser = later.WhyNoBrowser
	}
	l.Hook, l.Sample, l.Bypass = cmp.Or(l.Hook, later.Hook), cmp.Or(l.Sample, later.Sample), cmp.Or(l.Bypass, later.Bypass)
	l.Misuses = append(l.Misuses, later.Misuses...)
}

// Scanner reads projects that are built on the frameworks which it was given.
type Scanner struct {
	frameworks []Framework
	generated  files.Generated
	imports    imports.Finder
	// configs are the names of the files that show a framework.
	configs []string
	// proxied is the framework whose proxy is judged.
	proxied Framework
}

// NewScanner takes the frameworks in the order in which they are asked for each half.
func NewScanner(frameworks []Framework) *Scanner {
	s := &Scanner{frameworks: frameworks, imports: imports.Finder{Components: map[string]bool{}}}
	for _, f := range frameworks {
		s.generated, s.configs = append(s.generated, f.Generated...), append(s.configs, f.Files...)
		if f.Name == proxy.Framework {
			s.proxied = f
		}
		if f.Component != "" {
			s.imports.Components[f.Component] = f.FrontMatter
		}
		if f.KeyValueFile != "" {
			s.imports.KeyValueFiles = append(s.imports.KeyValueFiles, f.KeyValueFile)
		}
	}
	return s
}

// Reads reports whether a scan reads a project's file of this name.
func (s *Scanner) Reads(file string) bool { return s.marksPackage(file) || s.imports.Reads(file) }

func (s *Scanner) marksPackage(file string) bool {
	return manifest.Is(file) || slices.Contains(s.configs, path.Base(file))
}

func (f Framework) usedBy(p *Folder) bool {
	declares := func(dependencies map[string]string, names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { _, ok := dependencies[name]; return ok })
	}
	return declares(p.npm, f.NPM) || declares(p.python, f.Python) ||
		slices.ContainsFunc(f.Files, func(name string) bool { return slices.Contains(p.configs, name) })
}

// frameworksOf leaves out those that another brings along.
func (s *Scanner) frameworksOf(packages ...*Folder) (names []string) {
	var implied []string
	for _, f := range s.frameworks {
		if slices.ContainsFunc(packages, f.usedBy) {
			names, implied = append(names, f.Name), append(implied, f.BuiltOn...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(implied, name) })
}

func (s *Scanner) serves(p *Folder) bool {
	return slices.ContainsFunc(s.frameworks, func(f Framework) bool { return f.Serves && f.usedBy(p) })
}
