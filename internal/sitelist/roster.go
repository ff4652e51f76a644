package sitelist

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"botscent/internal/redact"
	"botscent/probe"
)

// roster collects sites, whichever format they came in, and gives each a unique name.
type roster struct {
	inOrder    []Site
	lineOfName map[string]int
}

// add takes a site whose Name is still as typed; nameLine is where that name comes from.
func (r *roster) add(site Site, nameLine int) error {
	if len(r.inOrder) == maxSites {
		return mistakef(site.Line, "the list has more than %d sites; split it into several files", maxSites)
	}
	nextStep := "give each site its own name"
	if site.Name == "" {
		site.Name = probe.Display(site.URL)
		nextStep = "a site without a name is named by its URL without the query, so remove one or name them in a YAML list"
	}
	// The name finds the site's issues again, so it must not depend on how an editor stores accents.
	site.Name = strings.TrimSpace(redact.Clean(norm.NFC.String(site.Name), maxName))
	if site.Name == "" {
		return mistakef(nameLine, "the name has no visible character; type one, or remove the key")
	}
	if first, taken := r.lineOfName[site.Name]; taken {
		return mistakef(nameLine, "duplicate name %q, first used on line %d; %s", site.Name, first, nextStep)
	}
	if r.lineOfName == nil {
		r.lineOfName = map[string]int{}
	}
	r.lineOfName[site.Name] = nameLine
	r.inOrder = append(r.inOrder, site)
	return nil
}
