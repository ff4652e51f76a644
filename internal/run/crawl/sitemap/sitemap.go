// Package sitemap reads one sitemap as a stream, in flat memory: a list of URLs or an index in XML, an RSS or Atom feed, or lines of text.
package sitemap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/transform"

	"botscent/internal/base/lazy"
	"botscent/internal/base/limit"
	"botscent/internal/base/textfile"
)

const (
	// MaxBytes is the protocol's limit, after decompression.
	MaxBytes = 50 << 20
	// maxToken and maxDepth bound what the XML decoder keeps.
	maxToken = 1 << 20
	maxDepth = 32
	// maxJunk is how far into a file its XML may start, as after a warning that PHP has printed.
	maxJunk = 32 << 10
)

// Errors are worded to follow "the sitemap is".
const (
	errTooLarge  limit.Error = "larger than the protocol's 50 MB"
	errLongToken limit.Error = "holding a text or tag of over 1 MB"
	errTooDeep   limit.Error = "nested more than 32 elements deep"
	errEntities  limit.Error = "declaring entities of its own, which no sitemap needs"
)

// ErrNoSitemap is what a site's fallback page gives.
var ErrNoSitemap = errors.New("something else, such as an HTML page")

var rootTag = lazy.Regexp(`<(\?xml|!DOCTYPE (?:urlset|sitemapindex)|urlset|sitemapindex|rss|feed)[\s>]`)

// IsLikelyName reports whether a path is one that a sitemap would have.
func IsLikelyName(path string) bool {
	return strings.Contains(strings.ToLower(path), "sitemap") || strings.HasSuffix(path, ".xml")
}

// Entry is one address, as the file writes it.
type Entry struct {
	Location string
	// IsSitemap marks an entry of an index.
	IsSitemap bool
}

// Read calls found for each entry, also for those before an error. It returns how many bytes it has read.
func Read(body io.Reader, found func(Entry)) (size int, err error) {
	raw := bufio.NewReader(body)
	if start, _ := raw.Peek(2); bytes.Equal(start, []byte{0x1f, 0x8b}) {
		if body, err = gzip.NewReader(raw); err != nil {
			return 0, errors.New("a damaged gzip file")
		}
	} else {
		body = raw
	}
	metered := &meter{from: body}
	text := bufio.NewReaderSize(transform.NewReader(metered, textfile.NewDecoder()), maxJunk)
	start, err := text.Peek(maxJunk) // the reading meets any error again
	root, first := rootTag().FindIndex(start), bytes.TrimSpace(start)
	switch {
	case len(first) == 0 && errors.Is(err, io.EOF):
		return metered.total, errors.New("empty")
	case root != nil:
		_, _ = text.Discard(root[0]) // it was peeked
		fallthrough
	case bytes.HasPrefix(first, []byte("<")):
		err = readXML(text, metered, found)
	default:
		err = readLines(text, metered, found)
	}
	return metered.total, worded(err)
}

func worded(err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return fmt.Errorf("not well-formed XML at line %d", syntax.Line)
	}
	if err == nil || limit.Is(err) || errors.Is(err, ErrNoSitemap) {
		return err
	}
	return errors.New("cut off, damaged, or too slow to arrive")
}

// meter ends a file that is too large, or in which one token is.
type meter struct {
	from              io.Reader
	total, sinceToken int
}

func (m *meter) Read(into []byte) (int, error) {
	n, err := m.from.Read(into)
	m.total, m.sinceToken = m.total+n, m.sinceToken+n
	switch {
	case m.total > MaxBytes:
		return 0, errTooLarge
	case m.sinceToken > maxToken:
		return 0, errLongToken
	default:
		return n, err
	}
}

func readLines(text *bufio.Reader, metered *meter, found func(Entry)) error {
	for entries := 0; ; metered.sinceToken = 0 {
		lines, err := text.ReadString('\n')
		isLast := errors.Is(err, io.EOF)
		if err != nil && !isLast {
			return err
		}
		for line := range strings.SplitSeq(lines, "\r") { // a line can also end with that alone
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "/") || strings.HasPrefix(strings.ToLower(line), "http") {
				found(Entry{Location: line})
				entries++
			}
		}
		if isLast && entries == 0 {
			return ErrNoSitemap
		}
		if isLast {
			return nil
		}
	}
}

func readXML(text io.Reader, metered *meter, found func(Entry)) error {
	decoder := xml.NewDecoder(text)
	// Generators write a bare & and HTML's entities.
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if encoding, name := charset.Lookup(label); encoding != nil && !strings.HasPrefix(name, "utf-") { // UTF-16 was decoded by its mark
			return encoding.NewDecoder().Reader(input), nil
		}
		return input, nil
	}
	for in := (position{found: found}); ; metered.sinceToken = 0 {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return ErrNoSitemap
		}
		if err == nil {
			err = in.take(token)
		}
		if _, closes := token.(xml.EndElement); err != nil || closes && len(in.open) == 0 {
			return err
		}
	}
}

// position is where in a document the reading is.
type position struct {
	open     []xml.Name
	location []byte
	found    func(Entry)
}

// inLocation is false for an image's or a video's loc, which is deeper or in another namespace.
func (p *position) inLocation() bool {
	if len(p.open) < 3 {
		return false
	}
	parent, last := p.open[len(p.open)-2], p.open[len(p.open)-1]
	return last.Space == parent.Space && (last.Local == "loc" && len(p.open) == 3 || last.Local == "link" && (parent.Local == "item" || parent.Local == "entry"))
}

// atomLink returns the address of an Atom entry's own page. RSS has it as the element's text.
func atomLink(link xml.StartElement) (address string) {
	for _, attribute := range link.Attr {
		if attribute.Name.Local == "rel" && attribute.Value != "alternate" {
			return ""
		}
		if attribute.Name.Local == "href" {
			address = attribute.Value
		}
	}
	return address
}

func (p *position) take(token xml.Token) error {
	switch token := token.(type) {
	case xml.Directive:
		if bytes.Contains(token, []byte("ENTITY")) {
			return errEntities
		}
	case xml.StartElement:
		if p.open, p.location = append(p.open, token.Name), p.location[:0]; len(p.open) > maxDepth {
			return errTooDeep
		}
		if !slices.Contains([]string{"urlset", "sitemapindex", "rss", "RDF", "feed"}, p.open[0].Local) {
			return ErrNoSitemap
		}
		if p.inLocation() {
			p.location = append(p.location, atomLink(token)...)
		}
	case xml.CharData:
		if p.inLocation() && len(p.location) < maxToken {
			p.location = append(p.location, token...)
		}
	case xml.EndElement:
		if address := string(bytes.TrimSpace(p.location)); p.inLocation() && address != "" {
			p.found(Entry{address, p.open[1].Local == "sitemap"})
		}
		p.open = p.open[:len(p.open)-1]
	}
	return nil
}
