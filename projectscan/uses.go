package projectscan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"botscent/internal/base/script"
	"botscent/internal/tech"
	"botscent/projectscan/internal/imports"
	"botscent/projectscan/proxy"
)

type (
	// Import is one use of a Botscent entry.
	Import = imports.Use
	// Route is one of an application that comes before its adapter.
	Route = imports.Route
	// Transport is an adapter's option.
	Transport = imports.Transport
)

// The values of a Transport.
const (
	TransportAlways   = imports.TransportAlways
	TransportNever    = imports.TransportNever
	TransportTrue     = imports.TransportTrue
	TransportComputed = imports.TransportComputed
)

// Entries returns the paths that the npm package resolves.
func Entries() []string {
	entries := []string{imports.Library}
	for subpath := range strings.FieldsSeq("auto react vue svelte nuxt astro next vercel workers hono express server botscent.js names.json package.json") {
		entries = append(entries, imports.Library+"/"+subpath)
	}
	return entries
}

// PythonEntries returns the modules of the Python package that are documented.
func PythonEntries() []string { return []string{"botscent.asgi", "botscent.flask", "botscent.django"} }

// Flaw is why an import cannot work.
type Flaw int

// The flaws.
const (
	NoSuchEntry Flaw = iota
	// NoSuchModule is Python's, whose package may have more than is documented.
	NoSuchModule
	NoSuchExport
	// NoDependency is a package that nothing installs. Undeclared is one that is there by accident.
	NoDependency
	Undeclared
	// NoRequirement is Python's.
	NoRequirement
)

// BadImport is an import that cannot work. Name is the export, with NoSuchExport.
type BadImport struct {
	Import
	Flaw Flaw
	Name string
}

// isLive is false for a test or a sample, whose faults never reach the site.
func (s *scan) isLive(file string) bool {
	owner := s.PackageOf(file)
	inside := strings.Split(strings.TrimPrefix(file, owner.Dir+"/"), "/")
	return ownerOf(file, s.byDir).dir == owner.Dir && !isTestFile(file) && !slices.Contains(sampleDirs, inside[0]) && !slices.Contains(inside, "__tests__")
}

func isTestFile(file string) bool {
	return slices.ContainsFunc([]string{".test.", ".spec.", ".stories."}, func(mark string) bool { return strings.Contains(path.Base(file), mark) })
}

func (s *scan) judgeImports() {
	named := map[string]bool{} // a missing dependency is told once for each package
	for _, use := range s.Imports {
		if !s.isLive(use.File) {
			continue
		}
		owner := s.PackageOf(use.File)
		if flaw, flawed := s.dependencyFlaw(use, owner); flawed && !named[owner.Dir] {
			named[owner.Dir], s.BadImports = true, append(s.BadImports, BadImport{Import: use, Flaw: flaw})
		}
		offered := slices.Contains(owner.Library.exports, "."+strings.TrimPrefix(use.Specifier, imports.Library))
		switch {
		case use.Specifier != "" && !offered && !slices.Contains(Entries(), use.Specifier):
			s.BadImports = append(s.BadImports, BadImport{Import: use, Flaw: NoSuchEntry})
		case isPython(use) && use.Entry != imports.Library && !slices.Contains(PythonEntries(), use.Entry):
			s.BadImports = append(s.BadImports, BadImport{Import: use, Flaw: NoSuchModule})
		case use.Entry == proxy.NextEntry && !use.Unused: // a compiler drops what is not used
			for _, name := range use.Names {
				if !slices.Contains([]string{"proxy", "withBotscent", imports.Whole}, name) {
					s.BadImports = append(s.BadImports, BadImport{use, NoSuchExport, name})
				}
			}
		}
	}
}

func isPython(use Import) bool {
	return path.Ext(use.File) == ".py" && !strings.HasSuffix(use.Entry, ".js")
}

