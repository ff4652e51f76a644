package catalog

import "botscent/projectscan"

// transportMisuses is for an adapter whose transport is on for every value but 'never'.
func transportMisuses(f *projectscan.Folder, entry string) (found []projectscan.Misuse) {
	for _, use := range f.Imports {
		if use.Entry == entry && use.Transport == projectscan.TransportMeantOff {
			mistake := misuse(TransportValue, use, "%s gives the transport a value that says off, and leaves it on", use.File)
			mistake.Cause = entry + " turns its transport off for 'never' alone, so this site writes entries that its owner meant it not to."
			mistake.Steps = []Step{Manual("in " + use.File + ", write `transport: 'never'`")}
			found = append(found, mistake)
		}
	}
	return found
}
