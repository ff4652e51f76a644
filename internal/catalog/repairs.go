package catalog

import (
	"cmp"
	"path"
	"strings"

	"botscent/internal/base/suggest"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
)

// roleOf returns the export that Next.js wants of a proxy's file.
func roleOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}

// RestoreProxy undoes a replacement. It brings back the whole file, since its config may have gone too.
func RestoreProxy(in projectscan.Package, found proxy.Finding) Plan {
	old := found.Old
	steps := []Step{Restore{old}}
	if old.Lost != nil {
		steps = append(steps, Restore{*old.Lost})
	}
	if old.Here != found.File {
		steps = append(steps, Remove{File(found.File)})
	}
	if old.Export = cmp.Or(old.Export, roleOf(old.Here)); !old.Wrapped || found.Options != "" {
		steps = append(steps, Wrap{File(old.Here), found.Entry, old.Shape, found.Options, found.File})
	}
	return plan("Bring back the proxy's own code, and wrap it", in, steps...).destructive()
}

// RestoreHook undoes the overwriting of a client hook.
func RestoreHook(in projectscan.Package, hook projectscan.OverwrittenHook) Plan {
	steps := []Step{Restore{hook.Old}}
	if hook.Old.Here != hook.File {
		steps = append(steps, Remove{File(hook.File)})
	}
	steps = append(steps, AddImport{File(hook.Old.Here), autoEntry})
	return plan("Bring back the client hook's own code, beside the import", in, steps...).destructive()
}

// RunWrap is for a file that has Botscent, but not in the export that runs.
func RunWrap(in projectscan.Package, found proxy.Finding) Plan {
	role := roleOf(found.File)
	switch {
	case found.Misnamed:
		return plan("Export the proxy under its file's name", in, RenameExport{File(found.File), found.Export, role}).destructive()
	case found.Export == "":
		found.Export = role
	}
	return plan("Wrap the export that runs", in, Wrap{File: File(found.File), Entry: found.Entry, Shape: found.Shape})
}

// ImportWrap is for a file that calls withBotscent and does not import it.
func ImportWrap(in projectscan.Package, found proxy.Finding) Plan {
	return plan("Import withBotscent", in, ImportWrapper{File(found.File), found.Entry})
}

// LoadProxy is for a file that Next.js ignores.
func LoadProxy(in projectscan.Package, found proxy.Finding) Plan {
	const title = "Put Botscent into a proxy that Next.js loads"
	switch loaded := in.Next; {
	case found.Belongs != "":
		steps := []Step{Move{found.File, found.Belongs}}
		if from, to := cmp.Or(found.Export, roleOf(found.File)), roleOf(found.Belongs); from != to && from != "default" {
			steps = append(steps, RenameExport{File(found.Belongs), from, to})
		}
		return plan(title, in, steps...).destructive()
	case loaded.Export != "" && found.Alone && !loaded.Wrapped:
		return plan(title, in, Wrap{File(loaded.File), found.Entry, loaded.Shape, found.Options, found.File}, Remove{File(found.File)}).destructive()
	case loaded.File != "":
		return plan(title, in, Manual("move what "+found.File+" does into "+loaded.File+", which Next.js loads, and delete it"))
	default:
		return plan(title, in, Manual("move the file beside the app or pages folder, with one of the pageExtensions; name it proxy from Next.js 16 on, and middleware before"))
	}
}

// CorrectImport is for an entry or an export that the library lacks.
func CorrectImport(in projectscan.Package, bad projectscan.BadImport) Plan {
	const title = "Correct the import"
	file := File(bad.File)
	switch nearest, found := suggest.Nearest(bad.Specifier, projectscan.Entries()); {
	case bad.Flaw == projectscan.NoSuchExport && (bad.Name == "middleware" || bad.Name == "default") && proxy.IsFileName(bad.File):
		return plan(title, in, TakeProxy{file, bad.Name, roleOf(bad.File)}).destructive()
	case bad.Flaw == projectscan.NoSuchExport:
		return plan(title, in, Manual("take `withBotscent`, which wraps a handler, or the ready-made `proxy` in its place"))
	case bad.Flaw == projectscan.NoSuchModule:
		return plan(title, in, Manual("import one of "+suggest.Join(projectscan.PythonEntries())))
	case strings.HasSuffix(bad.Entry, ".js") && bad.Bare:
		return plan(title, in, CorrectEntry{file, bad.Specifier, autoEntry}).destructive()
	case found && isSlip(bad.Specifier, nearest):
		return plan(title, in, CorrectEntry{file, bad.Specifier, nearest}).destructive()
	default:
		return plan(title, in, Manual("import one of "+suggest.Join(projectscan.Entries())))
	}
}

// isSlip accepts only a longer or shorter spelling, as in botscent/nextjs; a near word may mean another thing.
func isSlip(typed, entry string) bool {
	typed = strings.ToLower(typed)
	return strings.Contains(entry, "/") && (strings.HasPrefix(typed, entry) || strings.HasPrefix(entry, typed))
}