func (s *scan) dependencyFlaw(use Import, owner Package) (Flaw, bool) {
	var inNPM, inPython, anyPython, anyNPM bool
	for _, p := range s.byDir {
		_, npm := p.npm[imports.Library]
		_, python := p.python[imports.Library]
		inNPM, inPython, anyPython, anyNPM = inNPM || npm, inPython || python, anyPython || len(p.python) > 0, anyNPM || p.isNPM
	}
	switch {
	case len(s.BrokenManifests) > 0:
		return 0, false
	case isPython(use):
		return NoRequirement, anyPython && !inPython
	case use.Specifier == "" || owner.Library.Declared || !anyNPM || owner.Manager == Deno:
		return 0, false
	case inNPM || owner.Library.Folder != "":
		return Undeclared, true
	default:
		return NoDependency, true
	}
}

// PageImport is an import of a page entry. Idle says why it starts nothing, worded to follow the file's name; "" if it may.
type PageImport struct {
	Import
	Idle string
}

// PageImports returns the imports that are meant to start the page half.
func (r Result) PageImports() (found []PageImport) {
	for _, use := range r.Imports {
		switch use.Entry {
		case "botscent/auto":
			found = append(found, PageImport{use, r.PackageOf(use.File).whyNoBrowserRuns(use)})
		case "botscent/react", "botscent/vue", "botscent/astro":
			found = append(found, PageImport{use, whyNothingStarts(use)})
		case "botscent/nuxt", "botscent.js", "botscent.min.js":
			found = append(found, PageImport{Import: use})
		}
	}
	return found
}

// CallsStart reports whether the project may start the page half itself, as after consent.
func (r Result) CallsStart() bool {
	return slices.ContainsFunc(r.Imports, func(use Import) bool {
		return (use.Entry == imports.Library || use.Entry == "botscent/svelte") && (slices.Contains(use.Names, "start") || slices.Contains(use.Names, imports.Whole))
	})
}

func whyNothingStarts(use Import) string {
	onlyReads := len(use.Names) > 0 && !slices.ContainsFunc(use.Names, func(name string) bool { return !strings.HasPrefix(name, "use") })
	if use.Bare || use.Unused || onlyReads {
		return "imports " + use.Entry + " but uses nothing of it that starts the page half"
	}
	return ""
}

// serverComponents are the files that Next.js itself renders on the server. Any other may be part of a client component.
var serverComponents = []string{"layout", "page", "template", "loading", "not-found", "default", "route"}

func (p Package) whyNoBrowserRuns(use Import) string {
	const onServer = "imports botscent/auto, but runs on the server only"
	stem, _, _ := strings.Cut(path.Base(use.File), ".")
	bare := strings.TrimSuffix(path.Base(use.File), path.Ext(use.File))
	under := func(dir ...string) bool { return strings.HasPrefix(use.File, path.Join(dir...)+"/") }
	switch {
	case use.FrontMatter:
		return "imports botscent/auto in its front matter, which runs on the server only"
	case use.File == p.Server.File || strings.HasSuffix(bare, ".server") || bare == "+server" || p.Uses(tech.Nuxt) && under(p.Dir, "server"):
		return onServer
	case strings.HasSuffix(bare, ".config") && use.Bare && script.IsSource(use.File) && path.Dir(use.File) == p.Dir:
		return onServer
	case !p.Uses(tech.NextJS):
		return ""
	case stem == proxy.NextHook && p.Version.Before(15, 3):
		return fmt.Sprintf("is ignored by Next.js %s, since that file is new in 15.3", p.Version)
	case stem == proxy.NextHook && use.File != p.Hook:
		return "is not where Next.js looks for it"
	case (stem == "instrumentation" || proxy.IsFileName(use.File)) && path.Dir(use.File) == p.Next.Home, under(p.Next.Home, "pages", "api"):
		return onServer
	case under(p.Next.Home, "pages") && stem == "_document":
		return onServer
	case under(p.Next.Home, "app") && slices.Contains(serverComponents, stem) && !use.Client:
		return "imports botscent/auto, but is a server component, which no browser runs"
	}
	return ""
}
