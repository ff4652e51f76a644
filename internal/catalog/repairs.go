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
