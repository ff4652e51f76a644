package probe

import (
	"cmp"
	"iter"
	"net/url"
	"strings"
)

// maxReference is far past any address that a server accepts. A longer base would make each link as costly.
const maxReference = 8 << 10

// Link is an element that leads to an address.
type Link struct {
	URL *url.URL
	// Labels are what it is called, for the eye or for a screen reader: the start of its text, its title, and so on.
	Labels []string
	Attributes
}

// Links yields the links that a visitor can follow to another document.
func (r *Response) Links() iter.Seq[Link] { return r.links((*element).isLink) }

// Sitemaps returns the addresses of the page's <link rel=sitemap>.
func (r *Response) Sitemaps() (sitemaps []*url.URL) {
	for link := range r.links(func(tag *element) bool { return tag.name == "link" && tag.HasRel("sitemap") }) {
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
				texts[tag.Get("id")] = tag.text
			}
		}
		for _, tag := range elements {
			href := strings.TrimSpace(cmp.Or(tag.Get("href"), tag.Get("xlink:href")))
			if !isWanted(tag) || href == "" || href[0] == '#' || len(href) > maxReference {
				continue
			}
			labels := []string{tag.text, tag.Get("aria-label"), tag.Get("title"), tag.Get("alt")}
			for id := range strings.FieldsSeq(tag.Get("aria-labelledby")) {
				labels[1] += " " + texts[id]
				if len(labels[1]) > maxLabel {
					break
				}
			}
			if target, err := base.Resolve(page.withQueryEncoded(href)); err == nil && IsWeb(target) && !yield(Link{target, labels, tag.Attributes}) {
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
	if href := tag.Get("href"); tag.name == "base" && href != "" && !b.declared {
		b.declared = true
		if u, err := b.Resolve(href[:min(len(href), maxReference)]); err == nil {
			b.Resolver = NewResolver(u)
		}
	}
}
