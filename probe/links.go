package probe

import (
	"cmp"
	"iter"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// maxReference is far past any address that a server accepts. A longer base would make each link as costly.
const maxReference = 8 << 10

// Link is an element that leads to an address.
type Link struct {
	URL *url.URL
	// Labels are what it is called, for the eye or for a screen reader: the start of its text, its title, and so on.
	Labels     []string
	Attributes []html.Attribute
}

// Attribute returns the value of one, and whether the link has it.
func (l Link) Attribute(name string) (string, bool) {
	return (&element{attributes: l.Attributes}).lookup(name)
}

// HasRel reports whether this is one of the link's relations.
func (l Link) HasRel(relation string) bool {
	rel, _ := l.Attribute("rel")
	return slices.Contains(strings.Fields(strings.ToLower(rel)), relation)
}

// Links yields the links that a visitor can follow to another document.
func (r *Response) Links() iter.Seq[Link] { return r.links((*element).isLink) }

// Sitemaps returns the addresses of the page's <link rel=sitemap>.
func (r *Response) Sitemaps() (sitemaps []*url.URL) {
	for link := range r.links(func(tag *element) bool {
		return tag.name == "link" && Link{Attributes: tag.attributes}.HasRel("sitemap")
	}) {
		sitemaps = append(sitemaps, link.URL)
	}
	return sitemaps
}

func (r *Response) links(isWanted func(*element) bool) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		page := r.markup()
		elements, base, texts := page.elements, documentBase{Resolver: NewResolver(r.URL)}, map[string]string{}
		for _, tag := range elements {
			if base.take(tag); tag.text != "" {
				texts[tag.attribute("id")] = tag.text
			}
		}
		for _, tag := range elements {
			href := strings.TrimSpace(cmp.Or(tag.attribute("href"), tag.attribute("xlink:href")))
			if !isWanted(tag) || href == "" || href[0] == '#' || len(href) > maxReference {
				continue
			}
			labels := []string{tag.text, tag.attribute("aria-label"), tag.attribute("title"), tag.attribute("alt")}
			for id := range strings.FieldsSeq(tag.attribute("aria-labelledby")) {
				labels[1] += " " + texts[id]
				if len(labels[1]) > maxLabel {
					break
				}
			}
			if target, err := base.Resolve(page.withQueryEncoded(href)); err == nil && IsWeb(target) && !yield(Link{target, labels, tag.attributes}) {
				return
			}
		}
	}
}

// withQueryEncoded spells a reference's query in the page's encoding, as the URL standard asks. Its path is always UTF-8.
func (m *markup) withQueryEncoded(reference string) string {
	path, query, hasQuery := strings.Cut(reference, "?")
	if !hasQuery {
		return reference
	}
	query, _, _ = strings.Cut(query, "#")
	spelled := []byte(path + "?")
	for _, letter := range query {
		if letter <= '~' {
			spelled = append(spelled, byte(letter))
			continue
		}
		encoded, _ := m.encoding.NewEncoder().String(string(letter)) // one that the encoding lacks becomes an entity
		spelled = append(spelled, url.QueryEscape(encoded)...)
	}
	return string(spelled)
}

// documentBase resolves references against the page's first base tag, once it has seen one.
type documentBase struct {
	Resolver
	declared bool
}

func (b *documentBase) take(tag *element) {
	if href := tag.attribute("href"); tag.name == "base" && href != "" && !b.declared {
		b.declared = true
		if u, err := b.Resolve(href[:min(len(href), maxReference)]); err == nil {
			b.Resolver = NewResolver(u)
		}
	}
}
