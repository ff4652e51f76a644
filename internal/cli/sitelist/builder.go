package sitelist

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"botscent/internal/base/redact"
	"botscent/probe"
)

// builder collects sites, whichever format they came in, and gives each a unique name.
type builder struct {
	List
	lineOfName map[string]int
}

// add takes a site whose Name is still as typed; nameLine is where that name comes from.
func (b *builder) add(site Site, nameLine int) error {
	if len(b.Sites) == maxSites {
		return mistakef(site.Line, "the list has more than %d sites; split it into several files", maxSites)
	}
	nextStep := "give each site its own name"
	if site.Name == "" {
		site.Name = nameOfURL(site.typedURL)
		nextStep = "a site without a name is named by its URL without the query, so remove one or name them in a YAML list"
	}
	// The name finds the site's issues again, so it must not depend on how an editor stores accents.
	site.Name = strings.TrimSpace(redact.Clean(norm.NFC.String(site.Name), maxName))
	if site.Name == "" {
		return mistakef(nameLine, "the name has no visible character; type one, or remove the key")
	}
	if first, taken := b.lineOfName[site.Name]; taken {
		return mistakef(nameLine, "duplicate name %q, first used on line %d; %s", site.Name, first, nextStep)
	}
	if b.lineOfName == nil {
		b.lineOfName = map[string]int{}
	}
	b.lineOfName[site.Name] = nameLine
	b.Sites = append(b.Sites, site)
	return nil
}

func (b *builder) setTitle(typed string) { b.Title = strings.TrimSpace(redact.Clean(typed, maxName)) }

func (b *builder) finished() List {
	sitesAt := map[string]int{}
	for _, site := range b.Sites {
		sitesAt[probe.Display(site.URL)]++
	}
	for i, site := range b.Sites {
		b.Sites[i].SharesURL = sitesAt[probe.Display(site.URL)] > 1
	}
	return b.List
}

// nameOfURL spells a URL as it was typed, not as it is sent: the name finds the site's issues again,
// so a host in capitals or a default port must give the name that it gave in the first release.
func nameOfURL(typed string) string {
	typed, _, _ = strings.Cut(strings.TrimSpace(typed), "#")
	typed, _, _ = strings.Cut(typed, "?")
	if strings.Contains(typed, "%") {
		typed = regexp.MustCompile(`%([[:xdigit:]]{2})?`).ReplaceAllStringFunc(typed, func(escape string) string {
			if escape == "%" {
				return "%25"
			}
			return escape
		})
	}
	address, err := url.Parse(strings.ReplaceAll(typed, " ", "%20"))
	if err != nil {
		return typed
	}
	address.Path = cmp.Or(address.Path, "/")
	return address.String()
}
