package catalog

import (
	"cmp"

	"botscent/internal/base/script"
	"botscent/internal/fix/javascript"
	"botscent/projectscan"
	"botscent/projectscan/proxy"
)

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
	if old.Export = cmp.Or(old.Export, script.Stem(old.Here)); !old.Wrapped || found.Options != "" {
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
	steps = append(steps, importAuto(hook.Old.Here))
	return plan("Bring back the client hook's own code, beside the import", in, steps...).destructive()
}

// RunWrap is for a file that has Botscent, but not in the export that runs.
func RunWrap(in projectscan.Package, found proxy.Finding) Plan {
	role := script.Stem(found.File)
	switch {
	case found.Misnamed:
		return plan("Export the proxy under its file's name", in, renameExport(found.File, found.Export, role)).destructive()
	case found.Export == "":
		found.Export = role
	}
	return plan("Wrap the export that runs", in, Wrap{File: File(found.File), Entry: found.Entry, Shape: found.Shape})
}

// ImportWrap is for a file that calls withBotscent and does not import it.
func ImportWrap(in projectscan.Package, found proxy.Finding) Plan {
	change := func(s *javascript.Source) ([]byte, error) {
		return s.ImportName(javascript.Export{Name: "withBotscent", Entry: found.Entry})
	}
	return plan("Import withBotscent", in, editScript(found.File, change, "add `import { withBotscent } from '%s'` to %s", found.Entry, found.File))
}

// LoadProxy is for a file that Next.js ignores.
func LoadProxy(in projectscan.Package, found proxy.Finding) Plan {
	const title = "Put Botscent into a proxy that Next.js loads"
	switch loaded := in.Proxy; {
	case found.Belongs != "":
		steps := []Step{Move{found.File, found.Belongs}}
		if from, to := cmp.Or(found.Export, script.Stem(found.File)), script.Stem(found.Belongs); from != to && from != "default" {
			steps = append(steps, renameExport(found.Belongs, from, to))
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
